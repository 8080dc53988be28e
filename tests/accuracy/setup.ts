import type { Limit } from '../../src/core/capacity/limit';
import type { Trial } from '../../src/core/testing/trial/trial';
import { type Lab, type LabOptions, limitPerBroker, startLab } from '../../src/lab/lab';
import type { Figure } from '../bench/figures';
import { CAP_BYTES_PER_SECOND, stage } from '../support/staging';

export async function withLab<T>(options: LabOptions, use: (lab: Lab) => Promise<T>): Promise<T> {
  const lab = await startLab({ capBytesPerSecond: CAP_BYTES_PER_SECOND, ...options });
  return use(lab).finally(() => lab.stop());
}

export function formula(replicationFactor: number, consumerGroups: number): number {
  return limitPerBroker({ capBytesPerSecond: CAP_BYTES_PER_SECOND, replicationFactor, consumerGroups });
}

/** A search, quick unless the flags say otherwise, with its progress passed on. One that fails has no points, and so misses its targets. */
export async function search(
  lab: Lab,
  flags: string,
  { onProgress, staged = stage(lab) }: { onProgress?(text: string): void; staged?: ReturnType<typeof stage> } = {},
): Promise<Pick<Limit, 'points' | 'ceilings'> & { trials: Trial[] }> {
  const { child, done } = staged.start(`search staging --profile quick ${flags}`);
  child.stderr.pipe(process.stderr, { end: false });
  child.stderr.on('data', (text) => onProgress?.(String(text)));
  return { points: [], trials: [], ...(await done).json };
}

export function check(name: string, value: string, text: string, met: boolean): Figure {
  return { name, value, target: { text, met } };
}

export function againstFormula(name: string, found: { bound: string } | undefined, ratio: number): Figure {
  const value = found ? `${ratio.toFixed(3)}, ${found.bound}` : 'failed';
  return check(name, value, '0.95–1.03, measured', found?.bound === 'measured' && ratio >= 0.95 && ratio <= 1.03);
}
