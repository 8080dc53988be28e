import { pointSeriesOf } from '../capacity/point-series';
import { alertingOf } from '../capacity/ratio';
import type { Labels } from '../metrics/selector';
import { leadingTopic } from './causes/sentence';
import { isShort } from './causes/subject';
import { BROKER_FIGURES, CLUSTER_FIGURES, type Figures, type Value } from './conditions/figure-values';
import type { BrokerFigures } from './conditions/figures';
import { misfitReasonOf } from './conditions/limit-fit';
import { STATES } from './conditions/states';
import { PRESENCES } from './evidence/reading';
import type { Judgment } from './judge';
import { overloadOf } from './loss/answer';
import { SERIES, type SeriesKey } from './series';
import { basisIn, listResources } from './status';

/** Takes one value of a series. It must drop null and undefined, which stand for unknown. */
export type Emit = (series: SeriesKey, labels: Labels, value: Value) => void;

/** A judgment, with what only its runner knows. */
export interface WatchedCluster {
  name: string;
  labels: Labels;
  judgment: Judgment;
  pollSeconds: number | null;
}

const seriesIn = <Of>(figures: Record<string, (of: Of) => Value>) =>
  Object.entries(figures).filter(([key]) => key in SERIES) as Array<[SeriesKey, (of: Of) => Value]>;

const [BROKER_SERIES, CLUSTER_SERIES] = [seriesIn<BrokerFigures>(BROKER_FIGURES), seriesIn<Figures>(CLUSTER_FIGURES)];

function emitBroker(emit: Emit, cluster: string, figures: BrokerFigures): void {
  const { name, presence, utilization, ratios } = figures;
  const labels = { kafka_cluster: cluster, broker: name };
  emit('brokerPresence', { ...labels, presence }, 1);
  if (utilization) {
    emit('brokerBinding', { ...labels, kind: utilization.binding.kind }, 1);
  }
  ratios.forEach((ratio) =>
    emit(
      'brokerResource',
      { ...labels, broker: ratio.broker ?? name, resource: ratio.kind, alerts: alertingOf(ratio) },
      ratio.value,
    ),
  );
  BROKER_SERIES.forEach(([series, valueOf]) => emit(series, labels, valueOf(figures)));
}

function emitCauses(emit: Emit, cluster: string, judgment: Judgment): void {
  const { topTopics, topTopicsBy, explanation, uses, settings } = judgment;
  for (const { topic, bytesPerSecond, share } of topTopics) {
    emit('topicBytes', { kafka_cluster: cluster, topic }, bytesPerSecond);
    emit('topicShare', { kafka_cluster: cluster, topic, resource: topTopicsBy ?? '' }, share);
  }
  if (explanation?.cause) {
    const { cause, resource, summary: sentence } = explanation;
    const short = String(uses.some((use) => use.kind === resource && isShort(use, settings)));
    const topic = leadingTopic(explanation)?.name ?? '';
    emit('cause', { kafka_cluster: cluster, cause, resource: resource!, short, topic, sentence }, 1);
  }
}

function emitStorage(emit: Emit, cluster: string, { disks, recovery }: Judgment): void {
  for (const { broker, paths, outcome, basis, secondsToFull, isFirm, levelBytes, totalBytes } of disks) {
    const labels = { kafka_cluster: cluster, broker, path: paths[0] ?? '' };
    emit('diskOutcome', { ...labels, outcome, basis }, 1);
    emit('diskFull', { ...labels, alerts: isFirm ? 'page' : 'warn' }, secondsToFull);
    emit('diskLevel', labels, levelBytes && levelBytes / totalBytes);
  }
  for (const { broker, bytesLeft, gainBytesPerSecond, secondsLeft } of recovery.catchingUp) {
    emit('catchUpBytes', { kafka_cluster: cluster, broker }, bytesLeft);
    emit('catchUpSeconds', { kafka_cluster: cluster, broker }, secondsLeft);
    emit('catchUpGain', { kafka_cluster: cluster, broker }, gainBytesPerSecond);
  }
  for (const { broker, bytes, outcome, seconds, throttle } of recovery.replacements) {
    const labels = { kafka_cluster: cluster, broker };
    emit('replacementBytes', labels, bytes);
    emit('replacementSeconds', labels, seconds);
    emit('replacementOutcome', { ...labels, outcome }, 1);
    emit('replacementThrottle', labels, throttle?.leaders[0]?.bytesPerSecond);
  }
}

