/** The cost in time of bytes, requests and reads, learned from the past and extended to where each resource is full. */
import { clamp, groupBy, maxBy, median, quantile, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { DAY_MS } from '../../base/units';
import type { BrokerHistory } from '../../capacity/history/cluster-history';
import type { Batches } from './batches';
import { type Bend, Curves, levelingOff, type Observation, type Place } from './curves';
import { type Flows, flowsOf } from './flows';
import { GRID, valueAt } from './grid';
import { MARK } from './marks';
import { isWeighable, type Past } from './past';
import type { RatioAt } from './ratios';

/** Fetches and wake-ups level off without being counted. Locks and garbage collection cost more as traffic grows. */
const BENDS: Bend[] = [
  ...[0.05, 0.15, 0.4, 1].flatMap(levelingOff),
  Math.sqrt,
  (traffic) => traffic ** 0.75,
  (traffic) => traffic ** 2,
];

/** Each band of traffic gives so many steps at most, so that a rare peak counts beside the many ordinary hours. */
const [BANDS, STEPS_A_BAND] = [16, 150];
const LEAST_OBSERVATIONS = 12;
const OUTLIER_DEVIATIONS = 5;
/** A flow whose share of the bytes varies by less than this cannot be told from the bytes. */
const LEAST_MIX_RATIO = 0.08;
/** So many of the highest samples are also held against as many of the rest. */
const TOP_SAMPLES = 20;
/** A broker's last day is believed over the rest if it costs this much more. */
const LATELY_COSTLIER = 1.15;
/** A broker with less of the cluster's load than this shows mostly its fixed cost. */
const LEAST_TELLING_SHARE = 0.4;
/** What no history shows: the band allows for a slope beyond it that is off by the first, and a level off by the second. */
const [SLOPE_DOUBT, LEVEL_DOUBT] = [1.35, 1.04];

/** Batches that grow by less than this as the bytes double have begun to level off. */
const LEVELING_GROWTH = 1.6;
/** What the loss of one broker in three gives each of the others. */
const TESTED_GROWTH = 1.5;

/** One broker in one calm step. */
export interface Sample {
  broker: BrokerHistory;
  step: number;
  flows: Flows;
}

/** A resource's ratio at each rate of the grid. */
export interface Extension {
  low: number[];
  likely: number[];
  high: number[];
  growthPower: number;
}

export function spreadOut<Item>(items: readonly Item[], count: number): Item[] {
  const size = Math.min(count, items.length);
  return Array.from({ length: size }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / size)]!);
}

/** Calm steps of these brokers from every band of traffic, the lowest first. */
export function* sampleCalm(past: Past): Steps<Sample[]> {
  const { history, reader, marks, since } = past;
  const { brokers, steps } = history;
  const visit = function* (take: (bytes: number, index: number) => void): Steps<void> {
    for (const [index, { columns }] of brokers.entries()) {
      for (let step = since; step < steps; step++) {
        if (marks.byBroker[index]![step] === MARK.calm && columns.bytesIn![step]! > 0 && isWeighable(past, step)) {
          take(columns.bytesIn![step]!, index * steps + step);
        }
      }
      yield;
    }
  };
  let highest = 0;
  yield* visit((bytes) => (highest = Math.max(highest, bytes)));
  const bands = Array.from({ length: BANDS }, (): number[] => []);
  yield* visit((bytes, index) => bands[Math.ceil((bytes / highest) * BANDS) - 1]!.push(index));
  return bands
    .flatMap((band) => spreadOut(band, STEPS_A_BAND))
    .map((index) => ({ broker: brokers[Math.floor(index / steps)]!, step: index % steps }))
    .map(({ broker, step }) => ({ broker, step, flows: reader.at(broker, step) }))
    .filter(({ flows }) => sum(Object.values(flows)) > 0)
    .sort((a, b) => a.flows.bytes - b.flows.bytes);
}

/** The fixed cost, bytes and batches, and each other flow that has varied enough to show a cost of its own. */
function termsFor({ reader }: Past, samples: readonly Sample[], topRate: number): (flows: Flows) => Place {
  const varies = (name: keyof Flows) => {
    const shares = samples.map(({ flows }) => flows[name] / flows.bytes);
    // The highest traffic sets the curve's end, however rare it is. As a rule it is an outage's, with fewer followers.
    return [shares, [...shares.slice(-TOP_SAMPLES), ...spreadOut(shares, TOP_SAMPLES)]].some(
      (some) => quantile(some, 0.97) > (1 + LEAST_MIX_RATIO) * quantile(some, 0.03),
    );
  };
  const own = (['messages', 'reads', 'toFollowers', 'fromLeaders'] as const).filter(varies);
  const names = ['bytes' as const, ...(reader.exported.batches ? ['batches' as const] : []), ...own];
  return (flows) => ({ traffic: flows.bytes / topRate, terms: [1, ...names.map((name) => flows[name] / topRate)] });
}

type Seen = Observation & { broker: BrokerHistory };

const costOf = (curves: Curves, seen: readonly Observation[]) =>
  sum(seen.map(({ value }) => value)) / sum(seen.map((place) => curves.fitted(place)));

