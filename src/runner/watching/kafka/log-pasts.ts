import { clamp, groupBy } from '../../../core/base/statistics';
import { forEachInSteps, type Steps } from '../../../core/base/steps';
import type { Retention } from '../../../core/capacity/retention';
import { agesToMark } from '../../../core/cluster/disks/inflow';
import type { LogPast, PartitionMetadata } from '../../../core/cluster/metadata';
import type { EndOffsets } from '../../../kafka/requests/end-offsets';
import type { ListedBroker } from '../../../kafka/requests/metadata';
import { offsetsAtTimesRequest } from '../../../kafka/requests/offsets-at-times';
import { nowMs, wallClockOffsetMs } from '../../../system/clock';
import { inSlices } from '../../../system/slices';
import { waitAtMost } from '../../../system/waiting';
import type { Answer, BrokerConnections } from './broker-connections';

/** This many of the largest topics are followed, and as many of the busiest. */
const MOST_TOPICS = 15;
/** A look-up reads from the broker's disk, so a log is asked again only after this share of its retention. */
const REFRESH_SHARE = 0.02;
const LONGEST_REFRESH_MS = 600_000;
/** A poll waits this long. Slower answers count from the next. */
const WAIT_MS = 2000;
const QUIET_SECONDS = 900;

interface Followed {
  partition: number;
  askedAtMs: number;
  /** Oldest first, on the runner's clock. Empty until the answers are in, and where there were none. */
  marks: Array<{ atMs: number; offset: number }>;
  /** It had no message with a recent timestamp. If it takes messages all the same, its timestamps are not the time. */
  seemsQuiet: boolean;
}

interface PastSources {
  connections: BrokerConnections;
  brokers: readonly ListedBroker[];
  partitions: readonly PartitionMetadata[];
  ends: ReadonlyArray<Answer<EndOffsets>>;
  retentionByTopic: ReadonlyMap<string, Retention>;
  tieredTopics: ReadonlySet<string>;
}

/** The busiest partition of each topic that matters. Look-ups in a tiered topic would go to the remote storage. */
function* choose({ partitions, retentionByTopic, tieredTopics }: PastSources): Steps<PartitionMetadata[]> {
  const topics: Array<{ busiest: PartitionMetadata; bytes: number; messages: number }> = [];
  yield* forEachInSteps(partitions, (partition) => {
    const { topic, sizeBytes, messagesPerSecond } = partition;
    if (sizeBytes && retentionByTopic.get(topic)?.isCompacted === false && !tieredTopics.has(topic)) {
      if (topics.at(-1)?.busiest.topic !== topic) {
        topics.push({ busiest: partition, bytes: 0, messages: 0 });
      }
      const last = topics.at(-1)!;
      const lead =
        (messagesPerSecond ?? 0) - (last.busiest.messagesPerSecond ?? 0) || sizeBytes - last.busiest.sizeBytes!;
      last.busiest = lead > 0 ? partition : last.busiest;
      last.bytes += sizeBytes * partition.replicas.length;
      last.messages += messagesPerSecond ?? 0;
    }
  });
  const top = (key: 'bytes' | 'messages') => topics.toSorted((a, b) => b[key] - a[key]).slice(0, MOST_TOPICS);
  return [...new Set([...top('bytes'), ...top('messages')])].map(({ busiest }) => busiest);
}

/** Asks Kafka's time indexes when the messages of the main topics were written. So a command knows their past at once. */
export class LogPasts {
  private followed = new Map<string, Followed>();
  private asking: Promise<unknown> | null = null;

  async read(sources: PastSources): Promise<Map<string, LogPast>> {
    const chosen = await inSlices(choose(sources));
    this.followed = new Map([...this.followed].filter(([topic]) => chosen.some((each) => each.topic === topic)));
    const isDue = ({ topic, partition, messagesPerSecond }: PartitionMetadata) => {
      const known = this.followed.get(topic);
      const periodMs = clamp(
        REFRESH_SHARE * sources.retentionByTopic.get(topic)!.seconds * 1000,
        0,
        LONGEST_REFRESH_MS,
      );
      const hasWoken = known?.seemsQuiet && known.partition === partition && messagesPerSecond;
      return !known || nowMs() - known.askedAtMs > (hasWoken ? periodMs / 10 : periodMs);
    };
    if (!this.asking) {
      const byLeader = [...groupBy(chosen.filter(isDue), ({ leader }) => leader)];
      const asks = byLeader.map(([leader, due]) => this.ask(sources, leader, due));
      this.asking = Promise.allSettled(asks).finally(() => (this.asking = null));
      await waitAtMost(WAIT_MS, this.asking);
    }
    return inSlices(this.withEnds(sources));
  }

