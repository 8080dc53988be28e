/**
 * A peak must have lasted. One bad sample spoils the rates for as long as they reach back, which is a minute or two, and
 * the highest reading of a day would be that one. So each rate goes through a running median before it can be a peak.
 */
import { MINUTE_MS } from '../../base/units';
import type { Traffic } from '../../capacity/limit';
import { trafficSeconds, type WatchSettings } from '../../cluster/evidence/settings';
import type { Judgment } from '../../cluster/judge';
import { type DailyPeak, peakOf } from './peak';

/** Three times as long as rates reach back, which is three minutes by default. */
export const lastingMsOf = (watch: WatchSettings['watch']) => 3 * trafficSeconds(watch) * 1000;

/** How many readings it takes to span that time. */
export const readingsIn = (lastingMs: number, everyMs: number) => Math.ceil(lastingMs / everyMs) + 1;

/** For readings by the minute. A spike of two minutes can touch three of them, however it was watched. */
export const minuteReadingsIn = (lastingMs = 0) => readingsIn(Math.max(lastingMs, 3 * MINUTE_MS), MINUTE_MS);

/** The highest level that `held` of these readings reached. Null if fewer are known. */
export function levelHeld(values: ReadonlyArray<number | null>, held: number): number | null {
  return values.filter((value) => value !== null).sort((a, b) => b - a)[held - 1] ?? null;
}

/** The same for each figure by itself. One that is known too seldom is left out. */
function levelsHeld<Figures extends Partial<Record<string, number>>>(readings: readonly Figures[], held: number) {
  const levels = [...new Set(readings.flatMap(Object.keys))].flatMap((name) => {
    const level = levelHeld(
      readings.map((figures) => figures[name] ?? null),
      held,
    );
    return level === null ? [] : [[name, level]];
  });
  return levels.length > 0 ? (Object.fromEntries(levels) as Figures) : undefined;
}

/** Readings this many times further apart than they must last say nothing about each other. */
const UNRELATED = 3;

/** Turns one cluster's readings, in their order, into those that lasted. */
export class LastingPeaks {
  private recent: Array<{ atMs: number; reading: DailyPeak }> = [];

  /** Give it each turn's judgment once. Null while the traffic is unknown, or has not been known for long enough. */
  follow(judgment: Judgment): DailyPeak | null {
    const { atMs, settings, staleAfterMs } = judgment;
    const reading = peakOf(judgment);
    const everyMs = settings.watch.intervalSeconds * 1000;
    // Where samples come more seldom than turns, a bad one stays for as long as any sample is believed.
    const lastingMs = Math.max(lastingMsOf(settings.watch), staleAfterMs);
    return reading && this.add(atMs, reading, readingsIn(lastingMs, everyMs), everyMs);
  }

  /**
   * Gives what `held` of the latest 2 × `held` − 1 readings reached: a shorter spike does not raise it, and a short dip
   * does not hide a real peak. Each rate is taken alone, because a bad sample may spoil only one.
   */
  add(atMs: number, reading: DailyPeak, held: number, everyMs: number): DailyPeak | null {
    const isRelated = atMs - (this.recent.at(-1)?.atMs ?? atMs) <= UNRELATED * held * everyMs;
    this.recent = [...(isRelated ? this.recent : []), { atMs, reading }].slice(1 - 2 * held);
    const levelOf = (rate: keyof Traffic) =>
      levelHeld(
        this.recent.map(({ reading: { traffic } }) => traffic[rate]),
        held,
      );
    const [messagesPerSecond, bytesPerSecond] = [levelOf('messagesPerSecond'), levelOf('bytesPerSecond')];
    // A median speaks for the middle of its readings, so a peak before midnight is not the next day's too.
    const middle = this.recent.at(-held)?.reading;
    if (!middle || messagesPerSecond === null || bytesPerSecond === null) {
      return null;
    }
    const others = { bytesOutPerSecond: levelOf('bytesOutPerSecond'), batchesPerSecond: levelOf('batchesPerSecond') };
    const readings = this.recent.map((each) => each.reading);
    return {
      ...middle,
      brokerCount: reading.brokerCount,
      traffic: { messagesPerSecond, bytesPerSecond, ...others },
      load: levelsHeld(
        readings.flatMap(({ load }) => load ?? []),
        held,
      ),
      ratios: levelsHeld(
        readings.flatMap(({ ratios }) => ratios ?? []),
        held,
      ),
    };
  }
}
