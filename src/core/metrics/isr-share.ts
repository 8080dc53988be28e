import type { Sample } from './sample';

export interface Span {
  fromMs: number;
  toMs: number;
}

/** When a broker's under-replication gauge was known, and when it was over zero. */
export interface IsrSpans {
  known: Span[];
  shrunk: Span[];
}

function extend(spans: Span[], fromMs: number, toMs: number): void {
  const last = spans.at(-1);
  if (last && fromMs <= last.toMs) {
    last.toMs = Math.max(last.toMs, toMs);
  } else if (toMs > fromMs) {
    spans.push({ fromMs, toMs });
  }
}

/**
 * Each sample speaks for the time that is nearer to it than to any other, up to `reachMs` either way. The gauge is used
 * and not the count of shrinks, which counts a lasting shrink once and misses those that the controller makes.
 */
export function isrSpans(samples: readonly Sample[], window: Span, reachMs: number): IsrSpans {
  const gauged = samples.filter(({ values }) => values.underReplicatedPartitions !== undefined);
  const spans: IsrSpans = { known: [], shrunk: [] };
  gauged.forEach(({ atMs, values }, index) => {
    const fromMs = Math.max(window.fromMs, atMs - reachMs, (atMs + (gauged[index - 1]?.atMs ?? -Infinity)) / 2);
    const toMs = Math.min(window.toMs, atMs + reachMs, (atMs + (gauged[index + 1]?.atMs ?? Infinity)) / 2);
    extend(spans.known, fromMs, toMs);
    if (values.underReplicatedPartitions) {
      extend(spans.shrunk, fromMs, toMs);
    }
  });
  return spans;
}

function unionMs(spans: readonly Span[]): number {
  const merged: Span[] = [];
  for (const { fromMs, toMs } of [...spans].sort((a, b) => a.fromMs - b.fromMs)) {
    extend(merged, fromMs, toMs);
  }
  return merged.reduce((total, { fromMs, toMs }) => total + toMs - fromMs, 0);
}

/** The share of the known time in which any of these brokers had a shrunk set, outside the excused spans. */
export function shrunkShare(brokers: readonly IsrSpans[], excused: readonly Span[]): number | null {
  const knownMs = unionMs(brokers.flatMap(({ known }) => known));
  const shrunk = brokers.flatMap((broker) => broker.shrunk);
  // |A − B| = |A ∪ B| − |B|
  const shrunkMs = shrunk.length > 0 ? unionMs([...shrunk, ...excused]) - unionMs(excused) : 0;
  return knownMs > 0 ? Math.min(1, Math.max(0, shrunkMs / knownMs)) : null;
}
