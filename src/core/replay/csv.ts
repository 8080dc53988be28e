import Papa from 'papaparse';
import { UsageError } from '../failure';
import { minBy } from '../statistics';
import { type Curve, curveOf, type Sample } from './curve';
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

interface Row {
  line: number;
  cells: string[];
}

type Columns = Record<keyof typeof NAMES, number>;

const refusal = (source: string, reason: string) => new UsageError('bad-csv', `Cannot read ${source}: ${reason}`);

function rowsOf(text: string, delimiter: string, preview = 0): Row[] {
  return Papa.parse<string[]>(text, { delimiter, preview })
    .data.map((cells, index) => ({
      line: index + 1,
      cells: cells.map((cell) => cell.trim().slice(0, MAX_CELL_CHARACTERS)),
    }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** A column is what the first name that fits says: "sum(BytesInPerSec{topic='events'})" is bytes. */
function findColumns(source: string, header: string[]): Columns {
  const kinds = header.map((title) =>
    (['bytes', 'messages', 'time'] as const).find((kind) => NAMES[kind].test(title.replace(/\{.*\}/, ''))),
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

/** The table begins at the first row that holds a time. The row above is its header; without one the order is fixed. */
function findTable(source: string, text: string) {
  const isTime = (cell: string) => readTime(cell, 'day-first') ?? readTime(cell, 'month-first');
  for (const delimiter of DELIMITERS) {
    const top = rowsOf(text, delimiter, MOST_TITLE_LINES);
    const first = top.findIndex(({ cells }) => cells.length >= 3 && cells.some(isTime));
    if (first >= 0) {
      const header = [top[first - 1]?.cells ?? []].find((cells) => cells.filter(Boolean).length >= 3);
      if (!header && top[first]!.cells.length > 3) {
        throw refusal(source, 'it has more than three columns, and no header that names them.');
      }
      const columns = header ? findColumns(source, header) : { time: 0, messages: 1, bytes: 2 };
      return { delimiter, header: header ?? [], columns, rows: rowsOf(text, delimiter).slice(first) };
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
  const unit = quantity === 'bytes' ? /\b(?:[kmgt]i?(?:b|bytes?)\b|\w*bits?\b|\w*bps\b)/i.exec(title)?.[0] : undefined;
  const factor = factorOf(unit ?? '', quantity);
  if (factor === null || /(\/|per)\s*(min|h\b|hour|day)/i.test(title)) {
    throw refusal(source, `the column "${title}" may not be ${quantity} a second. Give bytes with a capital B.`);
  }
  return factor;
}

/** Time, messages/s and bytes/s, as Grafana or a spreadsheet saves them. `text` has no byte order mark. */
export function curveOfCsv(source: string, text: string, brokerCount: number | null): Curve {
  const { delimiter, header, columns, rows: all } = findTable(source, text);
  const hasValues = ({ cells }: Row) => ![columns.messages, columns.bytes].some((at) => NO_VALUE.test(cells[at] ?? ''));
  const rows = all.filter(hasValues);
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
