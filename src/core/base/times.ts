/** Times as Grafana and spreadsheets write them. */
import { UTCDateMini } from '@date-fns/utc/date/mini';
import { parse } from 'date-fns/parse';

export interface Moment {
  atMs: number;
  /** Whether the text said which zone it is in. If not, it is read as if in UTC. */
  hasZone: boolean;
}

/** Of a date whose year comes last: 03/04/26 is in April or in March. */
export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A spreadsheet's count of days, from a date that has lost its format. It must not pass for seconds. */
export const DAY_NUMBER = /^[45]\d{4}\.\d{4,}$/;

/** The date, the minute, its seconds and what follows. No format allows a leap second, or a fraction of any length. */
const PARTS = /^(|.*?[ t])(\d\d?:\d\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?(?![\d:.,])(.*)$/i;
const CLOCKS = ['H:mm', 'h:mmaa'].flatMap((clock) => [clock, `${clock}XXX`, `${clock}XX`]);
/** A year of two digits is the one nearest to this day, and a clock alone is read as on this day. */
const REFERENCE_MS = Date.UTC(2050, 0);
const LATEST_MS = 4e12;

/** Reads by the first format that fits. Each text is parsed once, since the rows of a file share days and minutes. */
function formatReader(formats: string[]): (text: string) => Moment | null {
  const known = new Map<string, Moment | null>();
  const read = (text: string) => {
    for (const format of formats) {
      const atMs = parse(text, format, new UTCDateMini(REFERENCE_MS)).getTime();
      if (atMs >= 0 && atMs < LATEST_MS) {
        return { atMs, hasZone: format.endsWith('X') };
      }
    }
    return null;
  };
  return (text) => (known.has(text) ? known : known.set(text, read(text))).get(text) ?? null;
}

function readNumbered(count: number): Moment | null {
  if (count < 1e6) {
    // Seconds from the start.
    return { atMs: count * 1000, hasZone: false };
  }
  // Seconds or milliseconds since 1970, which cannot be confused before the year 5000.
  const atMs = count < 1e11 ? count * 1000 : count;
  return atMs > 1e11 && atMs < LATEST_MS ? { atMs, hasZone: true } : null;
}

/** The function gives null for a text that is no time. */
export function timeReader(order: DateOrder): (text: string) => Moment | null {
  const yearLast = [order === 'day-first' ? 'd M' : 'M d', 'd MMMM', 'MMMM d'].flatMap((day) => [
    `${day} yy`,
    `${day} yyyy`,
  ]);
  const [readDate, readClock] = [formatReader(['yyyy M d', ...yearLast]), formatReader(CLOCKS)];
  return (text) => {
    if (/^\d+(\.\d+)?$/.test(text)) {
      return DAY_NUMBER.test(text) ? null : readNumbered(Number(text));
    }
    const [, date, minute = '', seconds = '0', rest = ''] = PARTS.exec(text.replace(/\s+/g, ' ').toUpperCase()) ?? [];
    // Separators become one space. British English has "Sept", which the formats do not.
    const dayMs = date ? readDate(date.replace(/(?:[-/.,@ ]|\bAT\b|T$|(?<=SEP)T\b)+/g, ' ').trim())?.atMs : 0;
    const clock = readClock(
      minute +
        rest
          .replaceAll(' ', '')
          .replace(/UTC|GMT/, 'Z')
          .replace(/Z(?=[+-])/, ''),
    );
    // The formats would also take a month's initial, and guess that J is January.
    if (dayMs === undefined || !clock || /\b[ADFJMNOS]\b/.test(date ?? '')) {
      return null;
    }
    const atMs = dayMs + clock.atMs - REFERENCE_MS + Number(seconds.replace(',', '.')) * 1000;
    return atMs >= 0 && atMs < LATEST_MS ? { atMs, hasZone: clock.hasZone } : null;
  };
}

/** For a time that stands alone, so only with its year first and its zone. Null for any other text. */
export function readZonedTimeMs(text: string): number | null {
  const moment = /^\s*\d{4}/.test(text) ? timeReader('day-first')(text.trim()) : null;
  return moment?.hasZone ? moment.atMs : null;
}

/** "2026-01-31 12:00 UTC". */
export function formatUtcMinute(iso: string): string {
  return `${new Date(iso).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
