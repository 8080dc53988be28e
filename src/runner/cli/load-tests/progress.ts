import type { Trial } from '../../../core/testing/trial/trial';
import { formatBytes, formatBytesPerSecond, formatSeconds } from '../../../core/base/units';
import { nowMs } from '../../../system/clock';
import type { Reporter } from '../../testing/runs/run-context';
import { printable } from '../output/print';
import { CLEAR_LINE, drawLine } from '../output/progress-line';

const REDRAW_MS = 250;
const BAR_WIDTH = 12;

function describeTrial({
  target,
  purpose,
  messageBytes,
  producers,
  verdict,
  causes,
  delivered,
  evidence,
}: Trial): string {
  const rate = (bytesPerSecond: number) => formatBytesPerSecond(bytesPerSecond).padStart(9);
  return [
    (target === 'point' ? formatBytes(messageBytes) : target).padStart(9),
    purpose.padEnd(16),
    `${String(producers).padStart(3)} producers`,
    `offered ${rate(evidence.offered.bytesPerSecond)}`,
    `delivered ${delivered ? rate(delivered.bytesPerSecond) : 'unknown'.padStart(9)}`,
    causes.length > 0 ? `${verdict} (${causes.join(', ')})` : verdict,
  ].join('  ');
}

/** Progress on standard error: a line for each trial and, on a terminal, one that moves. `end` removes that one. */
export function showProgress(): Reporter & { end(): void } {
  const { stderr } = process;
  const startedAtMs = nowMs();
  let current: { text: string; sinceMs: number; seconds?: number } | null = null;

  const redraw = () => {
    if (current && stderr.isTTY) {
      const share = current.seconds ? Math.min(1, (nowMs() - current.sinceMs) / 1000 / current.seconds) : null;
      const bar = share === null ? '' : `[${'='.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH)}] `;
      drawLine(`${formatSeconds((nowMs() - startedAtMs) / 1000)} ${bar}${current.text}`);
    }
  };
  const log = (message: string) => {
    stderr.write(`${stderr.isTTY ? CLEAR_LINE : ''}${printable(message)}\n`);
    redraw();
  };
  const timer = stderr.isTTY ? setInterval(redraw, REDRAW_MS).unref() : undefined;

  return {
    log,
    printSecret: log,
    activity({ text, phase }, seconds) {
      current = { text, seconds, sinceMs: nowMs() };
      // In a log, a trial's own line says enough.
      if (!stderr.isTTY && !['warm-up', 'observation', 'recovery'].includes(phase)) {
        log(`${text}.`);
      }
      redraw();
    },
    trial(trial) {
      const reasons =
        trial.verdict === 'inconclusive' ? trial.findings.map(({ message }) => `           ${message}`) : [];
      log([describeTrial(trial), ...reasons].join('\n'));
    },
    end() {
      clearInterval(timer);
      current = null;
      stderr.write(stderr.isTTY ? CLEAR_LINE : '');
    },
  };
}
