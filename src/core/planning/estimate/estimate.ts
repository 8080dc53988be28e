/** A cluster that was never load-tested has still been tested by its own traffic. This reads the result. */
import type { Problem } from '../../base/failure';
import { groupBy, median, minBy, quantile, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatBytesPerSecond, formatPercent, HOUR_MS, MINUTE_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import { type Estimate, HARDWARE } from '../../capacity/estimate';
import { smallestCapacities } from '../../capacity/hardware';
import {
  type BrokerHistory,
  type ClusterHistory,
  type KeptMeasure,
  PRESENCE,
  startOfStep,
  wasRunning,
} from '../../capacity/history/cluster-history';
import { learnBatches } from './batches';
import { type Carried, findCarried } from './carried';
import { calmHours, lastChange, versionsOf } from './changes';
import { type Cost, type CostFacts, evidenceOf, findCosts, finite } from './costs';
import { type Congestion, findCongestion } from './episodes';
import { FLOW_MEASURES, FlowReader, flowsOf, presentMix } from './flows';
import { FARTHEST_MULTIPLE, multipleAt, valueAt } from './grid';
import { markSteps } from './marks';
import { type Past, stepsBetween } from './past';
import { ESTIMATED_RESOURCES, measuresOf, RatioReader } from './ratios';
import { sampleCalm } from './times';

/** Traffic is flat if its quietest hours are at this share of its busiest, or over. */
const FLAT_RATIO = 0.8;
/** The curve of batches is a fit, and the least of an hour's steps lies under their mean. */
const BATCHES_TOLERANCE = 1.25;
/** A plateau lies at the limit itself, so without this the meters' error would put `atMost` under it half of the time. */
const METER_DOUBT = 1.02;
/** A resource that is this full during congestion is its cause. */
const CAUSE_RATIO = 0.85;

const timeOf = (history: ClusterHistory, step: number) => new Date(startOfStep(history, step)).toISOString();

/** Those that ran in the last hour that has data. One that is down is expected back. */
function presentBrokers({ brokers, stepMs }: ClusterHistory, lastStep: number): BrokerHistory[] {
  const from = Math.max(0, lastStep - Math.ceil(HOUR_MS / stepMs));
  return brokers.filter(
    (broker) =>
      broker.presence[lastStep] !== PRESENCE.absent &&
      (broker.presence[lastStep] === PRESENCE.down ||
        stepsBetween(from, lastStep + 1).some((step) => wasRunning(broker, step))),
  );
}

function meanBytesAt({ brokers }: ClusterHistory, step: number): number {
  const known = brokers.map(({ columns }) => columns.bytesIn?.[step] ?? NaN).filter((bytes) => bytes >= 0);
  return sum(known) / known.length;
}

/** By hourly medians, so that neither noise nor a short burst passes for variation. */
function flatness(meanBytes: ReadonlyMap<number, number>, stepMs: number): Problem[] {
  const byHour = groupBy([...meanBytes], ([step]) => Math.floor((step * stepMs) / HOUR_MS));
  const hours = [...byHour.values()].map((steps) => median(steps.map(([, bytes]) => bytes)));
  const [lowest, highest] = [Math.min(...hours), Math.max(...hours)];
  const message = `Traffic was flat, from ${formatBytesPerSecond(lowest)} to ${formatBytesPerSecond(highest)} per broker, so its cost cannot be told from a fixed one. A likely limit needs quiet hours under ${formatPercent(FLAT_RATIO)} of the busy ones.`;
  return lowest < FLAT_RATIO * highest ? [] : [{ code: 'traffic-flat', message }];
}

/** Where brokers differ in what they have, each kind must have carried it. */
function* carriedByAll(past: Past, facts: CostFacts): Steps<Carried | null> {
  const { brokers, batches, topRate } = facts;
  const kindOf = (broker: BrokerHistory) => HARDWARE.map((name) => past.ratios.capacitiesOf(broker)[name]?.value ?? 0);
  const rateOfBatches = (count: number) =>
    past.reader.exported.batches && past.mix.batches > 0
      ? count >= 0
        ? topRate * multipleAt(batches.likely, count * BATCHES_TOLERANCE)
        : NaN
      : Infinity;
  const proofs = [];
  for (const kind of new Map(brokers.map((broker) => [kindOf(broker).join(), kindOf(broker)])).values()) {
    const noLarger = (broker: BrokerHistory) => kindOf(broker).every((value, at) => value <= (kind[at] || Infinity));
    proofs.push(yield* findCarried(past, past.history.brokers.filter(noLarger), rateOfBatches));
  }
  return minBy(proofs, (proof) => proof?.bytesPerSecond ?? 0) ?? null;
}

function causeOf({ moments }: Congestion, costs: readonly Cost[], brokers: readonly BrokerHistory[]): Cost | undefined {
  const fullest = ({ ratioAt }: Cost) =>
    median(moments.map(({ step }) => Math.max(...brokers.map((broker) => ratioAt(broker, step) || 0))));
  const cost = minBy(costs, (each) => -fullest(each));
  return cost && fullest(cost) >= CAUSE_RATIO ? cost : undefined;
}

function whyUnproven({ history }: Past): Problem {
  const lacking = [
    !history.brokers.some(({ columns }) => columns.handlerBusyRatio) && "the request handlers' idle time",
    !history.brokers.some(({ columns }) => columns.underReplicatedPartitions) && 'under-replication',
  ].filter(Boolean);
  const message =
    lacking.length > 0
      ? `Nothing is proven, because the history lacks ${lacking.join(' and ')}, so it cannot show that the brokers were calm.`
      : 'Nothing is proven, because no broker has been seen to run for over an hour without a sign of congestion.';
  return { code: 'nothing-proven', message };
}

function describeCongestion({ history, reader }: Past, { episodes, moments }: Congestion) {
  const middle = moments[Math.floor(moments.length / 2)]!;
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

function withoutFigures(toMs: number, problems: Problem[]): Estimate {
  return {
    messageBytes: null,
    bytesPerSecond: { proven: null, likely: null, atMost: null },
    binding: null,
    unseen: ESTIMATED_RESOURCES,
    problems,
    evidence: {
      ...{ from: null, to: new Date(toMs).toISOString(), hours: 0, changed: null, kafkaVersions: [], restarts: 0 },
      ...{ hardware: {}, mix: null, carried: null, congestion: null, costs: [] },
    },
  };
}

export function withoutPrometheus(nowMs: number): Estimate {
  const message = "An estimate needs each broker's past, which only Prometheus holds. Set metrics.prometheus.";
  return withoutFigures(nowMs, [{ code: 'estimate-needs-prometheus', message }]);
}

const UNREAD: Problem = {
  code: 'estimate-unread',
  message:
    'There is no estimate, because the brokers may have changed or congested in the time that could not be read.',
};

/** The columns that an estimate reads. */
export const ESTIMATE_MEASURES: readonly KeptMeasure[] = [
  ...Object.values(FLOW_MEASURES),
  ...ESTIMATED_RESOURCES.flatMap(measuresOf),
  ...(['underReplicatedPartitions', 'replicaCount', 'produceP99Ms'] as const),
];

export function* estimateFrom(history: ClusterHistory, thresholds: Thresholds): Steps<Estimate> {
  const refuse = (problem: Problem) =>
    withoutFigures(startOfStep(history, history.steps), [...history.problems, problem]);
  if (history.unread.length > 0) {
    return refuse(UNREAD);
  }
  const ratios = new RatioReader(history.brokers, thresholds);
  const reader = new FlowReader(history);
  const marks = yield* markSteps(history, ratios);
  const allHours = yield* calmHours({ history, reader, marks });
  const change = lastChange(history, allHours);
  const meanBytes = new Map<number, number>();
  for (const step of stepsBetween(change?.step ?? 0, history.steps)) {
    const bytes = meanBytesAt(history, step);
    if (bytes >= 0) {
      meanBytes.set(step, bytes);
    }
    if (step % 128 === 0) {
      yield;
    }
  }
  const steps = [...meanBytes.keys()];
  const isLoadTest = (step: number) =>
    history.loadTests.some(
      ({ fromMs, toMs }) => fromMs < startOfStep(history, step + 1) && toMs > startOfStep(history, step),
    );
  const usual = steps.filter((step) => !marks.isDisturbed[step] && !isLoadTest(step));
  const mix = presentMix(reader, usual.length > 0 ? usual : steps);
  if (!mix) {
    return refuse({ code: 'no-traffic', message: 'The history holds no traffic to estimate from.' });
  }

  const past: Past = { history, reader, ratios, marks, mix, since: steps[0]! };
  const samples = yield* sampleCalm(past);
  // A few stray steps must not set the scale.
  const topRate = samples.at(-3)?.flows.bytes ?? quantile([...meanBytes.values()], 1);
  const flat = flatness(meanBytes, history.stepMs);
  const facts: CostFacts = {
    ...{ samples, topRate, isFlat: flat.length > 0 },
    brokers: presentBrokers(history, steps.at(-1)!),
    batches: learnBatches(
      past,
      allHours.filter(({ step }) => step >= past.since),
      topRate,
    ),
  };
  const costs = yield* findCosts(past, facts);
  const carried = yield* carriedByAll(past, facts);
  const congestion = yield* findCongestion(past, (rate) => valueAt(facts.batches.most, rate / topRate));
  const ofCongestion = congestion && describeCongestion(past, congestion);

  const atMost = Math.min(
    METER_DOUBT * (ofCongestion?.bytesPerSecond ?? Infinity),
    ...costs.map((cost) => cost.atMost),
  );
  const byCost = costs[0]?.likely ?? Infinity;
  const guess = Math.min(byCost, congestion?.onsetRate ?? Infinity, atMost);
  // The link alone says nothing of where the handlers are full.
  const isLearned = congestion !== null || costs.some(({ resource, curveAt }) => resource === 'handlers' && curveAt);
  const isTooFar = guess > FARTHEST_MULTIPLE * topRate || (guess === byCost && costs[0]!.isVague);
  const likely = facts.isFlat || !isLearned || isTooFar ? null : guess;
  // What a cheap broker carried, or any broker on a burst, may be too much for the costliest in the long run.
  const proven = carried && Math.min(carried.bytesPerSecond, guess, ...costs.map(({ atLeast }) => atLeast));
  const binding = congestion && guess < byCost ? causeOf(congestion, costs, facts.brokers) : costs[0];
  const tooFar: Problem = {
    code: 'cost-unknown',
    message: isLearned
      ? 'The brokers have been too far from full to tell a likely limit.'
      : "There is too little calm history of the request handlers' time to tell a likely limit.",
  };
  const widestRate =
    1.15 * Math.max(topRate, Math.min(atMost, 2 * (likely ?? topRate)), ofCongestion?.bytesPerSecond ?? 0);
  const isSeen = (resource: string) => costs.some((cost) => cost.resource === resource && !cost.isOnlyBound);
  return {
    messageBytes: 1 / mix.messages,
    bytesPerSecond: { proven, likely, atMost: finite(atMost) },
    binding: (likely !== null && binding?.resource) || null,
    unseen: ESTIMATED_RESOURCES.filter((resource) => !isSeen(resource)),
    problems: [
      ...history.problems,
      ...(carried ? [] : [whyUnproven(past)]),
      ...(likely !== null ? [] : facts.isFlat ? flat : [tooFar]),
    ],
    evidence: {
      from: timeOf(history, past.since),
      to: timeOf(history, steps.at(-1)! + 1),
      hours: (steps.length * history.stepMs) / HOUR_MS,
      changed: change?.what ?? null,
      kafkaVersions: versionsOf(history).versions,
      hardware: leastHardware(facts.brokers, past.since),
      mix: reader.trafficOf(
        flowsOf((name) => (name === 'batches' ? valueAt(facts.batches.likely, 1) : mix[name] * topRate)),
      ),
      restarts: countRestarts(history, past.since),
      carried: carried && {
        broker: carried.broker.name,
        from: timeOf(history, carried.from),
        to: timeOf(history, carried.to),
        load: reader.trafficOf(carried.flows),
      },
      congestion: ofCongestion,
      costs: costs.map((cost) => evidenceOf(cost, samples, widestRate)),
    },
  };
}
