import { formatPercent } from '../../../core/base/units';
import { drawLine, QUIET_MS } from './progress-line';

/** Keeps one line up to date on a terminal, and erases it once the share reaches 1. */
function readingProgress(subject: string): (share: number) => void {
  const startMs = performance.now();
  return (share) => {
    if (process.stderr.isTTY && performance.now() > startMs + QUIET_MS) {
      drawLine(share < 1 ? `Reading ${subject}: ${formatPercent(share)}` : '');
    }
  };
}

/** How a command reads a cluster's history. */
export const readingAlone = (cluster: string) => ({
  work: 'alone' as const,
  onProgress: readingProgress(`the history of ${cluster}`),
});
