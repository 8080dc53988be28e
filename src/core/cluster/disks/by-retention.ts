/** A disk's future by what its topics are written and keep. */
import { formatPercent } from '../../base/units';
import { DISK_PAGE_SECONDS } from './due';
import { FURTHEST_SECONDS, HORIZONS, type LogGrowth } from './log-growth';
import { NO_PROSPECT, type Prospect, type Space } from './projection';

/** What a broker that is catching up has yet to copy to this disk. */
export interface Backlog {
  bytes: number;
  /** Null is unknown. */
  seconds: number | null;
}

/** Copying whose pace is unknown is spread over this time, so that it can warn and never pages. */
const UNKNOWN_COPY_SECONDS = 86_400;
/** Topics that take less than this share of a disk's writes are not worth a doubt. */
export const MINOR_SHARE = 0.1;
/** A disk that still gains this share of its size in the last months of the year has not leveled off. */
const LEAST_LATE_GROWTH = 0.001;

function secondsToReach(growth: readonly number[], bytes: number): number {
  const at = growth.findIndex((grown) => grown > bytes);
  if (at <= 0) {
    return at === 0 ? 0 : Infinity;
  }
  const share = (bytes - growth[at - 1]!) / (growth[at]! - growth[at - 1]!);
  return HORIZONS[at - 1]! + share * (HORIZONS[at]! - HORIZONS[at - 1]!);
}

/** With `peakShare` 0 every log is halfway up its sawtooth, which the disk cannot stay under. */
export function growthOf({ mean, peak }: LogGrowth, peakShare: number, backlogs: readonly Backlog[]): number[] {
  return HORIZONS.map((seconds, at) =>
    backlogs.reduce(
      (bytes, backlog) => bytes + backlog.bytes * Math.min(1, seconds / (backlog.seconds || UNKNOWN_COPY_SECONDS)),
      mean[at]! + peakShare * (peak[at]! - mean[at]!),
    ),
  );
}

/** `ageSeconds` is how long ago the space was read. */
export function prospectByRetention(
  logs: LogGrowth,
  backlogs: readonly Backlog[],
  { totalBytes, usedBytes }: Space,
  ageSeconds: number,
): Prospect {
  const freeBytes = Math.max(0, totalBytes - usedBytes);
  const likely = growthOf(logs, logs.peakShare, backlogs);
  const [seconds, latestSeconds] = [
    secondsToReach(likely, freeBytes),
    secondsToReach(growthOf(logs, 0, backlogs), freeBytes),
  ];
  const compacted = logs.compactedBytesPerSecond / logs.bytesPerSecond;
  const doubts =
    compacted > MINOR_SHARE
      ? [
          `Compacted topics take ${formatPercent(compacted)} of its writes, and how many of their keys are new shows only over time.`,
        ]
      : [];
  const keepsGrowing = likely.at(-1)! - likely.at(-2)! > LEAST_LATE_GROWTH * totalBytes && likely.at(-1)! > 0;
  const neededBytes = keepsGrowing ? null : usedBytes + Math.max(0, ...likely);
  const common = { ...NO_PROSPECT, basis: 'retention' as const, doubts, neededBytes };
  const topic = logs.fastest?.topic ?? null;
  if (seconds < Infinity) {
    const isFirm =
      latestSeconds < (seconds - ageSeconds < DISK_PAGE_SECONDS ? DISK_PAGE_SECONDS + ageSeconds : Infinity);
    return {
      ...common,
      outcome: 'fills',
      secondsToFull: Math.max(0, seconds - ageSeconds),
      isFirm,
      growthBytesPerSecond: seconds > 0 ? freeBytes / seconds : null,
      topic,
      doubts: isFirm ? doubts : ['That is if its segments are at their largest together.', ...doubts],
    };
  }
  if (keepsGrowing) {
    return { ...common, outcome: 'grows', growthBytesPerSecond: likely.at(-1)! / FURTHEST_SECONDS, topic };
  }
  return { ...common, outcome: 'levels-off', levelBytes: neededBytes };
}
