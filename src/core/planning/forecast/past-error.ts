/** Tries the forecast on the cluster's own past: what would it have said some weeks ago, and what came? */
import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { median } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { counted } from '../../base/words';
import { dateOf } from '../peaks/peak';
import type { Observation } from './events';
import { fitTrend, LEAST_DAYS, project, type Trend } from './trend';

export const pastErrorSchema = outputObject(
  { id: 'PastError', description: 'How the same forecast did on this history. Errors are differences of ratios.' },
  () => ({
    summary: z.string(),
    daysAhead: z.number(),
    medianError: z.number().describe('0.02 is two points, as between 70% and 72%.'),
    worstError: z.number(),
    trials: z
      .array(
        z.object({
          madeOn: z.string(),
          date: z.string(),
          low: z.number(),
          likely: z.number(),
          high: z.number(),
          actual: z.number().describe("The week's highest peak, as the seven days up to `date` show it."),
        }),
      )
      .describe('Oldest first. Each knew only the days before `madeOn`.'),
  }),
);
export type PastError = z.infer<typeof pastErrorSchema>;

/** The longest of these is taken that leaves room for enough trials. */
const DAYS_AHEAD = [28, 14, 7];
const [ENOUGH_TRIALS, MOST_TRIALS] = [3, 6];
const LEAST_DAYS_OF_WEEK = 3;

const points = (error: number) => (error < 0.005 ? 'under 1 point' : counted(Math.round(error * 100), 'point'));

/** Null if the history is too short to hold a forecast and the week after it. */
export function* pastErrorOf(observations: readonly Observation[], trend: Trend): Steps<PastError | null> {
  const knownOn = (day: number) => observations.filter((each) => each.day < day);
  // The median of a week, each day raised to the busiest weekday. The highest of its noisy days would lie too high.
  const weekUpTo = (end: number) =>
    observations
      .filter(({ day }) => day <= end && day > end - 7 && !trend.strayDays.includes(day))
      .map(({ day, value }) => Math.exp(value - trend.cycle[day % 7]!));
  const endsFor = (daysAhead: number) =>
    Array.from({ length: observations.length / 7 }, (_, weeks) => trend.lastDay - 7 * weeks)
      .filter((end) => knownOn(end + 1 - daysAhead).length >= LEAST_DAYS && weekUpTo(end).length >= LEAST_DAYS_OF_WEEK)
      .slice(0, MOST_TRIALS);
  const daysAhead = DAYS_AHEAD.find((days) => endsFor(days).length >= ENOUGH_TRIALS) ?? DAYS_AHEAD.at(-1)!;

  const trials: PastError['trials'] = [];
  for (const end of endsFor(daysAhead).reverse()) {
    const madeOn = end + 1 - daysAhead;
    const said = project(yield* fitTrend(knownOn(madeOn)), end - 3);
    trials.push({ madeOn: dateOf(madeOn), date: dateOf(end), ...said, actual: median(weekUpTo(end)) });
  }
  if (trials.length === 0) {
    return null;
  }
  const errors = trials.map(({ likely, actual }) => Math.abs(likely - actual));
  const [medianError, worstError] = [median(errors), Math.max(...errors)];
  const held = trials.filter(({ low, high, actual }) => low <= actual && actual <= high).length;
  const tried = `Tried ${counted(trials.length, 'time')} on this cluster's past, ${daysAhead} days ahead`;
  const spread = trials.length > 1 ? ` in the median and ${points(worstError)} at worst` : '';
  const summary = `${tried}, the forecast was off by ${points(medianError)}${spread}. Its range held ${held} of ${trials.length}.`;
  return { summary, daysAhead, medianError, worstError, trials };
}
