import { formatSeconds } from '../../../core/base/units';
import { nowMs } from '../../../system/clock';
import { waitAtMost } from '../../../system/waiting';
import { printable } from './print';

export const CLEAR_LINE = '\r\x1b[2K';
const REDRAW_MS = 250;
const LOG_MS = 5000;
/** A quick read shows nothing. */
export const QUIET_MS = 500;

/** Replaces the terminal's last line. */
export function drawLine(text: string): void {
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
}

/** For work that is as a rule quick: only a terminal is told, and only once it takes a while. */
export async function withQuietProgress<T>(text: string, work: Promise<T>): Promise<T> {
  const isSlow =
    process.stderr.isTTY &&
    (await waitAtMost(
      QUIET_MS,
      work.then(() => false),
      () => true,
    ));
  return isSlow
    ? withProgressLine(
        () => text,
        () => work,
      )
    : work;
}

/**
 * Says on standard error what is being read, until `work` ends. On a terminal it is one line that moves, and goes away.
 * In a log it is a line at the start, and one every few seconds if there is news.
 */
export async function withProgressLine<T>(describe: () => string, work: () => Promise<T>): Promise<T> {
  const { stderr } = process;
  const startedAtMs = nowMs();
  let logged = '';
  const show = () => {
    const text = describe();
    if (stderr.isTTY) {
      drawLine(`${formatSeconds(Math.round((nowMs() - startedAtMs) / 1000))} ${text}`);
    } else if (text !== logged) {
      stderr.write(`${printable((logged = text))}.\n`);
    }
  };
  show();
  const timer = setInterval(show, stderr.isTTY ? REDRAW_MS : LOG_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    stderr.write(stderr.isTTY ? CLEAR_LINE : '');
  }
}
