/** Seeded histories of daily peaks whose true crossing is known, and the forecast's record on them. */
import { median } from '../../src/core/base/statistics';
import { finish } from '../../src/core/base/steps';
import { crossingOf } from '../../src/core/planning/forecast/crossing';
import { daysUntil, LINE, TODAY } from './peak-histories';
import { seededRandom } from './simulator';

const FUTURE_DAYS = 2000;

/** Its days count from today. The truth is the first on which the busiest weekday, without noise, is at the line. */
interface History {
  days: Array<{ day: number; value: number }>;
  truth: number;
}

function diceOf(seed: number) {
  const random = seededRandom(seed);
  const between = (lowest: number, highest: number) => lowest + (highest - lowest) * random();
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return { random, between, normal, whole: (lowest: number, highest: number) => Math.round(between(lowest, highest)) };
}
type Dice = ReturnType<typeof diceOf>;

const pastDays = (count: number) => Array.from({ length: count }, (_, index) => index - count);

function firstAtLine(curve: (day: number) => number): number {
  const day = Array.from({ length: FUTURE_DAYS }, (_, day) => curve(day) >= LINE).indexOf(true);
  return day < 0 ? Infinity : day;
}

/** A series through the past and the future, in which each day follows from the one before. It is 0 today. */
function path(days: number, next: (last: number) => number) {
  const values = [0];
  while (values.length < days + FUTURE_DAYS) {
    values.push(next(values.at(-1)!));
  }
  return (day: number) => values[day + days]! - values[days]!;
}

export interface Kind {
  growth: 'compounding' | 'straight' | 'none';
  /** The daily standard deviation of a random walk. No line through the past can foresee it. */
  walk?: number;
  /** With a step, a holiday and a gap, each in most histories. */
  isTroubled?: boolean;
}

/** The histories that the forecast's constants were chosen on. */
export const plain =
  ({ growth, walk = 0, isTroubled }: Kind) =>
  ({ random, between, whole, normal }: Dice): History => {
    const count = whole(isTroubled ? 42 : 28, 91);
    const [crossing, daily, weekend] = [between(10, 150), between(0.04, 0.15) / 30, between(0.5, 0.95)];
    const [noise, persistence, shift] = [between(0.01, 0.06), between(0, 0.6), whole(0, 6)];
    const week = [1, between(0.9, 1), between(0.9, 1), between(0.9, 1), between(0.85, 1), weekend, weekend];
    const wandered = path(count, (last) => last + (walk && walk * normal()));
    const curve = (day: number) =>
      Math.exp(wandered(day)) *
      (growth === 'none'
        ? 0.6
        : LINE *
          (growth === 'straight' ? (1 + daily * day) / (1 + daily * crossing) : Math.exp(daily * (day - crossing))));
    const stretch = (least: number, most: number) => {
      const [from, length] = [isTroubled && random() < 0.7 ? whole(-count, -3) : 0, whole(least, most)];
      return (day: number) => day >= from && day < from + length;
    };
    const [isHoliday, isGap, holiday] = [stretch(1, 10), stretch(2, 10), between(0.4, 0.8)];
    const stepDay = isTroubled && random() < 0.7 ? whole(7 - count, -10) : -Infinity;
    const before = Math.exp(between(0.15, 0.7) * (random() < 0.5 ? 1 : -1));
    let spell = noise * normal();
    const days = pastDays(count).map((day) => {
      spell = persistence * spell + Math.sqrt(1 - persistence ** 2) * noise * normal();
      const spike = random() < 0.03 ? between(1.3, 2.5) : 1;
      const troubles = spike * (isHoliday(day) ? holiday : 1) * (day < stepDay ? before : 1);
      return { day, value: curve(day) * week[(day + 700 + shift) % 7]! * Math.exp(spell) * troubles };
    });
    return { days: days.filter(({ day }) => random() > 0.03 && !isGap(day)), truth: firstAtLine(curve) };
  };

/**
 * Histories of another make, on which nothing was chosen. Growth has a pace that itself drifts, the level wanders and is
 * pulled back, noise has heavy tails, a tenant with a week of its own moves in or out over some days, and months end busy.
 */
export function rough({ random, between, whole, normal }: Dice): History {
  const count = whole(35, 91);
  const [today, noise, walk] = [between(0.5, 0.72), between(0.01, 0.04), between(0.003, 0.015)];
  let pace = between(0.04, 0.2) / 30;
  let away = 0;
  const level = path(count, (last) => {
    pace += 0.00003 * normal();
    const pull = -0.01 * away + walk * normal();
    away += pull;
    return last + pace + pull;
  });
  const [tenant, movedOn, moveDays] = [random() < 0.6 ? between(-0.3, 0.6) : 0, whole(10 - count, -20), whole(1, 8)];
  const [holidayOn, holidayDays, gapOn, gapDays] = [whole(-count, -5), whole(0, 14), whole(-count, -8), whole(0, 6)];
  const [weekend, shift, monthEnd] = [between(0.4, 0.9), whole(0, 6), whole(0, 29)];
  const days = pastDays(count).map((day) => {
    const isOff = (day + 700 + shift) % 7 > 4 || (day >= holidayOn && day < Math.min(-2, holidayOn + holidayDays));
    const own = today * Math.exp(level(day)) * (isOff ? weekend : 1);
    const gone = tenant * (tenant > 0 ? today : own) * Math.min(1, Math.max(0, (movedOn - day) / moveDays));
    const heavy = (noise * normal()) / Math.sqrt((normal() ** 2 + normal() ** 2 + normal() ** 2 + normal() ** 2) / 4);
    return { day, value: (own + gone) * Math.exp(heavy) * ((day + 300) % 30 === monthEnd ? 1.25 : 1) };
  });
  return {
    days: days.filter(({ day }) => day < gapOn || day >= gapOn + gapDays),
    truth: firstAtLine((day) => today * Math.exp(level(day))),
  };
}

export function backTest(draw: (dice: Dice) => History, count: number, seed = 1) {
  const dice = diceOf(seed);
  const all = Array.from({ length: count }, () => draw(dice)).map(({ days, truth }) => {
    const series = {
      days: days.map(({ day, value }) => ({ day: TODAY + day, value })),
      line: LINE,
      lineName: '',
      capacityName: '',
    };
    const { earliest, likely, latest, outcome } = finish(crossingOf(series, TODAY));
    return { truth, outcome, earliest: daysUntil(earliest), likely: daysUntil(likely), latest: daysUntil(latest) };
  });
  const answered = all.filter(({ outcome }) => outcome !== 'unknown');
  const ranges = answered.filter(({ likely }) => likely < Infinity);
  const shareOf = (whole: typeof all, counts: (each: (typeof all)[number]) => boolean) =>
    whole.filter(counts).length / whole.length;
  return {
    /** Of all histories, those that got a date. */
    dated: ranges.length / answered.length,
    /** Of those, the ones whose range holds the true date. */
    held: shareOf(ranges, ({ truth, earliest, latest }) => earliest <= truth && truth <= latest),
    /** Of those too, the ones whose range ends within a year. */
    closed: shareOf(ranges, ({ latest }) => latest < Infinity),
    /** Of all histories, those that cross within a year and before the earliest date given: the miss that does harm. */
    sooner: shareOf(answered, ({ truth, earliest }) => truth < Math.min(earliest, 365)),
    medianWidthDays: median(ranges.map(({ earliest, latest }) => Math.min(latest, 365) - earliest)),
    medianErrorDays: median(ranges.map(({ truth, likely }) => Math.abs(likely - truth))),
  };
}
