/** How the logs on each disk grow from now on, under their topics' retention. */
import { median } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { type Retention, toothSecondsOf } from '../../capacity/retention';
import type { BrokerMetadata, ClusterMetadata, PartitionMetadata } from '../metadata';
import { type Inflow, inflowOf, steadyInflow } from './inflow';

const DAY = 86_400;
export const FURTHEST_SECONDS = 364 * DAY;

/** The times from now at which sizes are worked out. The late ones are whole weeks, so that no cycle shows between them. */
export const HORIZONS = [0];
for (let seconds = 5; seconds < 13 * DAY; seconds *= 1.3) {
  HORIZONS.push(seconds);
}
HORIZONS.push(...[14, 28, 56, 112, 224].map((days) => days * DAY), FURTHEST_SECONDS);

/** With fewer topics of known past, their cycle says nothing of the others'. */
const LEAST_TOPICS_ALIKE = 5;
const REPLICAS_A_STEP = 256;

const SUMS = ['logBytes', 'bytesPerSecond', 'compactedBytesPerSecond', 'unreadBytesPerSecond', 'toothBytes'] as const;

/** The sums over the replicas in one log directory, or on one disk. */
export class LogGrowth {
  /** Bytes more than now, at each of the horizons: halfway up every log's sawtooth, and at the top of each. */
  readonly mean = new Float64Array(HORIZONS.length);
  readonly peak = new Float64Array(HORIZONS.length);
  logBytes = 0;
  bytesPerSecond = 0;
  /** The part of that which goes to compacted topics, and to those whose settings cannot be read. */
  compactedBytesPerSecond = 0;
  unreadBytesPerSecond = 0;
  /** Whether some replica's size or rate is unknown. */
  hasGaps = false;
  /** The topic whose logs grow most within a week. */
  fastest: { topic: string; bytes: number } | null = null;
  toothBytes = 0;
  toothSquares = 0;

  /** Directories on one volume hold partitions of the same topics, so their teeth may be in step. */
  static of(parts: readonly LogGrowth[]): LogGrowth {
    const whole = new LogGrowth();
    for (const part of parts) {
      HORIZONS.forEach((_, at) => {
        whole.mean[at]! += part.mean[at]!;
        whole.peak[at]! += part.peak[at]!;
      });
      SUMS.forEach((key) => (whole[key] += part[key]));
      whole.hasGaps ||= part.hasGaps;
      whole.fastest = (part.fastest?.bytes ?? 0) > (whole.fastest?.bytes ?? 0) ? part.fastest : whole.fastest;
      whole.toothSquares = (Math.sqrt(whole.toothSquares) + Math.sqrt(part.toothSquares)) ** 2;
    }
    return whole;
  }

  /**
   * How much of the way from `mean` to `peak` the disk gets. Teeth that are out of step do not peak together: their sum
   * stays within three standard deviations, and one that is t high has a variance of t² ÷ 12.
   */
  get peakShare(): number {
    return Math.min(1, (3 * Math.sqrt(this.toothSquares / 12)) / (this.toothBytes / 2) || 0);
  }
}

/** A replica's size at each horizon is `kept` × its size + what it takes, which is `ofSize` × size + `ofRate` × rate. */
interface Course {
  kept: Float64Array;
  ofSize: Float64Array;
  ofRate: Float64Array;
}

/** Under the retention by time alone, where a message stays for `lifeSeconds`. */
function courseOf(inflow: Inflow, lifeSeconds: number, usualLifeSeconds: number): Course {
  const column = () => new Float64Array(HORIZONS.length);
  const course = { kept: column(), ofSize: column(), ofRate: column() };
  // What has outstayed its life is not counted on to go at once: Kafka may be unable to delete it.
  const oldLifeSeconds = Math.max(lifeSeconds, inflow.logSeconds ?? 0);
  HORIZONS.forEach((seconds, at) => {
    const { ofSize, ofRate } = inflow.between(Math.max(0, seconds - lifeSeconds), seconds);
    course.kept[at] = inflow.shareWithin?.(oldLifeSeconds - seconds) ?? Math.max(0, 1 - seconds / usualLifeSeconds);
    course.ofSize[at] = ofSize;
    course.ofRate[at] = ofRate;
  });
  return course;
}