/**
 * Gives every series of one cluster. `clockOffsetMs` is the wall clock less the runner's own, since others hold
 * timestamps against the wall clock.
 */
export function emitCluster(emit: Emit, watched: WatchedCluster, nowMs: number, clockOffsetMs = 0): void {
  const { name, judgment } = watched;
  const { utilization, brokers, dataAtMs, problems, outlook, losses } = judgment;
  const labels = { kafka_cluster: name };

  emit('clusterInfo', { ...labels, ...watched.labels }, 1);
  emit('metricsMissing', labels, judgment.metricsMissing);
  emit('metricsAge', labels, dataAtMs && Math.max(0, nowMs - dataAtMs) / 1000);
  emit('evaluatedAt', labels, (judgment.atMs + clockOffsetMs) / 1000);
  emit('pollDuration', labels, watched.pollSeconds);
  CLUSTER_SERIES.forEach(([series, valueOf]) => emit(series, labels, valueOf(judgment)));

  STATES.forEach((state) => emit('state', { ...labels, state }, state === judgment.state));
  for (const code of new Set(problems.map((problem) => problem.code))) {
    const reason = misfitReasonOf(code);
    emit('problem', { ...labels, code }, 1);
    emit('limitMisfit', { ...labels, reason: reason ?? '' }, reason ? 1 : null);
  }
  for (const { scenario, verdict, objections } of losses.answer.outcomes) {
    emit('loss', { ...labels, scenario, verdict, code: objections[0]?.code ?? '' }, 1);
    const overload = overloadOf({ objections });
    if (overload) {
      emit(
        'lossOverload',
        { ...labels, scenario, resource: overload.kind, survivor: overload.survivor },
        overload.value,
      );
    }
  }
  const basis = basisIn(judgment);
  emit('basis', { ...labels, basis: basis ?? '' }, basis === null ? null : 1);
  const { proven, likely, atMost } = judgment.evaluation.model.estimate?.bytesPerSecond ?? {};
  Object.entries({ proven, likely, 'at-most': atMost }).forEach(([figure, rate]) =>
    emit('estimate', { ...labels, figure }, rate),
  );
  if (judgment.limitOrigin) {
    emit('limitOrigin', { ...labels, origin: judgment.limitOrigin }, judgment.limit !== null);
  }
  pointSeriesOf(judgment.limit).forEach((point) => emit('limitPoint', { ...labels, ...point.labels }, point.value));
  emitCauses(emit, name, judgment);
  Object.entries(judgment.fullest).forEach(([resource, value]) =>
    emit('resourceRatio', { ...labels, resource }, value),
  );
  listResources(judgment).forEach(({ name: resource, broker }, index) =>
    emit('resourceRank', { ...labels, resource, broker: broker ?? '' }, index + 1),
  );
  const [binding] = judgment.uses;
  if (binding) {
    const { kind: resource, broker, value } = binding;
    emit(
      'bindingResource',
      { ...labels, resource, broker, alerts: alertingOf(binding), full_within: binding.fullWithin ?? '' },
      value,
    );
  }
  utilization?.ratios.forEach(({ kind, value }) => emit('partUtilization', { ...labels, kind }, value));
  if (utilization) {
    emit('binding', { ...labels, kind: utilization.binding.kind }, 1);
  }
  for (const presence of brokers.length > 0 ? PRESENCES : []) {
    emit('brokers', { ...labels, presence }, brokers.filter((broker) => broker.presence === presence).length);
  }
  if (outlook) {
    emit('forecastOutcome', { ...labels, outcome: outlook.outcome }, 1);
    emit('forecastResource', { ...labels, resource: outlook.resource ?? '' }, outlook.resource ? 1 : null);
  }
  emitStorage(emit, name, judgment);
  brokers.forEach((broker) => emitBroker(emit, name, broker));
}
