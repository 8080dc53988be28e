/** An order by a figure that wobbles, in which rows stay put until one has clearly passed another. */
export interface Ranking<Row> {
  keyOf(row: Row): string;
  /** Lower groups come first, whatever their figures. */
  groupOf(row: Row): number;
  /** Higher comes first. Equal rows keep the order that they were given in. */
  figureOf(row: Row): number;
  /** The highest figure that does not yet pass a row with this one. */
  reachOf(figure: number): number;
}

/** Without `earlier`, which is an answer of its own, the order is exact. */
export function steadyOrder<Row>(rows: readonly Row[], ranking: Ranking<Row>, earlier: readonly Row[] = []): Row[] {
  const { keyOf, groupOf, figureOf, reachOf } = ranking;
  const before = new Map(earlier.map((row, place) => [keyOf(row), { group: groupOf(row), place }]));
  const exact = rows
    .map((row) => {
      const [group, was] = [groupOf(row), before.get(keyOf(row))];
      return { row, group, figure: figureOf(row), place: was?.group === group ? was.place : null };
    })
    .sort((a, b) => a.group - b.group || b.figure - a.figure || 0);
  // A row that is new to its group takes its exact place, and the others fill the rest in their earlier order.
  const stayed = exact.filter(({ place }) => place !== null).sort((a, b) => b.group - a.group || b.place! - a.place!);
  const waiting = exact.map((entry) => (entry.place === null ? entry : stayed.pop()!));
  return rows.map(() => {
    const [highest] = exact;
    const next = waiting.findIndex(({ figure }) => figure === highest!.figure || reachOf(figure) >= highest!.figure);
    const [entry] = waiting.splice(next, 1);
    exact.splice(exact.indexOf(entry!), 1);
    return entry!.row;
  });
}
