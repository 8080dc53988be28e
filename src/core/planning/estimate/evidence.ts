/** What an estimate rests on, as it is given out. */
import { sum } from '../../base/statistics';
import { HOUR_MS, MINUTE_MS } from '../../base/units';
import { type Estimate, type EstimateCost, HARDWARE } from '../../capacity/estimate';
import { smallestCapacities } from '../../capacity/hardware';
import { type BrokerHistory, type ClusterHistory, PRESENCE, startOfStep } from '../../capacity/history/cluster-history';
import type { Carried } from './carried';
import { versionsOf } from './changes';
import { type Cost, type CostFacts, finite } from './costs';
import type { Congestion } from './episodes';
import { flowsOf } from './flows';
import { valueAt } from './grid';
import { type Past, stepsBetween } from './past';
import type { Period } from './period';
import { type Sample, spreadOut } from './times';

const [PLOTTED_POINTS, PLOTTED_RATES] = [80, 32];

export interface Findings {
  facts: CostFacts;
  costs: Cost[];
  carried: Carried | null;
  congestion: Congestion | null;
}

const timeOf = (history: ClusterHistory, step: number) => new Date(startOfStep(history, step)).toISOString();

function describeCongestion({ history, reader }: Past, { episodes, moments, middle }: Congestion) {
  return {
    signs: [...new Set(episodes.map(({ sign }) => sign))],
    episodes: episodes.length,
    minutes: (moments.length * history.stepMs) / MINUTE_MS,
    lastAt: timeOf(history, moments.reduce((last, { step }) => Math.max(last, step), 0) + 1),
    bytesPerSecond: middle.rate,
    load: reader.trafficOf(middle.flows),
  };
}

function countRestarts({ brokers }: ClusterHistory, since: number): number {
  const restartsOf = ({ presence }: BrokerHistory) =>
    presence.filter(
      (each, step) => step > since && each === PRESENCE.started && presence[step - 1] !== PRESENCE.absent,
    );
  return sum(brokers.map((broker) => restartsOf(broker).length));
}

function leastHardware(brokers: readonly BrokerHistory[], since: number): Estimate['evidence']['hardware'] {
  const held = brokers.flatMap(({ capacities }) =>
    capacities.filter((_, index) => (capacities[index + 1]?.step ?? Infinity) > since),
  );
  const least = smallestCapacities(held.map(({ capacities }) => capacities));
  return Object.fromEntries(HARDWARE.flatMap((name) => (least[name] ? [[name, least[name].value]] : [])));
}

/** Its curve runs up to `widestRate`. */
function describeCost(cost: Cost, samples: readonly Sample[], widestRate: number): EstimateCost {
  const { resource, ratioAt, curveAt } = cost;
  const short = (value: number) => Number(value.toPrecision(4));
  const points = samples
    .map(({ broker, step, flows }) => ({ bytesPerSecond: short(flows.bytes), ratio: short(ratioAt(broker, step)) }))
    .filter(({ ratio }) => ratio >= 0);
  const curve = stepsBetween(1, curveAt ? PLOTTED_RATES + 1 : 0).map((index) => {
    const rate = (widestRate * index) / PLOTTED_RATES;
    const { low, ratio, high } = curveAt!(rate);
    return { bytesPerSecond: short(rate), low: short(low), ratio: short(ratio), high: short(high) };
  });
  const [likely, atMost] = [cost.isVague ? null : finite(cost.likely), finite(cost.atMost)];
  return {
    resource,
    likely,
    atMost,
    growthPower: short(cost.growthPower),
    points: spreadOut(points, PLOTTED_POINTS),
    curve,
  };
}

export function evidenceOf(
  period: Period,
  findings: Findings,
  { likely, atMost }: Estimate['bytesPerSecond'],
): Estimate['evidence'] {
  const { history, reader, mix, since, steps, brokers, change } = period;
  const { facts, costs, carried, congestion } = findings;
  const { topRate, batches, samples } = facts;
  // An upper bound that lies far off would squeeze the past into a corner of the plot.
  const widestRate =
    1.15 * Math.max(topRate, Math.min(atMost ?? Infinity, 2 * (likely ?? topRate)), congestion?.middle.rate ?? 0);
  return {
    from: timeOf(history, since),
    to: timeOf(history, steps.at(-1)! + 1),
    hours: (steps.length * history.stepMs) / HOUR_MS,
    changed: change?.what ?? null,
    kafkaVersions: versionsOf(history).versions,
    hardware: leastHardware(brokers, since),
    mix: reader.trafficOf(flowsOf((name) => (name === 'batches' ? valueAt(batches.likely, 1) : mix[name] * topRate))),
    restarts: countRestarts(history, since),
    carried: carried && {
      broker: carried.broker.name,
      from: timeOf(history, carried.from),
      to: timeOf(history, carried.to),
      load: reader.trafficOf(carried.flows),
    },
    congestion: congestion && describeCongestion(period, congestion),
    costs: costs.map((cost) => describeCost(cost, samples, widestRate)),
  };
}
