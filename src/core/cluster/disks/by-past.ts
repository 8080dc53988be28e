/** A disk's future by how full it has been. */
import { maxBy, minBy } from '../../base/statistics';
import { formatBytesPerSecond, formatSeconds } from '../../base/units';
import type { DiskTrend, Pace } from '../../capacity/disk-trend';
import { DISK_PAGE_SECONDS, DISK_WARNING_SECONDS } from './due';
import { FURTHEST_SECONDS } from './log-growth';
import { NO_PROSPECT, type Prospect, type Space } from './projection';

/** Growth is carried forward this many times as far as it has been seen: a week needs three and a half hours. */
const REACH = 48;
/** And this many times for a page: six hours need half an hour. */
const FIRM_REACH = 12;
/** Three of Kafka's retention checks. A shorter rise may be one tooth. */
const LEAST_SECONDS = 900;
/** Until two checks have passed, a rise warns only if the disk would not last for two more. */
const TWO_CHECKS_SECONDS = 600;
const DAY_SECONDS = 86_400;

export function prospectByPast(trend: DiskTrend | undefined, { totalBytes, usedBytes }: Space): Prospect {
  const unknown = (doubt: string): Prospect => ({ ...NO_PROSPECT, basis: 'past', doubts: [doubt] });
  if (!trend) {
    return unknown('Too little of its past is known to tell growth from the sawtooth of deletions.');
  }
  const { pastSeconds, paces, steepestBytesPerSecond } = trend;
  const freeBytes = Math.max(0, totalBytes - usedBytes);
  const course = (pace: Pace) => {
    // The top of its swings gets there first, though no sooner than the disk has ever risen.
    const [byPeak, byRise] = [(freeBytes - pace.toPeakBytes) / pace.bytesPerSecond, freeBytes / steepestBytesPerSecond];
    const secondsToFull = Math.max(byPeak, Math.min(byRise, freeBytes / pace.bytesPerSecond));
    const isFirm = pace.seconds >= LEAST_SECONDS && secondsToFull <= FIRM_REACH * pace.seconds;
    return { ...pace, secondsToFull, isFirm };
  };
  const rising = paces.filter(({ bytesPerSecond }) => bytesPerSecond > 0).map(course);
  const believed = rising.filter(
    ({ secondsToFull, seconds }) =>
      seconds > 2 * DAY_SECONDS ||
      secondsToFull <= Math.min(REACH * seconds, seconds < TWO_CHECKS_SECONDS ? TWO_CHECKS_SECONDS : Infinity),
  );
  const paging = believed.filter(({ isFirm, secondsToFull }) => isFirm && secondsToFull < DISK_PAGE_SECONDS);
  const soonest = minBy(paging.length > 0 ? paging : believed, ({ secondsToFull }) => secondsToFull);
  const short = `Only ${formatSeconds(pastSeconds)} of its past is known`;
  const doubts = pastSeconds < DAY_SECONDS ? [`${short}, which shows no daily cycle.`] : [];
  if (soonest) {
    const { secondsToFull, isFirm, bytesPerSecond: growthBytesPerSecond } = soonest;
    const future =
      secondsToFull > FURTHEST_SECONDS
        ? { outcome: 'grows' as const }
        : { outcome: 'fills' as const, secondsToFull, isFirm };
    return { ...NO_PROSPECT, ...future, basis: 'past', growthBytesPerSecond, doubts };
  }
  // A rise that would take over a week to matter can wait until it has lasted.
  const recent = maxBy(rising, ({ seconds }) => seconds);
  if (recent && (recent.seconds > pastSeconds / 2 || recent.secondsToFull < DISK_WARNING_SECONDS)) {
    const growth = `It has grown by ${formatBytesPerSecond(recent.bytesPerSecond)} for ${formatSeconds(recent.seconds)}`;
    return unknown(
      `${growth}, which is too short to tell from a cycle. At that pace it would be full in ${formatSeconds(recent.secondsToFull)}.`,
    );
  }
  if (pastSeconds < LEAST_SECONDS) {
    return unknown(`${short}, which is too little to tell growth from the sawtooth of deletions.`);
  }
  const level = paces.findLast(({ bytesPerSecond }) => bytesPerSecond <= 0) ?? paces[0]!;
  const levelBytes = Math.min(totalBytes, usedBytes + level.toPeakBytes);
  return { ...NO_PROSPECT, outcome: 'levels-off', basis: 'past', levelBytes, doubts };
}
