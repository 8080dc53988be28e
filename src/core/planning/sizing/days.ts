/** Which of a cluster's daily peaks a plan goes by. */
import type { Problem } from '../../base/failure';
import { counted } from '../../base/words';
import { type DailyPeak, isWhole, type Peaks } from '../peaks/peak';
import { parseDayRanges, type SizingOrder } from './order';

/** A shorter history can miss the week's busiest day. */
const LEAST_WHOLE_DAYS = 7;

export interface PlannedDays {
  /** Those with traffic, oldest first. */
  days: DailyPeak[];
  /** How many days on record the order leaves out. */
  excludedCount: number;
  /** Whether the order says that the highest traffic, and so the present, need not count. */
  skipsPresent: boolean;
  isShort: boolean;
  /** Whether these days give no more than a lower bound. */
  isIncomplete: boolean;
  /** Why the real peak may be higher. */
  doubts: Problem[];
  /** Set where Prometheus holds fewer days than were asked for. */
  retentionNote: string | null;
  /** For when no day has traffic. */
  lack: Problem;
}

export function daysToPlanBy(order: SizingOrder, peaks: Peaks, today: number): PlannedDays {
  const ranges = parseDayRanges(order.excludedDays ?? '');
  const isRecent = (day: number) => day >= today - order.days;
  const counts = (day: number) => isRecent(day) && !ranges.some(([first, last]) => day >= first && day <= last);
  const kept = peaks.days.filter(({ day }) => counts(day));
  const excludedCount = peaks.days.filter(({ day }) => isRecent(day)).length - kept.length;
  const days = kept.filter(({ traffic }) => traffic.bytesPerSecond > 0 && traffic.messagesPerSecond > 0);
  const wholeDays = kept.filter(isWhole).length;

  const besides = excludedCount > 0 ? ', besides what is left out' : '';
  const unrecorded = `No traffic is on record for the last ${counted(order.days, 'day')}${besides}.${besides ? '' : ' Prometheus keeps it, or else "serve".'}`;
  const short = `The history has ${counted(wholeDays, 'whole day')}${besides}, and it takes ${LEAST_WHOLE_DAYS} to know the week's peak.`;
  const isShort = wholeDays < LEAST_WHOLE_DAYS;
  const gaps = [isShort && (days.length > 0 ? short : unrecorded), peaks.note];
  return {
    days,
    excludedCount,
    skipsPresent: !counts(today) || (order.percentile ?? 100) < 100,
    isShort,
    isIncomplete: wholeDays < Math.min(order.days, LEAST_WHOLE_DAYS) || (peaks.unreadDays ?? []).some(counts),
    doubts: gaps.flatMap((message): Problem[] => (message ? [{ code: 'short-history', message }] : [])),
    retentionNote: peaks.retention && peaks.retention.days < order.days ? peaks.retention.note : null,
    lack: { code: 'no-peaks', message: `${unrecorded} ${peaks.note ?? ''}`.trim() },
  };
}

/**
 * The day at a percentile, by nearest rank: at least that share of the days is no higher. A day that was watched in part
 * may have missed its peak, so it can raise the result and never lower it.
 */
export function dayAtPercentile<Day extends { isWhole: boolean }>(
  days: readonly Day[],
  valueOf: (day: Day) => number,
  percentile = 100,
): Day {
  const pick = (among: readonly Day[]) =>
    among.toSorted((a, b) => valueOf(a) - valueOf(b))[Math.ceil((among.length * percentile) / 100 - 1e-9) - 1]!;
  const whole = days.filter((day) => day.isWhole);
  if (whole.length === 0) {
    return days.reduce((highest, day) => (valueOf(day) > valueOf(highest) ? day : highest));
  }
  const level = valueOf(pick(whole));
  return pick(days.filter((day) => day.isWhole || valueOf(day) > level));
}