const AT_A_WEEK = HORIZONS.findIndex((seconds) => seconds >= 7 * DAY);

/** The partitions of one topic. */
class TopicGrowth {
  readonly mean = new Float64Array(HORIZONS.length);
  readonly peak = new Float64Array(HORIZONS.length);
  private readonly courses: [Course, Course];
  /** The deleted files of an older log are on the disk already, and stay as many. */
  private readonly delaySeconds: number;

  constructor(
    private readonly retention: Retention,
    private readonly inflow: Inflow,
    /** Of its mean partition. */
    { sizeBytes, bytesPerSecond }: { sizeBytes: number; bytesPerSecond: number },
  ) {
    this.delaySeconds = inflow.isYoung ? retention.deleteDelaySeconds : 0;
    // A quiet hour does not make the segments of a busy day last longer.
    const usualRate = Math.max(bytesPerSecond, sizeBytes / (inflow.logSeconds ?? retention.seconds) || 0);
    const toothSeconds = toothSecondsOf(retention, usualRate);
    const longest = retention.seconds + toothSeconds + this.delaySeconds;
    // A young log is sure to climb the whole of its first tooth.
    const usual = inflow.isYoung ? longest : longest - toothSeconds / 2;
    this.courses = [courseOf(inflow, usual, usual), courseOf(inflow, longest, usual)];
  }

  /** Partitions that began together, or roll by age, have their teeth in step. */
  isInStep(bytesPerSecond: number): boolean {
    return this.inflow.isYoung || bytesPerSecond * this.retention.rollSeconds < this.retention.segmentBytes;
  }

  /** Fills `mean` and `peak` with one partition's growth, and gives the height of its teeth. */
  follow(size: number, rate: number): number {
    const { retention, inflow } = this;
    const tooth = rate > 0 ? rate * toothSecondsOf(retention, rate) : 0;
    const highest = retention.bytes + tooth + rate * this.delaySeconds;
    this.fill(this.mean, this.courses[0], size, rate, inflow.isYoung ? highest : highest - tooth / 2);
    this.fill(this.peak, this.courses[1], size, rate, highest);
    if (retention.isCompacted) {
      // Whether keys are new is not known. Only the segment that is being written is sure to be left alone.
      this.peak.forEach((bytes, at) => (this.peak[at] = Math.min(Math.max(0, bytes), tooth)));
      this.mean.fill(0);
    }
    return tooth;
  }

  private fill(growth: Float64Array, { kept, ofSize, ofRate }: Course, size: number, rate: number, most: number) {
    for (let at = 0; at < growth.length; at++) {
      const byTime = kept[at]! * size + Math.max(0, ofSize[at]! * size + ofRate[at]! * rate);
      // A log over its bound in bytes loses a segment only as new messages push that out.
      growth[at] = Math.min(byTime, Math.max(most, size - rate * HORIZONS[at]!)) - size;
    }
  }
}

function inflowsOf({ pastByTopic }: ClusterMetadata, all: readonly PartitionMetadata[], starts: Map<string, number>) {
  const known = new Map<string, Inflow>();
  const factors: number[] = [];
  for (const [topic, past] of pastByTopic ?? []) {
    const partition = all[(starts.get(topic) ?? NaN) + past.partition];
    const rate = partition?.topic === topic ? partition.messagesPerSecond : null;
    const inflow = rate === null ? null : inflowOf(past, rate);
    if (inflow) {
      known.set(topic, inflow);
      const { ofSize, ofRate } = inflow.between(DAY, 2 * DAY);
      const held = past.marks.at(-1)!.offset - past.marks[0]!.offset;
      factors.push(...(rate ? [Math.max(0, (ofSize * held) / rate + ofRate) / DAY] : []));
    }
  }
  // The other topics are taken to be as far from their daily mean as the typical one of these.
  const others = steadyInflow(factors.length >= LEAST_TOPICS_ALIKE ? median(factors) : 1);
  return (topic: string) => known.get(topic) ?? others;
}

/** By broker id, and then by log directory. The only directory of a broker has an empty path. */
export type LogGrowths = ReadonlyMap<number, ReadonlyMap<string, LogGrowth>>;

