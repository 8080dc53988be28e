/** What happened to a cluster, to be drawn over its history. */
import { groupBy } from '../../base/statistics';
import { MINUTE_MS } from '../../base/units';
import { listNames } from '../../base/words';
import { asSentence, spokenName } from '../../capacity/use-words';
import type { Span } from '../../metrics/isr-share';
import type { HistoryMark, HistoryPoint } from './points';

/** The runner's series show a test or a new limit up to this long after the store has it. */
const LAG_MS = 2 * MINUTE_MS;

/** The stretches of steps in a row for which this holds. */
function spansWhere(points: readonly HistoryPoint[], stepMs: number, holds: (point: HistoryPoint) => unknown): Span[] {
  const spans: Span[] = [];
  for (const { atMs } of points.filter(holds)) {
    spans.push({ fromMs: spans.at(-1)?.toMs === atMs ? spans.pop()!.fromMs : atMs, toMs: atMs + stepMs });
  }
  return spans;
}

/** Brokers that went in the same step share a mark. */
function restartsIn(points: readonly HistoryPoint[], stepMs: number): HistoryMark[] {
  const marked = points.filter(({ down, started }) => down ?? started);
  const names = new Set(marked.flatMap(({ down = [], started = [] }) => [...down, ...started]));
  const restarts = [...names].flatMap((name) =>
    spansWhere(marked, stepMs, ({ down, started }) => down?.includes(name) || started?.includes(name)).map((span) => {
      const own = marked.filter(({ atMs }) => atMs >= span.fromMs && atMs < span.toMs);
      const lastDownMs = own.findLast(({ down }) => down?.includes(name))?.atMs;
      const hasStarted = own.some(({ started }) => started?.includes(name));
      const what = lastDownMs === undefined ? 'started' : hasStarted ? 'restarted' : 'went down';
      return { name, what, fromMs: span.fromMs, toMs: lastDownMs === undefined ? span.fromMs : lastDownMs + stepMs };
    }),
  );
  return [...groupBy(restarts, ({ fromMs, what }) => `${fromMs} ${what}`).values()].map((together) => ({
    kind: 'restart',
    fromMs: together[0]!.fromMs,
    toMs: Math.max(...together.map(({ toMs }) => toMs)),
    text: asSentence(`${listNames(together.map(({ name }) => spokenName(name)))} ${together[0]!.what}`),
  }));
}

function limitChangesIn(points: readonly HistoryPoint[]): HistoryMark[] {
  const known = points.filter(({ limitDigest }) => limitDigest !== undefined);
  return known.flatMap(({ atMs, limitDigest }, index) => {
    const before = known[index - 1]?.limitDigest ?? limitDigest;
    const text = limitDigest === 0 ? 'The limit went away' : before === 0 ? 'It got a limit' : 'The limit changed';
    return before === limitDigest ? [] : { kind: 'limit-change', fromMs: atMs, toMs: atMs, text };
  });
}

/** Oldest first. `recorded` have exact times and say who did it, so they stand in for what the points show of the same. */
export function marksOf(points: readonly HistoryPoint[], stepMs: number, recorded: readonly HistoryMark[]) {
  const loadTests = spansWhere(points, stepMs, ({ isLoaded }) => isLoaded).map((span): HistoryMark => ({
    kind: 'load-test',
    ...span,
    text: 'Load test',
  }));
  const isNews = ({ kind, fromMs, toMs }: HistoryMark) =>
    !recorded.some((mark) => mark.kind === kind && mark.fromMs <= toMs + stepMs && mark.toMs + LAG_MS >= fromMs);
  const seen = [...restartsIn(points, stepMs), ...loadTests, ...limitChangesIn(points)];
  return [...recorded, ...seen.filter(isNews)].sort((a, b) => a.fromMs - b.fromMs);
}
