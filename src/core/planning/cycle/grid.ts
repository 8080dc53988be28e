/** The safe hours as days and hours of the clock, for the terminal and the page alike. */
import { groupBy, maxBy } from '../../base/statistics';
import type { SafeHour } from './safe-hours-answer';

/** Best first. Each has a sign of its own, so that the grid reads without color. */
export const HOUR_MARKS = {
  yes: { sign: '+', word: 'Yes' },
  fits: { sign: '~', word: 'Load fits, the rest is unknown' },
  unknown: { sign: '?', word: 'Not enough data' },
  no: { sign: 'x', word: 'No' },
};

export function markOf({ verdict, capacity }: SafeHour): keyof typeof HOUR_MARKS {
  return verdict === 'unknown' && capacity === 'yes' ? 'fits' : verdict;
}

/** "Tue Jan 5", from 2027-01-05. */
function describeDay(date: string): string {
  const [weekday, day, month] = new Date(date).toUTCString().split(/,? /);
  return `${weekday} ${month} ${Number(day)}`;
}

/** A cell is undefined outside the 7 days, and for an hour that the clocks skip. Of one that they repeat, it is the worse. */
export function weekGridOf(hours: readonly SafeHour[]) {
  return [...groupBy(hours, ({ date }) => date)].map(([date, ofDay]) => ({
    day: describeDay(date),
    cells: Array.from({ length: 24 }, (_, hour) =>
      maxBy(
        ofDay.filter((each) => each.hour === hour),
        (each) => Object.keys(HOUR_MARKS).indexOf(markOf(each)),
      ),
    ),
  }));
}