/** Brokers pay differently for the same traffic. So the curves and each broker's factor are fitted in turn. */
function* fitAcrossBrokers(
  all: readonly Seen[],
): Steps<{ curves: Curves; factors: Map<BrokerHistory, number> } | null> {
  let [kept, curves] = [all, Curves.fit(all, BENDS)];
  let factors = new Map<BrokerHistory, number>();
  for (let round = 0; round < 3 && curves; round++) {
    yield;
    const earlier: Curves = curves;
    factors = new Map(
      [...groupBy(kept, ({ broker }) => broker)].map(([broker, own]) => [broker, costOf(earlier, own) || 1]),
    );
    const even = (seen: Seen) => ({ ...seen, value: seen.value / (factors.get(seen.broker) ?? 1) });
    const errorOf = (seen: Seen) => Math.abs(even(seen).value - earlier.fitted(seen)) / Math.sqrt(earlier.fitted(seen));
    // 1.48 times the median error is the standard deviation of a normal one.
    const mostError = OUTLIER_DEVIATIONS * Math.max(1.48 * median(all.map(errorOf)), 0.01);
    kept = all.filter((seen) => errorOf(seen) <= mostError);
    yield;
    curves = Curves.fit(kept.map(even), BENDS);
  }
  return curves && { curves, factors };
}

/** For the costliest of `brokers`, since that one is full first. Null if too little is known. */
export function* extendTime(
  past: Past,
  samples: readonly Sample[],
  {
    brokers,
    ratioAt,
    batches,
    topRate,
  }: { brokers: BrokerHistory[]; ratioAt: RatioAt; batches: Batches; topRate: number },
): Steps<Extension | null> {
  const { history, reader, marks, mix, since } = past;
  const placeOf = termsFor(past, samples, topRate);
  const observe = (some: readonly Sample[]) =>
    some
      .map(({ broker, step, flows }) => ({ broker, ...placeOf(flows), value: ratioAt(broker, step) }))
      .filter(({ value, terms }) => value + sum(terms) > 0);
  const seen = observe(samples);
  const fit = seen.length >= LEAST_OBSERVATIONS ? yield* fitAcrossBrokers(seen) : null;
  if (!fit) {
    return null;
  }
  const { curves, factors } = fit;

  const lastDay = Math.max(since, history.steps - Math.ceil(DAY_MS / history.stepMs));
  const costs = [];
  for (const broker of brokers) {
    const calm = [...marks.byBroker[history.brokers.indexOf(broker)]!.subarray(lastDay).entries()]
      .filter(([, mark]) => mark === MARK.calm)
      .map(([index]) => lastDay + index);
    const own = observe(spreadOut(calm, 48).map((step) => ({ broker, step, flows: reader.at(broker, step) })));
    const [always, lately] = [factors.get(broker) ?? 1, median(own.map((one) => costOf(curves, [one])))];
    const load = median(own.map((place) => curves.fitted(place))) || 0;
    costs.push({ load, factor: lately > LATELY_COSTLIER * always ? lately : always });
    yield;
  }
  const leastLoad = LEAST_TELLING_SHARE * Math.max(...costs.map(({ load }) => load));
  const telling = costs.filter(({ load }) => load >= leastLoad);
  const factor = maxBy(telling, (cost) => cost.factor)?.factor ?? 1;

  const along = (counts: readonly number[], ratioOf: (place: Place) => number, atMix = mix) =>
    GRID.map((multiple, index) => {
      const flows = flowsOf((name) => (name === 'batches' ? counts[index]! : atMix[name] * multiple * topRate));
      return factor * ratioOf(placeOf(flows));
    });
  const likely = along(batches.likely, (place) => curves.likely(place));
  yield;
  // While batches grow nearly as the bytes do, all of the cost may be theirs, and level off with them.
  const areToldApart =
    reader.exported.batches && valueAt(batches.likely, 1) < LEVELING_GROWTH * valueAt(batches.likely, 0.5);
  const ifAllIsRequests = (index: number) =>
    areToldApart ? Infinity : (valueAt(likely, 1) * batches.fewest[index]!) / valueAt(batches.fewest, 1);
  const low = along(batches.fewest, (place) => curves.edge(place, -1)).map((ratio, index) =>
    GRID[index]! > 1 ? Math.min(ratio, ifAllIsRequests(index)) : ratio,
  );
  yield;
  // Under skew the busiest broker follows less than the others do, and any of them may come to lead as much.
  const evenMix = { ...mix, fromLeaders: mix.fromLeaders && Math.max(mix.fromLeaders, mix.toFollowers) };
  // Less traffic costs no more, however little is known of it.
  const high = along(batches.most, (place) => curves.edge(place, 1), evenMix).map((_, index, all) =>
    Math.min(...all.slice(index)),
  );
  const widened = (ratios: readonly number[], side: -1 | 1) =>
    GRID.map((multiple, index) => {
      const further = multiple > 1 ? 1 + (multiple - 1) * SLOPE_DOUBT ** side : multiple;
      const ratio = side * Math.max(side * valueAt(ratios, further), side * valueAt(likely, further));
      return Math.max(0, side * Math.max(side * ratio, side * likely[index]!) * LEVEL_DOUBT ** side);
    });
  // A survivor inherits batches as they are, so here they grow with the bytes.
  const powerUpTo = (multiple: number) => {
    const [before, batchesBefore] = [multiple / TESTED_GROWTH, valueAt(batches.likely, multiple / TESTED_GROWTH)];
    const at = (growth: number) =>
      placeOf(flowsOf((name) => growth * (name === 'batches' ? batchesBefore : mix[name] * before * topRate)));
    return Math.log(curves.edge(at(TESTED_GROWTH), 1) / curves.likely(at(1))) / Math.log(TESTED_GROWTH);
  };
  const growthPower = clamp(Math.max(powerUpTo(1), powerUpTo(1 / TESTED_GROWTH)) || 1, 0, 1);
  return { low: widened(low, -1), likely, high: widened(high, 1), growthPower };
}
