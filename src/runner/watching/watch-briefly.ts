import { setTimeout as sleep } from 'node:timers/promises';
import { unexplainable } from '../../core/cluster/causes/explain';
import type { Judgment } from '../../core/cluster/judge';
import type { KafkaNode } from '../../core/metrics/nodes';
import { LEAST_SAMPLES } from '../../core/metrics/window';
import { nowMs } from '../../system/clock';
import { waitAtMost } from '../../system/waiting';
import type { ClusterConfig, Config } from '../config/schema';
import { openEmptyStore, type Store } from '../store/store';
import { ClusterWatcher } from './cluster-watcher';
import type { EvidenceCollector } from './evidence-collector';
import { RECALL_MS } from './limit-memory';

const POLL_MS = 1000;
/** After this long, the disks' future is left unknown. */
const DISK_PAST_MS = 10_000;
/** For all of the hosts' queries together. */
const HOSTS_MS = 10_000;
const COMPARISON_MS = 10_000;
const CAUSE_MS = 20_000;
/** How long past the window slow exporters get to give their samples. */
const GRACE_MS = 15_000;
/** Prometheus has a whole window at once. The two readings of the offsets then lie half a window apart, or this. */
const MOST_OFFSETS_GAP_MS = 5000;

async function fillWindow(collector: EvidenceCollector, { metrics, watch }: ClusterConfig): Promise<void> {
  const { source } = collector;
  const windowMs = watch.windowSeconds * 1000;
  // An exporter's first scrape is slow, so the moment of its reading is vague. It is left out of the window.
  await collector.pollMetrics();
  const fromMs = metrics.exporters ? nowMs() : -Infinity;
  const deadlineMs = nowMs() + (metrics.exporters ? windowMs : 0) + GRACE_MS;
  const needsMore = ({ role, failure, samples }: KafkaNode) => {
    const counted = samples.filter(({ atMs }) => atMs >= fromMs);
    const spanMs = (counted.at(-1)?.atMs ?? 0) - (counted[0]?.atMs ?? 0);
    const { doubt, isNewestHeld } = samples.at(-1)?.findings ?? {};
    const isUnsettled = doubt === 'too-few' || (isNewestHeld && !doubt && metrics.exporters);
    return (
      role === 'broker' &&
      !failure &&
      (isUnsettled || counted.length < LEAST_SAMPLES || spanMs < windowMs - POLL_MS / 2)
    );
  };
  while (!source.failure() && source.nodes(nowMs()).some(needsMore) && nowMs() < deadlineMs) {
    const nextMs = nowMs() + POLL_MS;
    await waitAtMost(POLL_MS, collector.pollMetrics());
    if (source.nodes(nowMs()).some(needsMore)) {
      await sleep(Math.max(0, nextMs - nowMs()));
    }
  }
}

/** The second reading of Kafka comes after the metrics, so that the in-sync sets are as fresh as they can be. */
async function readFirstWindow(collector: EvidenceCollector, cluster: ClusterConfig): Promise<void> {
  const { kafka, source } = collector;
  const firstReading = kafka.refresh(0).then(nowMs);
  await fillWindow(collector, cluster);
  // Kafka's log directories tell which of a machine's file systems matter.
  const hosts = firstReading.then(() => waitAtMost(HOSTS_MS, collector.queryHosts()));
  const [readAtMs] = await Promise.all([firstReading, source.failure() ?? collector.queryTopics(), hosts]);
  if (!('code' in kafka.current())) {
    await sleep(Math.max(0, readAtMs + Math.min(cluster.watch.windowSeconds * 500, MOST_OFFSETS_GAP_MS) - nowMs()));
    await kafka.refresh(0);
  }
}

async function readAgain(collector: EvidenceCollector): Promise<void> {
  const hosts = waitAtMost(HOSTS_MS, collector.queryHosts());
  await Promise.all([collector.pollMetrics(), collector.queryTopics(), collector.kafka.refresh(0), hosts]);
}

/** Without a limit the answer rests on the estimate. With one, history is only a check on it, and is not waited for long. */
async function awaitEstimate(watcher: ClusterWatcher): Promise<void> {
  const startMs = nowMs();
  const estimating = watcher.estimator.estimate();
  await (watcher.latest.judgment.limit ? waitAtMost(COMPARISON_MS, estimating) : estimating);
  if (nowMs() - startMs > POLL_MS) {
    await readAgain(watcher.collector);
  }
}

export interface LookOptions {
  /** False where the answer does not depend on how much the brokers can take, so that their history is not read. */
  estimates?: boolean;
  /** Gives the judgment its explanation: of the present, or of a time on the wall clock. `briefly` gives up after a while. */
  explains?: 'briefly' | 'fully' | { atMs: number };
  /** Is called once the first window has been read, and before any history is. */
  onPresent?(): void;
}

function explanationOf({ explainer }: ClusterWatcher, judgment: Judgment, how: NonNullable<LookOptions['explains']>) {
  if (typeof how === 'object') {
    return explainer.explainAt(judgment, how.atMs);
  }
  if (how === 'briefly' && !judgment.traffic) {
    return null;
  }
  const explaining = explainer.renew(() => judgment, true);
  const late = () => unexplainable(Date.now(), 'The past is slow to read. "kafka-headroom explain" waits for it.');
  return how === 'fully' ? explaining : waitAtMost(CAUSE_MS, explaining, late);
}

/**
 * Judges a cluster by the rules of watching, over a window of its own: once that is full, and then every quarter of it
 * for as long as the caller asks. It writes nothing, and needs no store.
 */
export async function* watchBriefly(
  config: Config,
  settings: ClusterConfig,
  store: (() => Store) | null,
  windowSeconds: number,
  { estimates = true, explains, onPresent }: LookOptions = {},
): AsyncGenerator<Judgment, never> {
  let empty: Store | undefined;
  // Traffic counts over four intervals: all of a short window, and the last minute of a long one, as in watching.
  const intervalSeconds = Math.min(windowSeconds / 4, 15);
  const cluster = { ...settings, watch: { ...settings.watch, windowSeconds, intervalSeconds } };
  const watcher = new ClusterWatcher(config, cluster, store ?? (() => (empty ??= openEmptyStore())), 'alone');
  const { collector } = watcher;
  try {
    await Promise.all([readFirstWindow(collector, cluster), waitAtMost(RECALL_MS, collector.recallLimit())]);
    onPresent?.();
    if (estimates && cluster.metrics.prometheus && !collector.source.failure()) {
      await awaitEstimate(watcher);
    }
    for (;;) {
      const judgment = await watcher.judge();
      const whole = await waitAtMost(DISK_PAST_MS, watcher.readDiskPast(), () => judgment);
      yield explains ? { ...whole, explanation: await explanationOf(watcher, whole, explains) } : whole;
      await sleep(intervalSeconds * 1000);
      await readAgain(collector);
    }
  } finally {
    watcher.close();
    empty?.close();
  }
}

/** Ends the watching once it has given its first judgment. */
export async function firstOf(judgments: ReturnType<typeof watchBriefly>): Promise<Judgment> {
  const { value } = await judgments.next();
  await judgments.return(undefined as never);
  return value;
}