/** A replica that is in no directory yet goes where Kafka would put it: into the one with the fewest. */
function directoriesOf({ replicasByPath }: BrokerMetadata) {
  const paths = [...(replicasByPath ?? [['', []]])].sort(([, a], [, b]) => a.length - b.length);
  const byPath = new Map(paths.map(([path]) => [path, new LogGrowth()]));
  const byPartition = new Map(
    paths.flatMap(([path, indexes]) => indexes.map((at) => [at, byPath.get(path)!] as const)),
  );
  return { byPath, byPartition, emptiest: byPath.get(paths[0]![0])! };
}

/** `rates` are the bytes a second into each partition. Every replica counts at its leader's size. */
export function* growLogs(metadata: ClusterMetadata, rates: Float64Array): Steps<LogGrowths> {
  const all = metadata.partitions;
  const directories = new Map<number, ReturnType<typeof directoriesOf>>();
  for (const broker of metadata.brokers) {
    directories.set(broker.id, directoriesOf(broker));
    yield;
  }
  const starts = new Map<string, number>();
  yield* forEachInSteps(all, ({ topic }, index) => topic === all[index - 1]?.topic || starts.set(topic, index));
  const inflowOfTopic = inflowsOf(metadata, all, starts);
  const ends = [...starts.values(), all.length].slice(1);
  let replicas = 0;
  for (const [place, [topic, from]] of [...starts].entries()) {
    const [to, retention, inflow] = [ends[place]!, metadata.retentionByTopic?.get(topic), inflowOfTopic(topic)];
    const typical = { sizeBytes: 0, bytesPerSecond: 0 };
    for (let index = from; index < to; index++) {
      typical.sizeBytes += (all[index]!.sizeBytes ?? 0) / (to - from);
      typical.bytesPerSecond += (rates[index] || 0) / (to - from);
    }
    const isEmpty = typical.bytesPerSecond === 0 && typical.sizeBytes === 0;
    const growth = retention && !isEmpty ? new TopicGrowth(retention, inflow, typical) : null;
    const onDisks = new Map<LogGrowth, { inStepBytes: number; weekBytes: number }>();
    for (let index = from; index < to; index++) {
      const { sizeBytes, leader, replicas: ids, reassignment } = all[index]!;
      const isKnown = sizeBytes !== null && rates[index]! >= 0;
      const [size, rate] = isKnown ? [sizeBytes, rates[index]!] : [0, 0];
      const tooth = growth?.follow(size, rate) ?? 0;
      for (const id of ids) {
        const host = reassignment?.removing.includes(id) ? undefined : directories.get(id);
        const disk = host?.byPartition.get(index) ?? host?.emptiest;
        if (!disk) {
          continue;
        }
        disk.hasGaps ||= !isKnown && leader >= 0;
        disk.logBytes += size;
        disk.bytesPerSecond += rate;
        disk.compactedBytesPerSecond += retention?.isCompacted ? rate : 0;
        disk.unreadBytesPerSecond += retention ? 0 : rate;
        if (growth) {
          for (let at = 0; at < HORIZONS.length; at++) {
            disk.mean[at]! += growth.mean[at]!;
            disk.peak[at]! += growth.peak[at]!;
          }
          const own = onDisks.get(disk) ?? onDisks.set(disk, { inStepBytes: 0, weekBytes: 0 }).get(disk)!;
          own.weekBytes += growth.peak[AT_A_WEEK]!;
          own.inStepBytes += growth.isInStep(rate) ? tooth : 0;
          disk.toothBytes += tooth;
          disk.toothSquares += growth.isInStep(rate) ? 0 : tooth ** 2;
        }
        if (++replicas % REPLICAS_A_STEP === 0) {
          yield;
        }
      }
    }
    for (const [disk, { inStepBytes, weekBytes }] of onDisks) {
      disk.toothSquares += inStepBytes ** 2;
      disk.fastest = weekBytes > (disk.fastest?.bytes ?? 0) ? { topic, bytes: weekBytes } : disk.fastest;
    }
  }
  return new Map([...directories].map(([id, { byPath }]) => [id, byPath]));
}
