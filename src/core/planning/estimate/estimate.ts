/** A cluster that was never load-tested has still been tested by its own traffic. This reads the result. */
import type { Problem } from '../../base/failure';
import { median, minBy, quantile } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { DAY_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import type { Estimate } from '../../capacity/estimate';
import {
  type BrokerHistory,
  type ClusterHistory,
  type KeptMeasure,
  startOfStep,
} from '../../capacity/history/cluster-history';
import { learnBatches } from './batches';
import { carriedByAll, rateOfWeakest } from './carried';
import { type Cost, type CostFacts, findCosts, finite } from './costs';
import { type Congestion, findCongestion } from './episodes';
import { evidenceOf, type Findings } from './evidence';
import { FLOW_MEASURES } from './flows';
import { FARTHEST_MULTIPLE, valueAt } from './grid';
import type { Past } from './past';
import { findPeriod, flatness, type Period } from './period';
import { ESTIMATED_RESOURCES, measuresOf, TIME_RESOURCES } from './ratios';
import { sampleCalm } from './times';

/** A plateau lies at the limit itself, so without this the meters' error would put `atMost` under it half of the time. */
const METER_DOUBT = 1.02;
/** A resource that is this full during congestion is its cause. */
const CAUSE_RATIO = 0.85;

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

function* examine(period: Period): Steps<Findings> {
  const samples = yield* sampleCalm(period);
  // A few stray steps must not set the scale.
  const topRate = samples.at(-3)?.flows.bytes ?? quantile(period.meanBytes, 1);
  const batches = learnBatches(period, period.hours, topRate);
  yield;
  const [isFlat, isFlatLately] = [flatness(period) !== undefined, flatness(period, DAY_MS) !== undefined];
  const facts: CostFacts = { brokers: period.brokers, samples, topRate, batches, isFlat, isFlatLately };
  return {
    facts,
    costs: yield* findCosts(period, facts),
    carried: yield* carriedByAll(period, facts),
    congestion: yield* findCongestion(period, (rate) => valueAt(batches.most, rate / topRate)),
  };
}

/** Undefined where `guess` may be given out as the likely rate. */
function whyNotLikely(period: Period, { facts, costs, congestion }: Findings, guess: number): Problem | undefined {
  if (facts.isFlat) {
    return flatness(period);
  }
  // The link alone says nothing of where the handlers are full.
  if (!congestion && !costs.some(({ resource, curveAt }) => resource === 'handlers' && curveAt)) {
    const message = "There is too little calm history of the request handlers' time to tell a likely limit.";
    return { code: 'cost-unknown', message };
  }
  return guess > FARTHEST_MULTIPLE * facts.topRate || (guess === costs[0]?.likely && costs[0].isVague)
    ? { code: 'cost-unknown', message: 'The brokers have been too far from full to tell a likely limit.' }
    : undefined;
}

export function* estimateFrom(history: ClusterHistory, thresholds: Thresholds): Steps<Estimate> {
  const refuse = (problem: Problem) =>
    withoutFigures(startOfStep(history, history.steps), [...history.problems, problem]);
  if (history.unread.length > 0) {
    return refuse(UNREAD);
  }
  const period = yield* findPeriod(history, thresholds);
  if (!period) {
    return refuse({ code: 'no-traffic', message: 'The history holds no traffic to estimate from.' });
  }
  const findings = yield* examine(period);
  const { costs, carried, congestion } = findings;

  const atMost = Math.min(METER_DOUBT * (congestion?.middle.rate ?? Infinity), ...costs.map((cost) => cost.atMost));
  const byCost = costs[0]?.likely ?? Infinity;
  const guess = Math.min(byCost, congestion?.onsetRate ?? Infinity, atMost);
  const unlikely = whyNotLikely(period, findings, guess);
  const times = costs.filter(({ resource }) => TIME_RESOURCES.some((each) => each === resource));
  const bytesPerSecond = {
    // What a cheap broker carried, or any broker on a burst, may be too much for the costliest in the long run.
    proven:
      carried &&
      Math.min(
        carried.bytesPerSecond,
        guess,
        rateOfWeakest(carried, period.brokers, times),
        ...costs.map(({ atLeast }) => atLeast),
      ),
    likely: unlikely ? null : guess,
    atMost: finite(atMost),
  };
  const binding = congestion && guess < byCost ? causeOf(congestion, costs, period.brokers) : costs[0];
  const isSeen = (resource: string) => costs.some((cost) => cost.resource === resource && !cost.isOnlyBound);
  return {
    messageBytes: 1 / period.mix.messages,
    bytesPerSecond,
    binding: (!unlikely && binding?.resource) || null,
    unseen: ESTIMATED_RESOURCES.filter((resource) => !isSeen(resource)),
    problems: [...history.problems, ...(carried ? [] : [whyUnproven(period)]), ...(unlikely ? [unlikely] : [])],
    evidence: evidenceOf(period, findings, bytesPerSecond),
  };
}
