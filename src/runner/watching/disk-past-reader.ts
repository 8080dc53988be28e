import { messageOf, type Problem } from '../../core/base/failure';
import { clamp, groupBy, sum } from '../../core/base/statistics';
import type { Steps } from '../../core/base/steps';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/base/units';
import type { DiskReadings } from '../../core/capacity/disk-trend';
import type { BrokerFacts } from '../../core/capacity/hardware';
import { DISK_PAST_SECONDS, type DiskPasts, usedBytesOf } from '../../core/cluster/evidence/disk-pasts';
import type { BrokerReading } from '../../core/cluster/evidence/reading';
import { nowMs } from '../../system/clock';
import { inSlices } from '../../system/slices';
import type { ClusterConfig } from '../config/schema';
import type { MetricsSource, PastQuestion, TimedRow } from '../metrics/source';

/** Some 350 readings, closer together towards now. The steps are odd, so that they do not keep meeting one phase of a tooth. */
const STRETCHES = [
  { reachMs: 40 * MINUTE_MS, stepMs: 53_000 },
  { reachMs: 4 * HOUR_MS, stepMs: 277_000 },
  { reachMs: 1.5 * DAY_MS, stepMs: 1_627_000 },
  { reachMs: DISK_PAST_SECONDS * 1000, stepMs: 6_733_000 },
];
/** The server adds up a series for each replica, and holds one query's samples in memory. This is half of its default limit. */
const MOST_SAMPLES = 25e6;
/** Over this many replicas, the logs' past is read only where no other source can tell a disk's future. */
const MOST_REPLICAS_UNNEEDED = 20_000;
const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 600_000;

/** Adds one stretch, which lies before all that is there. Readings are newest first until they are learned. */
function* addRows(pasts: Map<string, DiskReadings>, rows: readonly TimedRow[], { factsOf }: PastQuestion): Steps<void> {
  for (const [atMs, ofTime] of [...groupBy(rows, (row) => row.atMs)].sort(([a], [b]) => b - a)) {
    for (const [key, bytes] of [...factsOf(ofTime)].flatMap(([name, facts]) => usedBytesOf(name, facts))) {
      const past = pasts.get(key) ?? pasts.set(key, { seconds: [], bytes: [] }).get(key)!;
      past.seconds.push(atMs / 1000);
      past.bytes.push(bytes);
    }
    yield;
  }
}

/** Reads once how full each disk has been, where the source keeps that. From then on the runner sees for itself. */
export class DiskPastReader {
  /** Why some of it could not be read. */
  problem: Problem | null = null;
  private readonly known = new Set<string>();
  private reading: Promise<boolean> | null = null;
  private notBeforeMs = -Infinity;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(
    private readonly cluster: ClusterConfig,
    private readonly source: MetricsSource,
    private readonly pasts: DiskPasts,
  ) {}

  /** It never throws, and resolves to whether it has learned anything. `ofVolumes` is null where no host is known. */
  read(brokers: readonly BrokerReading[], ofVolumes: () => PastQuestion | null): Promise<boolean> {
    if (!this.source.queryPast || nowMs() < this.notBeforeMs) {
      return Promise.resolve(false);
    }
    return (this.reading ??= this.readUnknown(brokers, ofVolumes).finally(() => (this.reading = null)));
  }

  private async readUnknown(brokers: readonly BrokerReading[], ofVolumes: () => PastQuestion | null) {
    const { cluster, source, known } = this;
    const unknownOf = (factsOf: (broker: BrokerReading) => readonly BrokerFacts[]) =>
      brokers
        .flatMap((broker) => usedBytesOf(broker.name, factsOf(broker)))
        .flatMap(([key]) => (known.has(key) ? [] : key));
    const replicas = sum(brokers.map(({ summary }) => summary?.read('replicaCount') ?? 0));
    const hasVolumes = ({ facts = [] }: BrokerReading) => facts.some(({ volumes }) => volumes?.length);
    const wantsLogs = cluster.bootstrap ? replicas <= MOST_REPLICAS_UNNEEDED : cluster.hardware.diskBytes !== undefined;
    const volumes = unknownOf(({ facts = [] }) => facts);
    const logs = unknownOf((broker) =>
      wantsLogs && !hasVolumes(broker) ? [{ logBytes: broker.summary?.read('logBytes') ?? undefined }] : [],
    );
    if (volumes.length + logs.length === 0) {
      return false;
    }
    try {
      await this.readBack(volumes, ofVolumes(), Infinity);
      await this.readBack(
        logs,
        source.logSizesQuestion?.() ?? null,
        Math.floor(clamp(MOST_SAMPLES / replicas, 4, 1000)),
      );
      this.problem = null;
    } catch (error) {
      const message = `Not all of the disks' past could be read, so a cycle may be taken for growth. ${messageOf(error)}`;
      this.problem = { code: 'disk-past-unread', message };
    }
    // Brokers that come one after another are asked about together, and a server that fails is left alone.
    this.notBeforeMs = nowMs() + this.pauseMs;
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
    return true;
  }

  /** From now backward, so that a failure leaves the part that matters most. */
  private async readBack(keys: readonly string[], question: PastQuestion | null, mostSteps: number): Promise<void> {
    if (!question || keys.length === 0) {
      return;
    }
    const [startMs, pasts] = [nowMs(), new Map<string, DiskReadings>()];
    let toMs = startMs - STRETCHES[0]!.stepMs / 2;
    try {
      for (const { reachMs, stepMs } of STRETCHES) {
        while (toMs >= startMs - reachMs) {
          const fromMs = toMs - stepMs * Math.min(mostSteps - 1, Math.floor((toMs - startMs + reachMs) / stepMs));
          const answers = question.queries.map((query) => this.source.queryPast!(query, { fromMs, toMs, stepMs }));
          await inSlices(addRows(pasts, (await Promise.all(answers)).flat(), question));
          toMs = fromMs - stepMs;
        }
      }
      keys.forEach((key) => this.known.add(key));
    } finally {
      for (const key of keys) {
        const { seconds = [], bytes = [] } = pasts.get(key) ?? {};
        this.pasts.learn(key, { seconds: seconds.reverse(), bytes: bytes.reverse() });
      }
    }
  }
}
