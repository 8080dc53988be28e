import Papa from 'papaparse';
import { UsageError } from '../failure';
import { minBy } from '../statistics';
import { assertEndsKnown, type Curve, curveOf, type Sample } from './curve';
import { type DecimalMark, factorOf, type Quantity, readFigure } from './figures';
import { type DateOrder, type Moment, readTime } from './times';

export const MAX_CSV_BYTES = 5_000_000;
const DELIMITERS = ['\t', ';', ','];
const MOST_TITLE_LINES = 20;
const MAX_CELL_CHARACTERS = 300;
/** How Grafana and Prometheus write a moment without a value. */
const NO_VALUE = /^(|null|nan|undefined|-|n\/a)$/i;

const NAMES = {
  time: /time|date|^t$|^ts$/i,
  bytes: /byte|\b[kmgt]?i?b\s*\/\s*s|\b[kmg]i?b\b/i,
  messages: /mess|msg|record|event/i,
};
const UNIT_IN_TITLE = {
  bytes: /\b(?:[kmgt]i?(?:b|bytes?)|\w*bits?|\w*bps|(?:kilo|mega|giga|[kmg].bi)bytes?|thousands?|millions?)\b/i,
  messages: /\b(?:k(?=\s*(?:[/)]|msg|mess|rec))|thousands?|millions?)/i,
};
const NOT_PER_SECOND = /(\/|per)\s*(min|[mh]\b|hour|day)/i;

interface Row {
  line: number;
  cells: string[];
}

type Columns = Record<keyof typeof NAMES, number>;

const refusal = (source: string, reason: string) => new UsageError('bad-csv', `Cannot read ${source}: ${reason}`);

/** Without a query's labels, which may hold any word, and with the words of bytes_in_mb apart. */
const wordsOf = (title: string) => title.replace(/\{.*\}/, '').replaceAll('_', ' ');

