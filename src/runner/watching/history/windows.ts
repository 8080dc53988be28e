import { DAY_MS } from '../../../core/base/units';
import type { ClusterHistory, History, HistoryOptions } from '../../../core/capacity/history/cluster-history';
import type { Span } from '../../../core/metrics/isr-share';

/** As much as an estimate reads, which takes about 30 MB for a hundred brokers. */
const WINDOW_MS = 28 * DAY_MS;

/**
 * Reads a long span a few weeks at a time, the newest first, and cuts it at midnight. It ends at the first that fails,
 * since the rest would each wait for the same failure.
 */
export async function* inWindows(
  history: History,
  { fromMs, toMs }: Span,
  { onProgress, ...options }: HistoryOptions = {},
): AsyncGenerator<ClusterHistory> {
  for (let endMs = toMs; endMs > fromMs;) {
    const startMs = Math.max(fromMs, Math.floor((endMs - WINDOW_MS) / DAY_MS) * DAY_MS);
    const tell = (share: number) => onProgress?.((toMs - endMs + share * (endMs - startMs)) / (toMs - fromMs));
    const window = await history.read({ fromMs: startMs, toMs: endMs }, { ...options, onProgress: tell });
    yield window;
    endMs =
      window.unread.length > 0 && !window.problems.some(({ code }) => code === 'multiple-clusters') ? fromMs : startMs;
  }
  onProgress?.(1);
}
