import { groupBy } from '../base/statistics';
import type { Labels } from '../metrics/selector';

/** Tells the parts of an answer apart. */
export const PART_LABEL = 'headroom_part';

/** One series of an answer, at one time. */
export interface Row {
  labels: Labels;
  value: number;
}

export const partOf = ({ labels }: Pick<Row, 'labels'>) => labels[PART_LABEL] ?? '';

export const keyOf = (labels: Labels, names: readonly string[]) => names.map((name) => labels[name] ?? '').join('\0');

/** Some rows, by the part of the query that each answers. */
export type Parts<Part extends string> = (part: Part) => readonly Row[];

const NO_ROWS: readonly Row[] = [];

export function byPart<Part extends string>(rows: readonly Row[]): Parts<Part> {
  const groups = groupBy(rows, partOf);
  return (part) => groups.get(part) ?? NO_ROWS;
}

/** The same, of the rows that have a value when a part is asked for. */
export function valuedParts<Part extends string>(rows: readonly Row[]): Parts<Part> {
  const parts = byPart<Part>(rows);
  const hasValue = ({ value }: Row) => Number.isFinite(value);
  return (part) => (parts(part).every(hasValue) ? parts(part) : parts(part).filter(hasValue));
}

/** Series that are scraped twice count once, and the worse of them counts. Undefined of no rows. */
export const most = (rows: readonly Row[]) =>
  rows.length > 0 ? Math.max(...rows.map(({ value }) => value)) : undefined;

export const least = (rows: readonly Row[]) =>
  rows.length > 0 ? Math.min(...rows.map(({ value }) => value)) : undefined;

export const having = (rows: readonly Row[], label: string, value: string) =>
  rows.filter(({ labels }) => (labels[label] ?? '') === value);

export const valuesOfLabel = (rows: ReadonlyArray<Pick<Row, 'labels'>>, label: string) => [
  ...new Set(rows.flatMap(({ labels }) => labels[label] || [])),
];