  /** One request for each time, since a request may name a partition only once. */
  private async ask({ connections, brokers, retentionByTopic }: PastSources, leader: number, due: PartitionMetadata[]) {
    const broker = brokers.find(({ nodeId }) => nodeId === leader);
    const [askedAtMs, offsetMs] = [nowMs(), wallClockOffsetMs()];
    const logs = due.map(({ topic, partition }) => {
      const fresh: Followed = { partition, askedAtMs, marks: [], seemsQuiet: false };
      // If this fails, what was known stays, and the broker is left alone until the next time.
      this.followed.set(topic, { ...(this.followed.get(topic) ?? fresh), askedAtMs });
      return { topic, fresh, timesMs: [0] };
    });
    for (let round = 0, open = logs; broker && open.length > 0; round++) {
      const asked = open.map(({ topic, fresh, timesMs }) => ({
        topic,
        partition: fresh.partition,
        atMs: timesMs[round]!,
      }));
      const { value: found } = await connections.ask(broker, 'pasts', offsetsAtTimesRequest(asked));
      open = open.filter(({ topic, fresh, timesMs }) => {
        const first = found.get(topic);
        if (first === undefined) {
          return false;
        }
        if (first && round === 0) {
          const ages = agesToMark((askedAtMs + offsetMs - first.atMs) / 1000, retentionByTopic.get(topic)!.seconds);
          timesMs.push(...ages.map((age) => Math.round(askedAtMs + offsetMs - age * 1000)));
        }
        const atMs = (round === 0 ? (first?.atMs ?? Infinity) : timesMs[round]!) - offsetMs;
        // No message that late means that the log had reached its end by then.
        fresh.marks.push({ atMs, offset: first?.offset ?? Infinity });
        fresh.seemsQuiet ||= !first && askedAtMs - atMs > QUIET_SECONDS * 1000 - 1000;
        const isDone = round === timesMs.length - 1;
        if (isDone) {
          this.followed.set(topic, fresh);
        }
        return !isDone;
      });
    }
  }

  /** Each poll's end offset is one more mark. */
  private *withEnds({ ends, partitions }: PastSources): Steps<Map<string, LogPast>> {
    const active = new Set<string>();
    yield* forEachInSteps(partitions, ({ topic, partition, messagesPerSecond }) => {
      if (messagesPerSecond && this.followed.get(topic)?.partition === partition) {
        active.add(topic);
      }
    });
    const pasts = new Map<string, LogPast>();
    for (const { value: topics, receivedAtMs } of ends) {
      for (const { topic, partitions: own } of topics) {
        const log = this.followed.get(topic);
        const end = log && own.find(({ partition }) => partition === log.partition)?.offset;
        if (!log || !end || (log.marks[0]?.atMs ?? Infinity) >= receivedAtMs) {
          continue;
        }
        if (end < log.marks[0]!.offset || (log.marks.at(-1)!.atMs > log.askedAtMs && end < log.marks.at(-1)!.offset)) {
          // The topic was made anew.
          this.followed.delete(topic);
          continue;
        }
        const earlier = log.marks.filter(({ atMs }) => atMs < receivedAtMs);
        log.marks = [
          ...earlier.map(({ atMs, offset }) => ({ atMs, offset: Math.min(offset, end) })),
          { atMs: receivedAtMs, offset: end },
        ];
        if (!(log.seemsQuiet && active.has(topic))) {
          const marks = log.marks.map(({ atMs, offset }) => ({ ageSeconds: (receivedAtMs - atMs) / 1000, offset }));
          pasts.set(topic, { partition: log.partition, marks });
        }
      }
      yield;
    }
    return pasts;
  }
}
