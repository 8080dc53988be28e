import type { InconclusiveCode } from '../../../core/base/codes/testing';
import { messageOf, type Problem } from '../../../core/base/failure';
import { formatBytes, formatBytesPerSecond } from '../../../core/base/units';
import { batchingAt, shapeAt } from '../../../core/capacity/batching';
import type { BatchShape, Workload } from '../../../core/capacity/workload';
import { batchesPerRequestOf } from '../../../core/testing/run-plan/plan';
import {
  type EarlyEnd,
  LONGER_LOOK_FACTOR,
  needsLongerLook,
  splitWarmUp,
} from '../../../core/testing/search/early-end';
import type { TrialFacts } from '../../../core/testing/trial/facts';
import { needsHighWatermarks } from '../../../core/testing/trial/flows';
import { assertNoSetUpError } from '../../../core/testing/trial/kafka-errors';
import { offeredMessagesPerSecond, type Purpose, type Trial, type TrialPlan } from '../../../core/testing/trial/trial';
import { gatherEvidence, judgeTrial } from '../../../core/testing/trial/verdict';
import { nowMs } from '../../../system/clock';
import { pause } from '../../../system/waiting';
import type { Load, Tuning } from '../../../worker/contract/load';
import { watchForCongestion } from './congestion-watch';
import { recover } from './recovery';
import type { RunContext } from './run-context';
import { followWatermarks } from './watermarks';

/** Beyond the planned time, after which workers stop even if the runner still answers. */
export const OVERRUN_SECONDS = 30;
const POLL_MS = 250;
const VERBS: Partial<Record<Purpose, string>> = { recheck: 'Trying again', soak: 'Soaking' };

/**
 * Lets a load run for a time, or until `done`. It returns early when a worker is missing, and when someone else starts
 * to use the cluster: overloading it for the rest of a long trial would harm them.
 */
export async function holdLoad(
  run: RunContext,
  load: Load,
  seconds: number,
  done: () => boolean = () => false,
): Promise<void> {
  const endMs = nowMs() + seconds * 1000;
  while (nowMs() < endMs && !run.foreignTraffic() && !done() && load.progress().missingWorkers === 0) {
    await pause(Math.min(POLL_MS, endMs - nowMs()), run.signal);
    assertNoSetUpError(load.progress().errors, run.topics.workload);
  }
}

export interface TrialOrder {
  plan: TrialPlan;
  workload: Workload;
  /** Of full batches. */
  shape: BatchShape;
  warmUpSeconds: number;
  observationSeconds: number;
  /** Without it, the trial runs its whole length whatever it shows. */
  earlyEnd?: EarlyEnd;
}

export function tuningOf({ plan, workload, shape }: TrialOrder, brokerCount: number): Tuning {
  const { messageBytes, producerMessagesPerSecond } = plan;
  const batchesPerRequest = batchesPerRequestOf(workload, shape, plan, brokerCount);
  const early = batchingAt(workload, { messagesPerSecond: offeredMessagesPerSecond(plan), brokerCount });
  return {
    messageBytes,
    producerMessagesPerSecond,
    batchesPerRequest: Math.max(batchesPerRequest, early?.batchesPerRequest ?? 1),
    ...(early && early.messagesPerBatch < shape.messagesPerBatch && { messagesPerBatch: early.messagesPerBatch }),
  };
}

function describe({ plan, workload, shape }: TrialOrder, brokerCount: number): string {
  const messagesPerSecond = offeredMessagesPerSecond(plan);
  const { wireBytesPerMessage } = shapeAt(workload, shape, { messagesPerSecond, brokerCount });
  const rate = formatBytesPerSecond((messagesPerSecond * wireBytesPerMessage) / brokerCount);
  const subject = plan.target === 'point' ? formatBytes(plan.messageBytes) : `${plan.target} ceiling`;
  return `${subject}, ${plan.producers} producers offering ${rate} a broker`;
}

async function findMovedLeader({ topics }: RunContext): Promise<Problem<InconclusiveCode> | null> {
  const fault = await topics.findLayoutFault('leaders').catch(messageOf);
  return fault ? { code: 'cluster-changed', message: `The cluster changed during the trial: ${fault}.` } : null;
}

export async function observe(
  run: RunContext,
  load: Load,
  { plan, workload, observationSeconds, earlyEnd }: TrialOrder,
) {
  const fromMs = nowMs();
  load.beginObservation();
  const endWatermarks = followWatermarks(run.topics, needsHighWatermarks(workload) ? run.cluster.brokerIds : []);
  const offeredPerSecond = offeredMessagesPerSecond(plan);
  const congestion = earlyEnd && watchForCongestion(run, load, { workload, offeredPerSecond }, earlyEnd);
  try {
    await holdLoad(run, load, observationSeconds, congestion?.isPlain);
    const endedEarly = congestion?.isPlain() === true && nowMs() < fromMs + observationSeconds * 1000;
    const committedMessagesPerSecond = endWatermarks();
    return {
      fromMs,
      toMs: nowMs(),
      endedEarly,
      committedMessagesPerSecond,
      shape: load.shape,
      observation: await load.endObservation(),
    };
  } finally {
    congestion?.stop();
    endWatermarks();
  }
}

