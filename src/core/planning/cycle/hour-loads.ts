/** Today's cluster, with its partitions, racks and limit, under the load of another hour. */
import { sum } from '../../base/statistics';
import { type Load, type LoadMeasure, loadOf } from '../../capacity/load';
import { LEAST_TELLING_UTILIZATION, shareOfScale } from '../../cluster/model/evaluate';
import { type Broker, type ClusterModel, mapRange, type Range } from '../../cluster/model/model';
import { CYCLING, driverOf, type ExpectedHour, type ExpectedWeek } from './expected-week';
import { NOISE_RATIO } from './new-jobs';

/** One for each of the model's brokers. */
export type BrokerLoads = ReadonlyArray<Range<Load>>;

/** A rise from less than this share of an hour's load counts as if it were from that share. */
const TELLING_SHARE = 0.25;

/** Whether the history is of just the brokers that run now. If not, its totals are spread as the load lies now. */
export function knowsBrokers({ brokers }: ClusterModel, { names }: ExpectedWeek): boolean {
  const known = new Set(names);
  return (
    brokers.length === names.length &&
    brokers.every(({ metrics }) => metrics.length > 0 && metrics.every((name) => known.has(name)))
  );
}

type Expect = (hour: ExpectedHour, broker: Broker, end: keyof Range<Load>, measure: LoadMeasure) => number;

/** NaN where the history lacks the measure. */
function byHistory(model: ClusterModel, week: ExpectedWeek): Expect {
  if (knowsBrokers(model, week)) {
    const places = new Map(week.names.map((name, index) => [name, index]));
    return ({ loads }, { metrics }, end, measure) =>
      Math[end === 'most' ? 'max' : 'min'](...metrics.map((name) => loads[places.get(name)!]![measure] ?? NaN));
  }
  const { brokers } = model;
  const middleOf = ({ measured: { least, most } }: Broker, measure: LoadMeasure) =>
    ((least[measure] ?? 0) + (most[measure] ?? 0)) / 2;
  const totals = loadOf((measure) => sum(brokers.map((broker) => middleOf(broker, measure))));
  return ({ total }, { measured }, end, measure) =>
    (total[measure] ?? NaN) * (totals[measure] ? measured[end][measure]! / totals[measure] : 1 / brokers.length);
}

/**
 * What the present has over the same time of the weeks before is taken to last. Nothing tells whether it is one more
 * steady client or the whole cycle grown, so it counts as whichever is more.
 */
function withExcess(expected: number, now: number, usual: number, followsTraffic: boolean): number {
  const excess = now > usual ? now - usual : 0;
  const isGrowth = followsTraffic && excess > NOISE_RATIO * usual && expected > 0;
  return expected + excess * (isGrowth ? Math.max(1, expected / Math.max(usual, TELLING_SHARE * expected)) : 1);
}

export interface HourLoads {
  hour: ExpectedHour;
  loads: BrokerLoads;
  /** False also where a measure that is seen now cannot be told for that hour. */
  isKnown: boolean;
}

/** Gives the function that tells the brokers' loads in an hour. The present is a part of the hour that holds it. */
export function loadsByHour(model: ClusterModel, week: ExpectedWeek, nowMs: number): (hour: ExpectedHour) => HourLoads {
  const expect = byHistory(model, week);
  // A quiet broker's time is mostly a fixed cost, which does not grow.
  const telling = Math.min(1, (model.meanUtilization ?? Infinity) / LEAST_TELLING_UTILIZATION);
  return (hour) => {
    let { isKnown } = hour;
    const loadAt = (broker: Broker, now: Load, end: keyof Range<Load>) => {
      const load = { ...now };
      for (const { measure, movement, growsWithTraffic } of CYCLING.filter((each) => now[each.measure] !== undefined)) {
        const [present, driver] = [now[measure]!, driverOf(measure, movement)];
        const usual = expect(week.present, broker, end, measure);
        let value = withExcess(expect(hour, broker, end, measure), present, usual, driver !== null);
        if (Number.isNaN(value)) {
          const by = driver && now[driver] !== undefined ? driver : 'bytesIn';
          const factor = driver === null || load[by] === now[by] ? 1 : load[by]! / now[by]!;
          value = present * (growsWithTraffic && factor > 1 ? 1 + (factor - 1) * telling : factor);
        }
        isKnown &&= Number.isFinite(value);
        load[measure] = !Number.isFinite(value) ? present : hour.fromMs <= nowMs ? Math.max(value, present) : value;
      }
      return load;
    };
    const loads = model.brokers.map((broker) => mapRange(broker.measured, (now, end) => loadAt(broker, now, end)));
    return { hour, loads, isKnown };
  };
}

/** For each broker and measure, the highest of these. Whatever fits under it fits in each. */
export function highestOf(all: readonly BrokerLoads[]): BrokerLoads {
  if (all.length === 1) {
    return all[0]!;
  }
  return all[0]!.map((range, index) =>
    mapRange(range, (_, end) =>
      loadOf((measure) => Math.max(...all.map((loads) => loads[index]![end][measure] ?? NaN))),
    ),
  );
}

/** The model as if its brokers had been measured at these loads. */
export function withLoads(model: ClusterModel, loads: BrokerLoads): ClusterModel {
  const brokers = model.brokers.map((broker, index) => ({ ...broker, load: loads[index]!, measured: loads[index]! }));
  const mean = loadOf(
    (measure) =>
      sum(loads.map(({ least, most }) => (least[measure] ?? NaN) + (most[measure] ?? NaN))) / 2 / loads.length,
  );
  return {
    ...model,
    brokers,
    partitions: model.partitions && {
      ...model.partitions,
      measured: new Map(brokers.map(({ id, load }) => [id!, load])),
    },
    meanUtilization: shareOfScale(mean, model) ?? null,
  };
}
