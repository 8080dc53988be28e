/** Lasting congestion that came with the traffic. A fault congests brokers too, and says nothing of their limit. */
import { maxBy, quantile, sum } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { DAY_MS, MINUTE_MS } from '../../base/units';
import type { CONGESTION_SIGNS } from '../../capacity/estimate';
import { equivalentRates, type Flows } from './flows';
import { MARK } from './marks';
import { type Past, stepsBetween, stepsOverAnHour } from './past';

const LASTING_MS = 15 * MINUTE_MS;
/** The top of a daily wave is nearly level too, so a plateau must last longer, and keep within this share of its rate. */
const [PLATEAU_MS, PLATEAU_RATIO] = [30 * MINUTE_MS, 0.08];
/** Congestion is the traffic's doing only if it began at this share of the highest calm hour around it, or over. */
const HIGH_TRAFFIC_RATIO = 0.8;
/** What goes on while traffic falls under this share of the episode's highest is a fault. */
const FALLEN_RATIO = 0.6;
/** Congestion that has come this often, and within the last day, is not disproved by a calm hour in between. */
const RECURRING_EPISODES = 3;
/** Episodes with one sign are the same congestion if their rates differ by less than this. */
const ALIKE_RATIO = 0.15;
/** More requests than this multiple of the usual ones make a traffic that the present mix says nothing of. */
const MOST_BATCHES_RATIO = 1.5;

interface Moment {
  step: number;
  /** The busiest broker's, as the highest rate of the present mix that it may have been as hard as. */
  rate: number;
  flows: Flows;
}

interface Episode {
  sign: (typeof CONGESTION_SIGNS)[number];
  moments: Moment[];
}

export interface Congestion {
  episodes: Episode[];
  /** Of all episodes, by rate. */
  moments: Moment[];
  /** The one at the median rate. */
  middle: Moment;
  /** The rate from which it is likely. */
  onsetRate: number;
}

const rateAt = ({ moments }: Pick<Episode, 'moments'>, share: number) =>
  quantile(
    moments.map(({ rate }) => rate),
    share,
  );

function busiestAt({ reader, mix }: Past, step: number): Moment | undefined {
  const rateOf = (flows: Flows) => Math.max(...equivalentRates(flows, mix).filter((rate) => rate >= 0));
  const moments = reader.allAt(step).map((flows) => ({ step, flows, rate: rateOf(flows) }));
  return maxBy(
    moments.filter(({ flows }) => flows.bytes >= 0 && flows.messages >= 0),
    ({ rate }) => rate,
  );
}

function runsOf(steps: readonly number[]): number[][] {
  const runs: number[][] = [];
  steps.forEach((step, index) => (steps[index - 1] === step - 1 ? runs.at(-1)!.push(step) : runs.push([step])));
  return runs;
}

/** With acks=all, a full link leaves handlers idle and replicas in sync. Only the rate stands still while writes slow. */
function isPlateau({ moments }: Episode): boolean {
  // A running median of five takes out the meters' noise, and leaves a wave's slope.
  const rates = moments.map((_, index) => rateAt({ moments: moments.slice(Math.max(0, index - 2), index + 3) }, 0.5));
  return quantile(rates, 0.9) - quantile(rates, 0.15) <= PLATEAU_RATIO * quantile(rates, 0.5);
}

/** `usualBatches` gives the batches a second that producers send now at a rate of bytes. */
export function* findCongestion(past: Past, usualBatches: (rate: number) => number): Steps<Congestion | null> {
  const { history, marks, since } = past;
  const steps = stepsBetween(since, history.steps);
  const lasting = (ms: number, has: (mark: number) => boolean) =>
    runsOf(steps.filter((step) => has(marks.ofCluster[step]!))).filter(
      ({ length }) => length >= Math.max(2, ms / history.stepMs),
    );
  const congested = lasting(LASTING_MS, (mark) => mark >= MARK.replicasBehind);
  const slow = lasting(PLATEAU_MS, (mark) => mark === MARK.slow);
  if (congested.length + slow.length === 0) {
    return null;
  }

  const moments: Array<Moment | undefined> = [];
  for (const step of steps) {
    moments[step] = busiestAt(past, step);
    if (step % 16 === 0) {
      yield;
    }
  }
  const length = stepsOverAnHour(history);
  const calmHours = new Float64Array(history.steps);
  yield* forEachInSteps(steps, (step) => {
    const rates = stepsBetween(step, step + length).map((each) =>
      marks.ofCluster[each] === MARK.calm ? (moments[each]?.rate ?? NaN) : NaN,
    );
    calmHours[step] = sum(rates) / length || 0;
  });
  for (let step = history.steps - 2, highest = 0; step >= 0; step--) {
    // From here on, each is the highest calm hour that starts at its step or later.
    calmHours[step] = highest = Math.max(highest, calmHours[step]!);
  }

  const isUsual = ({ flows, rate }: Moment) => !(flows.batches > MOST_BATCHES_RATIO * usualBatches(rate));
  const episodeOf = (sign: Episode['sign'], run: number[]) => ({
    sign,
    moments: run.flatMap((step) => moments[step] ?? []).filter(isUsual),
  });
  const signOf = (run: number[]) => {
    const has = (mark: number) => run.some((step) => marks.ofCluster[step] === mark);
    return has(MARK.handlersBusy) ? 'handlers-busy' : has(MARK.resourceFull) ? 'resource-full' : 'replicas-behind';
  };
  const stepsADay = Math.ceil(DAY_MS / history.stepMs);
  const cameWithTraffic = (episode: Episode) => {
    const first = episode.moments[0]!.step;
    // A link that has used up its credit congests at a lower rate than it carried just before.
    const highest = Math.max(rateAt(episode, 0.9), moments[first - 1]?.rate ?? 0, moments[first - 2]?.rate ?? 0);
    const hasFallen = rateAt(episode, 0.25) < FALLEN_RATIO * rateAt(episode, 0.9);
    return (
      highest >= HIGH_TRAFFIC_RATIO * calmHours[Math.max(since, first - stepsADay)]! &&
      (episode.sign !== 'replicas-behind' || !hasFallen)
    );
  };
  const all = [
    ...congested.map((run) => episodeOf(signOf(run), run)),
    ...slow.map((run) => episodeOf('plateau', run)).filter(isPlateau),
  ].filter((episode) => episode.moments.length > 0 && rateAt(episode, 0.5) > 0 && cameWithTraffic(episode));

  const lastStep = (episode: Episode) => episode.moments.at(-1)!.step;
  const rates = new Map(all.map((episode) => [episode, rateAt(episode, 0.5)]));
  const isRecurring = (episode: Episode) => {
    const alike = all.filter(
      (other) => other.sign === episode.sign && Math.abs(rates.get(other)! / rates.get(episode)! - 1) < ALIKE_RATIO,
    );
    return alike.length >= RECURRING_EPISODES && alike.some((other) => lastStep(other) >= history.steps - stepsADay);
  };
  const episodes = all.filter((episode) => calmHours[lastStep(episode)]! < rates.get(episode)! || isRecurring(episode));
  if (episodes.length === 0) {
    return null;
  }
  // A plateau lies at the limit. Handlers and replicas congest from the limit upward.
  const onsets = episodes.map((episode) => rateAt(episode, episode.sign === 'plateau' ? 0.5 : 0.1));
  const byRate = episodes.flatMap((episode) => episode.moments).sort((a, b) => a.rate - b.rate);
  return {
    episodes,
    moments: byRate,
    middle: byRate[Math.floor(byRate.length / 2)]!,
    onsetRate: quantile(onsets, 0.5),
  };
}
