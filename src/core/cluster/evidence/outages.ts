import { maxBy, sum } from '../../base/statistics';
import type { ClusterMetadata } from '../metadata';
import type { Span } from '../../metrics/isr-share';
import type { KafkaNode } from '../../metrics/nodes';
import { latestValue, restartedBetween, type Sample } from '../../metrics/sample';
import type { Succession } from './stints';

/** A broker that has gained no ground for this long is no longer excused. */
export const CATCH_UP_MS = 10 * 60_000;

/** A broker that has just returned takes up to this long to find out how far behind it is. */
const SETTLING_MS = 2 * 60_000;

/** Followers that fetch this much more than they did in calm times are copying a backlog. */
const LEAST_SURPLUS = 0.1;
/** Brokers that start within this time of the first are a cluster starting, and not one that comes back. */
const START_TOGETHER_MS = 60_000;

/** A watcher that finds replicas behind at its first look blames no restart that is older than this. */
const LONGEST_CATCH_UP_MS = 24 * 3_600_000;

interface Outage extends Span {
  broker: string;
  phase: 'down' | 'catching-up' | 'over';
  returnedMs: number;
  /** When it last gained ground, or else returned. */
  gainedMs: number;
  /** Each figure of `backlogsOf`, at its lowest. */
  backlogs: Array<number | null>;
  /** Replicas were behind before the broker fell silent, so the silence may be one more symptom of an overload. */
  followedShrink: boolean;
}

interface LastSeen {
  sample: Sample;
  wasShrunk: boolean;
}

export interface Moment {
  nowMs: number;
  intervalMs: number;
  live: readonly KafkaNode[];
  down: readonly string[];
  /** Whether those that are down are why replicas are out of sync. */
  explainsShrink: boolean;
  successions: readonly Succession[];
  /** Whether a live broker has under-replicated partitions. */
  isShrunk: boolean;
  metadata: ClusterMetadata | null;
  /** The whole cluster's bytes to followers ÷ its bytes in, at the turn before. */
  copiesPerByte: number | null;
}

/** How far behind a broker is, by each witness: partitions, its fetchers' messages, and bytes on disk. */
function backlogsOf(broker: string, { live, metadata }: Moment): Array<number | null> {
  const bytes = metadata?.brokers.flatMap(({ bytesBehind }) => bytesBehind ?? []) ?? [];
  return [
    sum(live.map(({ samples }) => latestValue(samples, 'underReplicatedPartitions') ?? 0)),
    latestValue(live.find(({ name }) => name === broker)?.samples ?? [], 'replicaMaxLag'),
    bytes.length > 0 ? sum(bytes) : null,
  ];
}

/** Follows brokers from going down to having caught up. Under-replication in that time is not `replicas-behind`. */
export class Outages {
  private outages: Outage[] = [];
  private readonly lastSeen = new Map<string, LastSeen>();
  /** The names whose successors have been taken note of. */
  private replaced = new Set<string>();
  /** At the last look, no broker's newest sample had an under-replicated partition. */
  private wasCalm = false;
  private calmCopiesPerByte: number | null = null;
  /** Replicas have been behind since its first look, and it knows no cause. */
  private hasMissedTheStart = true;

  update(moment: Moment): void {
    const { nowMs, intervalMs, live, down, explainsShrink, isShrunk } = moment;
    const firstStartSeconds = Math.min(
      ...live.map(({ samples }) => latestValue(samples, 'processStartSeconds') ?? Infinity),
    );
    this.followNewNames(moment);
    live.forEach((node) => this.noteReturn(node, moment, firstStartSeconds * 1000));
    this.hasMissedTheStart &&= live.length === 0 || (isShrunk && this.outages.length === 0);
    if (this.hasMissedTheStart) {
      this.adoptLongCatchUp(moment, firstStartSeconds * 1000);
    }
    for (const broker of down) {
      const last = this.lastSeen.get(broker);
      const outage = this.find(broker, 'down') ?? this.open(broker, last?.sample, intervalMs);
      Object.assign(outage, { toMs: explainsShrink ? nowMs : outage.toMs, followedShrink: last?.wasShrunk ?? false });
    }
    // A rolling restart stops the next broker as soon as the sets are whole, which leaves time for only one calm sample.
    const isWhole = !isShrunk || (this.wasCalm && down.length > 0);
    this.wasCalm =
      live.length > 0 && live.every(({ samples }) => latestValue(samples, 'underReplicatedPartitions') === 0);
    for (const outage of this.outages.filter(({ phase }) => phase === 'catching-up')) {
      this.noteGain(outage, moment);
      // Without any gain the excuse ends, but the broker is catching up until the sets are whole.
      outage.toMs = Math.min(nowMs, outage.gainedMs + CATCH_UP_MS);
      // After a quick restart, the leaders may drop the broker from their sets only once it is back.
      const hasCaughtUp = isWhole && nowMs > outage.returnedMs + 2 * intervalMs;
      if (hasCaughtUp) {
        outage.phase = 'over';
      }
    }
    if (!isShrunk && down.length === 0 && this.outages.length === 0) {
      this.calmCopiesPerByte = moment.copiesPerByte;
    }
  }

  isCatchingUp(broker: string): boolean {
    return this.find(broker, 'catching-up') !== undefined;
  }

  excused(): Span[] {
    return this.outages.map(({ fromMs, toMs }) => ({ fromMs, toMs }));
  }

  forget(beforeMs: number, isKnown: (broker: string) => boolean): void {
    this.outages = this.outages.filter(
      ({ toMs, phase, broker }) => toMs >= beforeMs || (phase === 'catching-up' && isKnown(broker)),
    );
    [...this.lastSeen.keys()].filter((name) => !isKnown(name)).forEach((name) => this.lastSeen.delete(name));
  }

