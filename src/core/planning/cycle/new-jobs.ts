/** A daily job that began this week is in none of the weeks before, and would leave tonight looking as calm as they were. */
import { DAY_MS, HOUR_MS } from '../../base/units';
import type { Load, LoadMeasure } from '../../capacity/load';
import type { Span } from '../../metrics/isr-share';

/** One minute's traffic may lie this far over the highest mean of five, and one day's over another's, and show no growth. */
export const NOISE_RATIO = 0.1;

const HOURS_A_DAY = DAY_MS / HOUR_MS;
/** What came on one day alone is taken for an incident. */
const DAYS_IN_A_ROW = 2;

interface Loads {
  total: Load;
  loads: Load[];
}

/** One past hour: what it brought, and what the weeks before it gave reason to expect. */
export interface RecentHour {
  seen: Loads;
  usual: Loads;
}

/** The hours of the last days, up to the one that begins at this time. */
export const recentSpans = (endMs: number): Span[] =>
  Array.from({ length: DAYS_IN_A_ROW * HOURS_A_DAY }, (_, index) => {
    const fromMs = endMs - DAYS_IN_A_ROW * DAY_MS + index * HOUR_MS;
    return { fromMs, toMs: fromMs + HOUR_MS };
  });

/** Raises each coming hour to what its time of day has had on each of the last days, where that was more than usual. */
export function addNewJobs(hours: readonly Loads[], recent: readonly RecentHour[], measure: LoadMeasure): void {
  const valuesOf = ({ total, loads }: Loads) => [total, ...loads].map((load) => load[measure] ?? NaN);
  const unusual = recent.map(({ seen, usual }) => {
    const bounds = valuesOf(usual);
    return valuesOf(seen).map((value, place) => (value > (1 + NOISE_RATIO) * bounds[place]! ? value : NaN));
  });
  hours.forEach(({ total, loads }, index) => {
    const days = unusual.filter((_, past) => past % HOURS_A_DAY === index % HOURS_A_DAY);
    [total, ...loads].forEach((load, place) => {
      const least = Math.min(...days.map((values) => values[place]!));
      if (least > (load[measure] ?? Infinity)) {
        load[measure] = least;
      }
    });
  });
}
