/** Seeded histories of daily peaks whose true crossing is known, and the forecast's record on them. */
import { whyNoLimit } from '../../src/core/cluster/missing-limit';
import { forecastCrossing } from '../../src/core/planning/forecast/forecast';
import type { Limit } from '../../src/core/capacity/limit';
import { type DailyPeak, dayOf } from '../../src/core/planning/peaks/peak';
import { median } from '../../src/core/base/statistics';
import { DAY_MS } from '../../src/core/base/units';
import { seededRandom } from './simulator';

const TODAY = dayOf(Date.parse('2026-06-01'));
const LINE = 0.8;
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

export function forecastOf(days: DailyPeak[], limit: Limit | null = PEAK_LIMIT) {
  return forecastCrossing({ days, note: null }, limit ?? whyNoLimit({ limit }), LINE, TODAY * DAY_MS);
}

export const daysUntil = (date: string | null) => (date === null ? Infinity : dayOf(Date.parse(date)) - TODAY);

export type Growth = 'compounding' | 'straight' | 'none' | 'wandering';

/** A history, and the day on which its busiest weekday, without noise, reaches the line. */
function draw(growth: Growth, random: () => number) {
  const between = (lowest: number, highest: number) => lowest + (highest - lowest) * random();
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const days = Math.round(between(28, 91));
  const [crossing, daily, weekend] = [between(10, 150), between(0.04, 0.15) / 30, between(0.5, 0.95)];
  const [noise, persistence] = [between(0.01, 0.06), between(0, 0.6)];
  const week = [1, between(0.9, 1), between(0.9, 1), between(0.9, 1), between(0.85, 1), weekend, weekend];
  const shift = Math.floor(between(0, 7));
  // A random walk of 1% a day, through the past and the future. No line through the past can foresee it.
  const walk = [0];
  while (walk.length < days + 2000) {
    walk.push(walk.at(-1)! + (growth === 'wandering' ? 0.01 * normal() : 0));
  }
  const curve = (day: number) => {
    if (growth === 'none') {
      return 0.6;
    }
    return growth === 'straight'
      ? (LINE * (1 + daily * day)) / (1 + daily * crossing)
      : LINE * Math.exp(daily * (day - crossing) + walk[day + days]! - walk[days]!);
  };
  let spell = noise * normal();
  const peaks = peaksOf(days, (day) => {
    spell = persistence * spell + Math.sqrt(1 - persistence ** 2) * noise * normal();
    const spike = random() < 0.03 ? between(1.3, 2.5) : 1;
    return curve(day) * week[(day + 700 + shift) % 7]! * Math.exp(spell) * spike;
  }).filter(() => random() > 0.03);
  const truth = Array.from({ length: 2000 }, (_, day) => curve(day) >= LINE).indexOf(true);
  return { peaks, truth };
}

export function backTest(growth: Growth, count: number, seed = 1) {
  const random = seededRandom(seed);
  const dated = Array.from({ length: count }, () => draw(growth, random))
    .map(({ peaks, truth }) => ({ truth, forecast: forecastOf(peaks) }))
    .map(({ truth, forecast: { earliest, likely, latest } }) => {
      return { truth, earliest: daysUntil(earliest), likely: daysUntil(likely), latest: daysUntil(latest) };
    });
  const ranges = dated.filter(({ likely }) => likely < Infinity);
  const share = (part: unknown[], whole: unknown[]) => part.length / whole.length;
  return {
    /** Of all histories, those that got a date. */
    dated: share(ranges, dated),
    /** Of those, the ones whose range holds the true date. */
    held: share(
      ranges.filter(({ truth, earliest, latest }) => earliest <= truth && truth <= latest),
      ranges,
    ),
    /** Of all histories, those that cross before the earliest date given: the miss that does harm. */
    sooner: share(
      dated.filter(({ truth, earliest }) => truth >= 0 && truth < earliest),
      dated,
    ),
    medianWidthDays: median(ranges.map(({ earliest, latest }) => latest - earliest)),
    medianErrorDays: median(ranges.map(({ truth, likely }) => Math.abs(likely - truth))),
  };
}