function rowsOf({ data }: Papa.ParseResult<string[]>): Row[] {
  return data
    .map((cells, index) => ({
      line: index + 1,
      cells: cells.map((cell) => cell.trim().slice(0, MAX_CELL_CHARACTERS)),
    }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** A column is what the first name that fits says: "sum(BytesInPerSec{topic='events'})" is bytes. */
function findColumns(source: string, header: string[]): Columns {
  const kinds = header.map((title) =>
    (['bytes', 'messages', 'time'] as const).find((kind) => NAMES[kind].test(wordsOf(title))),
  );
  const only = (kind: keyof Columns) => {
    const found = kinds.flatMap((one, index) => (one === kind ? index : []));
    // The first column is the time, in whatever language.
    if (found.length === 1 || (kind === 'time' && found.length === 0 && !kinds[0])) {
      return found[0] ?? 0;
    }
    const titles = header.map((title) => `"${title}"`).slice(0, 10);
    const fault =
      found.length === 0 ? `no column is named for ${kind}` : `${found.length} columns could be the ${kind}`;
    throw refusal(source, `${fault}, among ${titles.join(', ')}. It needs one each of time, messages/s and bytes/s.`);
  };
  return { time: only('time'), messages: only('messages'), bytes: only('bytes') };
}

/** A quotation mark that is left open swallows the rows after it, and a bare 1,200 moves the cells after it. */
function readRows(source: string, text: string, delimiter: string, first: number, columnCount: number): Row[] {
  const parsed = Papa.parse<string[]>(text, { delimiter });
  const rows = rowsOf(parsed).slice(first);
  const misquoted = parsed.errors.find(({ type }) => type === 'Quotes');
  const wide = rows.find(({ cells }) => cells.slice(columnCount).some((cell) => /^\d/.test(cell)));
  if (misquoted) {
    throw refusal(source, `a quotation mark in line ${(misquoted.row ?? 0) + 1} is not closed.`);
  }
  if (wide) {
    throw refusal(source, `line ${wide.line} has more than ${columnCount} cells. Save its figures without separators.`);
  }
  return rows;
}

/** The table begins at the first row that holds a time. The row above is its header; without one the order is fixed. */
function findTable(source: string, text: string) {
  const isTime = (cell: string) => readTime(cell, 'day-first') ?? readTime(cell, 'month-first');
  for (const delimiter of DELIMITERS) {
    const top = rowsOf(Papa.parse(text, { delimiter, preview: MOST_TITLE_LINES }));
    const first = top.findIndex(({ cells }) => cells.length >= 3 && cells.some(isTime));
    if (first >= 0) {
      // The time may have no title.
      const header = [top[first - 1]?.cells ?? []].find((cells) => cells.slice(1).filter(Boolean).length >= 2);
      if (!header && top[first]!.cells.length > 3) {
        throw refusal(source, 'it has more than three columns, and no header that names them.');
      }
      const columns = header ? findColumns(source, header) : { time: 0, messages: 1, bytes: 2 };
      const rows = readRows(source, text, delimiter, first, header?.length ?? 3);
      return { delimiter, header: header ?? [], columns, rows };
    }
  }
  throw refusal(
    source,
    'it has no row of a time, messages/s and bytes/s. In Grafana, export the series joined by time.',
  );
}

/** 03/04 is ambiguous, but only across midnight does that matter, and then the wrong reading jumps by a month. */
function readTimes(source: string, rows: Row[], column: number): Moment[] {
  const readings = (['day-first', 'month-first'] as DateOrder[]).map((order) =>
    rows.map(({ cells }) => readTime(cells[column] ?? '', order)),
  );
  const whole = readings.filter((times): times is Moment[] => !times.includes(null));
  const best = minBy(whole, (times) => Math.abs(times.at(-1)!.atMs - times[0]!.atMs));
  if (!best) {
    const { line, cells } = rows[Math.max(...readings.map((times) => times.indexOf(null)))]!;
    throw refusal(source, `"${cells[column] ?? ''}" in line ${line} is not a time, such as 2026-03-01 10:04:00.`);
  }
  return best;
}

/** As in "Bytes in (MB/s)" or "MiB/s". */
function factorInTitle(source: string, title: string, quantity: Quantity): number {
  const factor = factorOf(UNIT_IN_TITLE[quantity].exec(wordsOf(title))?.[0] ?? '', quantity);
  if (factor === null || NOT_PER_SECOND.test(wordsOf(title))) {
    const units = quantity === 'bytes' ? 'B/s, kB/s or MB/s, with a capital B' : 'msg/s or K msg/s';
    throw refusal(source, `the column "${title}" may not be ${quantity} a second. Give it in ${units}.`);
  }
  return factor;
}

/** Time, messages/s and bytes/s, as Grafana or a spreadsheet saves them. `text` has no byte order mark. */
export function curveOfCsv(source: string, text: string, brokerCount: number | null): Curve {
  const { delimiter, header, columns, rows: all } = findTable(source, text);
  const hasValues = ({ cells }: Row) => ![columns.messages, columns.bytes].some((at) => NO_VALUE.test(cells[at] ?? ''));
  const rows = all.filter(hasValues);
  assertEndsKnown(source, all.map(hasValues));
  const times = rows.length > 0 ? readTimes(source, rows, columns.time) : [];
  const read = (mark: DecimalMark) =>
    (['messages', 'bytes'] as const).map((quantity) => {
      const factor = factorInTitle(source, header[columns[quantity]] ?? '', quantity);
      return rows.map(({ cells }) => readFigure(cells[columns[quantity]]!, quantity, mark, factor));
    });

  const [byPoint, byComma] = [read('.'), read(',')];
  const firstBad = (figures: typeof byPoint) => rows.findIndex((_, row) => figures.some((one) => one[row] === null));
  const [badByPoint, badByComma] = [firstBad(byPoint), firstBad(byComma)];
  if (badByPoint >= 0 && badByComma >= 0) {
    const { line, cells } = rows[Math.max(badByPoint, badByComma)]!;
    const pair = `"${cells[columns.messages]}" and "${cells[columns.bytes]}"`;
    throw refusal(source, `${pair} in line ${line} are not messages/s and bytes/s, such as 1200 and 1.2 MB/s.`);
  }
  // Where commas part the columns, a point is the decimal mark. Elsewhere 1,234 may be either.
  if (badByPoint < 0 && badByComma < 0 && delimiter !== ',' && String(byPoint) !== String(byComma)) {
    throw refusal(source, 'its figures read as thousands or as decimals alike. Save them without separators.');
  }
  const [messages = [], bytes = []] = badByPoint < 0 ? byPoint : byComma;
  const samples = times.map(({ atMs }, row): Sample => ({
    atMs,
    messagesPerSecond: messages[row]!,
    bytesPerSecond: bytes[row]!,
  }));
  return curveOf(samples, { source, isUtc: times.every(({ hasZone }) => hasZone), brokerCount });
}