  /**
   * Only a new low is a gain, so a backlog that wanders soon gains nothing. At first, each counts from its highest.
   */
  private noteGain(outage: Outage, moment: Moment): void {
    const { nowMs, copiesPerByte } = moment;
    const isNew = nowMs < outage.returnedMs + SETTLING_MS;
    let hasGained = (copiesPerByte ?? 0) > (this.calmCopiesPerByte || Infinity) * (1 + LEAST_SURPLUS);
    outage.backlogs = backlogsOf(outage.broker, moment).map((backlog, witness) => {
      const low = outage.backlogs[witness] ?? null;
      if (backlog === null || low === null || isNew) {
        return low === null ? backlog : Math.max(low, backlog ?? low);
      }
      hasGained ||= backlog < low;
      return Math.min(backlog, low);
    });
    outage.gainedMs = hasGained ? nowMs : outage.gainedMs;
  }

  /** The broker that started last is catching up if it is behind, and its own lag or the partitions' count is falling. */
  private adoptLongCatchUp({ nowMs, intervalMs, live }: Moment, firstStartMs: number): void {
    const startOf = ({ samples }: KafkaNode) => (latestValue(samples, 'processStartSeconds') ?? 0) * 1000;
    const last = maxBy(live, startOf);
    const fallOf = ({ samples }: KafkaNode, signal: 'replicaMaxLag' | 'underReplicatedPartitions') =>
      (samples[0]?.values[signal] ?? NaN) - (latestValue(samples, signal) ?? NaN);
    if (
      last &&
      startOf(last) > Math.max(firstStartMs + START_TOGETHER_MS, nowMs - LONGEST_CATCH_UP_MS) &&
      latestValue(last.samples, 'replicaMaxLag') !== 0 &&
      (fallOf(last, 'replicaMaxLag') > 0 || sum(live.map((node) => fallOf(node, 'underReplicatedPartitions'))) > 0)
    ) {
      const returned = { phase: 'catching-up', returnedMs: startOf(last), gainedMs: nowMs };
      Object.assign(this.open(last.name, undefined, intervalMs), returned);
    }
  }

  /** A broker that is back under another name is catching up, whether or not its metrics show a start time. */
  private followNewNames({ nowMs, intervalMs, live, down, successions }: Moment): void {
    const comeBack = (outage: Outage, broker: string, returnedMs: number) =>
      Object.assign(outage, { broker, phase: 'catching-up', returnedMs, gainedMs: returnedMs });
    for (const { from, to, atMs } of successions.filter((each) => !this.replaced.has(each.from))) {
      const known = this.find(from, 'down') ?? this.find(from, 'catching-up');
      if (known || atMs > nowMs - CATCH_UP_MS) {
        comeBack(known ?? this.open(from, this.lastSeen.get(from)?.sample, intervalMs), to, atMs);
      }
    }
    this.replaced = new Set(successions.map(({ from }) => from));

    // A broker that was missed only by count or by id is no longer missed once a new name reports.
    const isListed = (broker: string) => down.includes(broker) || live.some(({ name }) => name === broker);
    for (const { name } of live.filter((node) => !this.lastSeen.has(node.name))) {
      const ended = this.outages.findLast(({ phase, broker }) => phase === 'down' && !isListed(broker));
      if (ended && !this.outages.some(({ broker }) => broker === name)) {
        comeBack(ended, name, nowMs);
      }
    }
  }

  private find(broker: string, phase: Outage['phase']): Outage | undefined {
    return this.outages.find((outage) => outage.broker === broker && outage.phase === phase);
  }

  private open(broker: string, last: Sample | undefined, intervalMs: number): Outage {
    // A controlled shutdown leaves the in-sync sets while its exporter still answers.
    const fromMs = last ? last.atMs - 2 * intervalMs : 0;
    const times = { fromMs, toMs: fromMs, returnedMs: NaN, gainedMs: NaN };
    const outage: Outage = { broker, ...times, phase: 'down', backlogs: [], followedShrink: false };
    this.outages.push(outage);
    return outage;
  }

  private noteReturn({ name, samples }: KafkaNode, moment: Moment, firstStartMs: number): void {
    if (samples.at(-1)?.findings?.doubt) {
      return;
    }
    const { nowMs, intervalMs, isShrunk } = moment;
    const comeBack = (last: Sample | undefined, returnedMs: number) =>
      Object.assign(this.find(name, 'down') ?? this.open(name, last, intervalMs), {
        phase: 'catching-up',
        returnedMs,
        gainedMs: returnedMs,
      });

    let previous = this.lastSeen.get(name)?.sample;
    const startMs = (samples[0]?.values.processStartSeconds ?? NaN) * 1000;
    // The runner itself may have started in the middle of a rolling restart.
    if (!previous && startMs > firstStartMs + START_TOGETHER_MS && startMs > nowMs - CATCH_UP_MS) {
      comeBack(undefined, startMs);
    }
    samples.forEach((sample, index) => {
      if (!previous || sample.atMs > previous.atMs) {
        // The one that was the newest at the last look may since have been found to be bad.
        const before = samples[index - 1] ?? previous;
        if (before && restartedBetween(before, sample)) {
          comeBack(before, sample.atMs);
        }
        previous = sample;
      }
    });
    // Back without a restart: it was cut off or paused, unless it only missed scrapes in an overload.
    const silence = this.find(name, 'down');
    if (silence?.followedShrink) {
      this.outages = this.outages.filter((outage) => outage !== silence);
    } else if (silence) {
      comeBack(previous, nowMs);
    }
    if (previous) {
      this.lastSeen.set(name, { sample: previous, wasShrunk: isShrunk });
    }
  }
}
