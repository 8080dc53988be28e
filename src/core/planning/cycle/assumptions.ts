import { formatPercent } from '../../base/units';
import { lengthInWords } from '../../cluster/history/shortfall';
import { assumptionsOf } from '../../cluster/loss/losses';
import type { LossFacts } from '../../cluster/loss/outcome';
import { sum } from '../../base/statistics';
import { WEEK_MS } from './clock';
import type { ExpectedWeek } from './expected-week';
import { knowsBrokers } from './hour-loads';
import { NOISE_RATIO } from './new-jobs';

/** Less is not worth a sentence. */
const LEAST_GROWTH = 1.02;

/** Those of the loss, with the week's traffic in place of the present's. */
export function assumptionsAhead(facts: LossFacts, week: ExpectedWeek): string[] {
  const { model } = facts.figures.evaluation;
  const { historyMs, stepMs, growth, present, timeZone } = week;
  const rise = sum(model.brokers.map(({ measured }) => measured.least.bytesIn ?? 0)) / (present.total.bytesIn ?? NaN);
  const ofWeek = [
    historyMs > 0 &&
      `Each hour brings the most that it had in the last ${lengthInWords(Math.min(historyMs, 4 * WEEK_MS))}, as a mean over ${lengthInWords(stepMs)}. What is new on two days in a row is taken to come daily. Load tests do not count, and a monthly peak may be missed.`,
    historyMs > 0 && historyMs < 2 * WEEK_MS && 'With under two weeks of history, steady growth cannot be seen.',
    growth > LEAST_GROWTH &&
      `Traffic has grown, so the coming week counts as up to ${formatPercent(growth - 1)} over the last.`,
    rise > 1 + NOISE_RATIO &&
      rise < Infinity &&
      `Traffic is now ${formatPercent(rise - 1)} over what this time of the week has had, and that is taken to last.`,
    historyMs > 0 &&
      !knowsBrokers(model, week) &&
      'The history does not show each of the brokers that run now, so its traffic is spread over them as it is now.',
    'Partitions, leaders, controllers and disks stay as they are now, and every broker has the same limit. Ask again just before the work.',
    `Times are in ${timeZone}.`,
  ].filter((assumption) => assumption !== false);
  return assumptionsOf(facts, ofWeek);
}