/** Starts a trial's load, and holds it until it may be observed. */
export async function warmUp(run: RunContext, order: TrialOrder, peakBytesPerSecond?: number): Promise<Load> {
  const { plan, workload, shape, warmUpSeconds, observationSeconds } = order;
  const { config, cluster, topics, reporter } = run;
  const brokerCount = cluster.brokerIds.length;
  const text = describe(order, brokerCount);
  const backlogMessages = Math.ceil((workload.consumerBacklogBytes * brokerCount) / shape.wireBytesPerMessage);
  // A cluster that cannot fill the backlog at a third of the offered rate is congested in any case.
  const fillSeconds = backlogMessages > 0 ? Math.max(60, (3 * backlogMessages) / offeredMessagesPerSecond(plan)) : 0;

  const load = await run.generator.start({
    ...tuningOf(order, brokerCount),
    kafka: cluster.connection,
    linkBytesPerSecond: config.caps.linkBytesPerSecond,
    topics: topics.names,
    groups: await run.groups(workload.consumerGroups),
    workload,
    producers: plan.producers,
    connectionsPerProducer: plan.connectionsPerProducer,
    backlogMessages,
    peakBytesPerSecond,
    maxSeconds: fillSeconds + warmUpSeconds + observationSeconds + OVERRUN_SECONDS,
  });

  if (fillSeconds > 0) {
    reporter.activity({ phase: 'warm-up', text: `Filling the readers' backlog: ${text}`, trial: plan });
  }
  await holdLoad(run, load, fillSeconds, () => load.progress().backlogFilled);
  reporter.activity({ phase: 'warm-up', text: `Warming up: ${text}`, trial: plan }, warmUpSeconds);
  await holdLoad(run, load, warmUpSeconds);
  return load;
}

type Seen = Awaited<ReturnType<typeof observe>>;

/** Waits for the brokers' metrics of an observation, and gives its verdict. */
export async function judge(run: RunContext, order: TrialOrder, seen: Seen, startedAt: string): Promise<Trial> {
  const { plan, workload, warmUpSeconds, observationSeconds } = order;
  const { config, cluster, topics } = run;
  const [metrics, movedLeader] = await Promise.all([
    run.recorder.window(seen.fromMs, seen.toMs, seen.endedEarly ? observationSeconds * 1000 : undefined),
    findMovedLeader(run),
  ]);
  // Ending a run ends its workers, and that must not be stored as a trial that lost them.
  run.signal.throwIfAborted();

  const facts: TrialFacts = {
    workload,
    shape: seen.shape,
    brokerCount: cluster.brokerIds.length,
    metrics,
    thresholds: config.thresholds,
    load: seen.observation,
    committedMessagesPerSecond: seen.committedMessagesPerSecond,
    offeredMessagesPerSecond: offeredMessagesPerSecond(plan),
    readers: {
      mostConnections: workload.partitionsPerBroker * topics.names.length,
      sendBufferBytes: run.settings.sendBufferBytes,
    },
    testTopics: topics.names,
    foreignAllowanceBytesPerSecond: config.caps.foreignBytesPerSecond,
    disturbances: [run.foreignTraffic(), movedLeader].filter((finding) => finding !== null),
  };
  const evidence = gatherEvidence(facts, seen.endedEarly ? 0 : warmUpSeconds + observationSeconds);
  return {
    ...plan,
    ...judgeTrial(facts),
    startedAt,
    evidence: { ...evidence, kafkaVersion: run.recorder.kafkaVersion },
  };
}

/** Warms up and observes. The load goes on. */
async function loadAndObserve(run: RunContext, order: TrialOrder): Promise<{ load: Load; seen: Seen }> {
  const { plan, warmUpSeconds, observationSeconds, earlyEnd } = order;
  const { settleSeconds, lookSeconds } = splitWarmUp(warmUpSeconds, plan, earlyEnd);
  const subject = describe(order, run.cluster.brokerIds.length);
  const load = await warmUp(run, {
    ...order,
    warmUpSeconds: settleSeconds,
    observationSeconds: lookSeconds + observationSeconds,
  });
  if (lookSeconds > 0) {
    run.reporter.activity({ phase: 'warm-up', text: `Warming up: ${subject}`, trial: plan }, lookSeconds);
    const seen = await observe(run, load, { ...order, observationSeconds: lookSeconds });
    if (seen.endedEarly) {
      return { load, seen };
    }
  }
  const text = `${VERBS[plan.purpose] ?? (plan.long ? 'Confirming' : 'Observing')}: ${subject}`;
  run.reporter.activity({ phase: 'observation', text, trial: plan }, observationSeconds);
  return { load, seen: await observe(run, load, order) };
}

/**
 * Warms up, observes and judges. With `keepLoad`, a safe trial's load goes on until the caller stops it or starts the
 * next, so that burst credits do not refill while the metrics are awaited. The cluster's recovery is left to the caller.
 */
export async function runTrial(
  run: RunContext,
  order: TrialOrder,
  keepLoad = false,
): Promise<{ trial: Trial; load: Load }> {
  const startedAt = new Date().toISOString();
  const { load, seen } = await loadAndObserve(run, order);
  const isKept = keepLoad && !seen.endedEarly && !run.foreignTraffic();
  const [, judged] = await Promise.all([isKept || load.stop(), judge(run, order, seen, startedAt)]);
  const { errors } = isKept && judged.verdict === 'safe' ? load.progress() : await load.stop();
  run.signal.throwIfAborted();
  assertNoSetUpError(errors, run.topics.workload);
  if (order.earlyEnd && seen.endedEarly && needsLongerLook(judged)) {
    const leastSeconds = LONGER_LOOK_FACTOR * Math.max(order.earlyEnd.leastSeconds, judged.evidence.observedSeconds);
    await recover(run, order.warmUpSeconds + order.observationSeconds, true);
    return runTrial(run, { ...order, earlyEnd: { ...order.earlyEnd, leastSeconds } }, keepLoad);
  }
  const trial: Trial = seen.endedEarly ? { ...judged, endedEarly: true } : judged;
  return { trial: run.fleet.growAfter(trial) ? { ...trial, addedWorkers: true } : trial, load };
}
