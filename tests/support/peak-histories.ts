/** Histories of daily peaks, and forecasts from them. */
import { whyNoLimit } from '../../src/core/cluster/missing-limit';
import { finish } from '../../src/core/base/steps';
import { thresholdsSchema } from '../../src/core/capacity/congestion';
import { forecastFrom, type Present } from '../../src/core/planning/forecast/forecast';
import type { Limit } from '../../src/core/capacity/limit';
import { type DailyPeak, dayOf } from '../../src/core/planning/peaks/peak';
import { DAY_MS } from '../../src/core/base/units';

export const TODAY = dayOf(Date.parse('2026-06-01'));
export const LINE = 0.8;
export const PEAK_LIMIT: Limit = {
  formatVersion: 1,
  brokerCount: 3,
  points: [{ messageBytes: 1000, messagesPerSecond: 60_000, bytesPerSecond: 60e6, bound: 'measured' }],
};

/** Whole days up to yesterday, on three brokers. `utilizationOn` is given the days from today, so −1 last. */
export function peaksOf(days: number, utilizationOn: (day: number) => number, today = TODAY): DailyPeak[] {
  return Array.from({ length: days }, (_, index) => {
    const bytesPerSecond = utilizationOn(index - days) * 3 * 60e6;
    const traffic = { bytesPerSecond, messagesPerSecond: bytesPerSecond / 1000 };
    const unknown = { bytesOutPerSecond: null, batchesPerSecond: null };
    return { day: today - days + index, traffic: { ...traffic, ...unknown }, brokerCount: 3, hourBits: 2 ** 24 - 1 };
  });
}

export function forecastOf(days: DailyPeak[], limit: Limit | null = PEAK_LIMIT, more: Partial<Present> = {}) {
  const present = {
    limit,
    lack: limit ? null : whyNoLimit({ limit }),
    disks: [],
    thresholds: thresholdsSchema.parse({}),
  };
  return finish(forecastFrom({ days, note: null }, { ...present, ...more }, TODAY * DAY_MS));
}

export const daysUntil = (date: string | null) => (date === null ? Infinity : dayOf(Date.parse(date)) - TODAY);
