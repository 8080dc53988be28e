import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { formatBytesPerSecond } from '../../../src/core/base/units';
import type { Figure } from '../../bench/figures';
import { check, type search } from '../setup';

const ROUND_TRIP_MS = 70;

/** An uncapped broker that carries ten times what its readers can fetch from this far. */
export async function measureDistance(): Promise<Figure[]> {
  const program = [process.execPath, '--import', 'tsx', join(__dirname, 'far-search.ts'), String(ROUND_TRIP_MS)];
  const output = execFileSync('unshare', ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...program], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const { points, trials }: Awaited<ReturnType<typeof search>> = JSON.parse(output);
  const [point] = points;
  const found = point ? `${formatBytesPerSecond(point.bytesPerSecond)}, ${point.bound}: ${point.note}` : 'failed';
  const isExplained = trials.some(({ causes }) => causes.includes('too-far'));
  return [check(`At ${ROUND_TRIP_MS} ms`, found, 'at-least, too-far', point?.bound === 'at-least' && isExplained)];
}
