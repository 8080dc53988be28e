import type { Limit, Traffic } from '../../capacity/limit';
import { type Load, loadOf } from '../../capacity/load';
import { type ResourceName } from '../../capacity/resources';
import { utilizationOf } from '../../capacity/utilization';
import { sumIfKnown } from '../../base/statistics';
import { DAY_MS, HOUR_MS } from '../../base/units';
import type { Judgment } from '../../cluster/judge';
import { lastingRatios } from '../../cluster/conditions/figures';
import { isRunning } from '../../cluster/evidence/reading';

/** How far back peaks are read. */
export const PEAK_DAYS = 91;
/** A day that was watched for fewer of its hours may have had its peak unseen. */
const WHOLE_DAY_HOURS = 20;

/**
 * The highest traffic that lasted on one day. It is traffic and not utilization, so that a new limit or further brokers apply to all
 * of the past and do not look like a change in demand.
 */
export interface DailyPeak {
  /** Days since 1970, in UTC. */
  day: number;
  /** For the whole cluster. */
  traffic: Traffic;
  /** The highest sum over the brokers of each measure, each at its own time of day. Absent where only traffic was kept. */
  load?: Load;
  /** The highest ratio of each resource on any broker, by today's capacity if read from history, and else by that day's. One that is absent was unseen. */
  ratios?: Partial<Record<ResourceName, number>>;
  /** The mean of the whole cluster's bytes in, which is what fills its disks. Only the brokers' history tells it. */
  meanBytesPerSecond?: number;
  /** At the day's latest reading, with those that were down. */
  brokerCount: number;
  /** Bit h is set if the cluster was watched in hour h. */
  hourBits: number;
  /** It was stored when a single reading could be a peak, and nothing has shown since whether it lasted. */
  isMomentary?: boolean;
}

export interface Peaks {
  /** Oldest first. A day without data is left out. */
  days: DailyPeak[];
  /** For people: why a configured Prometheus added nothing. */
  note: string | null;
  /** Past days that only Prometheus could tell of, and for which it gave a partial answer or none. */
  unreadDays?: number[];
  /** Where Prometheus holds fewer days than peaks are read for: how many, and a note for whoever asks for more. */
  retention?: { days: number; note: string };
}

export const dayOf = (atMs: number) => Math.floor(atMs / DAY_MS);
export const hourBitOf = (atMs: number) => 1 << Math.floor((atMs % DAY_MS) / HOUR_MS);
/** "2026-01-31". */
export const dateOf = (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10);

const hoursSeen = ({ hourBits }: DailyPeak) => hourBits.toString(2).replaceAll('0', '').length;
export const isWhole = (peak: DailyPeak) => hoursSeen(peak) >= WHOLE_DAY_HOURS;

/** What stands for the rates that a stored peak lacks, such as one that is newer than the peak. */
export const UNSEEN_RATES: Omit<Traffic, 'messagesPerSecond' | 'bytesPerSecond'> = {
  bytesOutPerSecond: null,
  batchesPerSecond: null,
};

export function scaleTraffic(traffic: Traffic, factor: number): Traffic {
  const scaled = (rate: number | null) => (rate === null ? null : rate * factor);
  return {
    messagesPerSecond: traffic.messagesPerSecond * factor,
    bytesPerSecond: traffic.bytesPerSecond * factor,
    bytesOutPerSecond: scaled(traffic.bytesOutPerSecond),
    batchesPerSecond: scaled(traffic.batchesPerSecond),
  };
}

/** How many brokers a whole cluster's traffic would fill to the limit. */
export function demandOf(limit: Limit, traffic: Traffic): number {
  return utilizationOf(limit, traffic).binding.value;
}

/**
 * The present as a reading, which is a peak only once it has lasted. Null while a running broker's traffic is unknown,
 * since the total would be too low.
 */
export function peakOf(judgment: Judgment): DailyPeak | null {
  const { traffic, brokers, atMs } = judgment;
  const loads = brokers.filter(isRunning).map(({ load }) => load);
  const reporting = brokers.filter((broker) => broker.traffic).length;
  return traffic && reporting === loads.length
    ? {
        day: dayOf(atMs),
        traffic: scaleTraffic(traffic, reporting),
        load: loadOf((measure) => sumIfKnown(loads.map((load) => load[measure] ?? null))),
        ratios: lastingRatios(judgment),
        brokerCount: brokers.length,
        hourBits: hourBitOf(atMs),
      }
    : null;
}

/** Each figure's higher value. It is `earlier` itself where nothing has risen, which spares the store a write. */
function highestOf<Figures extends Partial<Record<string, number>>>(earlier?: Figures, later?: Figures) {
  const risen = Object.entries(later ?? {}).filter(([name, value]) => (value ?? -1) > (earlier?.[name] ?? -1));
  return risen.length > 0 ? ({ ...earlier, ...Object.fromEntries(risen) } as Figures) : earlier;
}

/** Two readings of one day as one. The busier is the one that needs more of the limit, or without one has more bytes. */
export function joinPeaks(earlier: DailyPeak, later: DailyPeak, limit: Limit | null): DailyPeak {
  const load = ({ traffic }: DailyPeak) => (limit ? demandOf(limit, traffic) : traffic.bytesPerSecond);
  const { traffic, isMomentary } = load(later) > load(earlier) ? later : earlier;
  const highest = { load: highestOf(earlier.load, later.load), ratios: highestOf(earlier.ratios, later.ratios) };
  const meanBytesPerSecond = later.meanBytesPerSecond ?? earlier.meanBytesPerSecond;
  return {
    ...later,
    traffic,
    ...highest,
    meanBytesPerSecond,
    isMomentary,
    hourBits: earlier.hourBits | later.hourBits,
  };
}

/** One peak for each day, oldest first. Of one day's readings, the later must come later. */
export function byDay(readings: Iterable<DailyPeak>, limit: Limit | null): DailyPeak[] {
  const days = new Map<number, DailyPeak>();
  for (const reading of readings) {
    const earlier = days.get(reading.day);
    days.set(reading.day, earlier ? joinPeaks(earlier, reading, limit) : reading);
  }
  return [...days.values()].sort((a, b) => a.day - b.day);
}

const covers = (a: Traffic, b: Traffic) =>
  (Object.keys(b) as Array<keyof Traffic>).every((rate) => (a[rate] ?? 0) >= (b[rate] ?? 0));

/** The few of a day's readings that are its peak by some limit: no other is as high in every rate. */
export function contendersOf(readings: readonly DailyPeak[]): DailyPeak[] {
  let kept: Traffic[] = [];
  for (const { traffic } of readings) {
    if (!kept.some((other) => covers(other, traffic))) {
      kept = [...kept.filter((other) => !covers(traffic, other)), traffic];
    }
  }
  return byDay(readings, null).flatMap((day) => kept.map((traffic) => ({ ...day, traffic })));
}
