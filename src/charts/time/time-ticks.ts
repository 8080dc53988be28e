import { dateTimeFormat } from '@grafana/data';

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const STEPS_SECONDS = [
  ...[1, 5, 10, 30],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30].map((count) => count * DAY),
];
const LABEL_PIXELS = 64;

function offsetMsAt(atMs: number, timeZone: string): number {
  return Date.parse(`${dateTimeFormat(atMs, { timeZone, format: 'YYYY-MM-DDTHH:mm:ss.SSS' })}Z`) - atMs;
}

/** Round times of the clock in `timeZone`, as many as have room for their labels. Midnight reads as its date. */
export function timeTicks(fromMs: number, toMs: number, pixels: number, timeZone: string) {
  const leastSeconds = ((toMs - fromMs) / 1000) * (LABEL_PIXELS / Math.max(pixels, LABEL_PIXELS));
  const seconds = STEPS_SECONDS.find((step) => step >= leastSeconds) ?? Math.ceil(leastSeconds / DAY) * DAY;
  const stepMs = seconds * 1000;
  const ticks: Array<{ atMs: number; label: string }> = [];
  const offsetMs = offsetMsAt(fromMs, timeZone);
  for (let clockMs = Math.ceil((fromMs + offsetMs) / stepMs) * stepMs; clockMs - offsetMs <= toMs; clockMs += stepMs) {
    // The offset changes within a range that holds a switch to or from daylight saving time.
    const atMs = clockMs - offsetMsAt(clockMs - offsetMs, timeZone);
    const time = seconds < MINUTE ? 'HH:mm:ss' : 'HH:mm';
    const date = seconds > 30 * DAY ? 'MMM YYYY' : 'MMM D';
    ticks.push({ atMs, label: dateTimeFormat(atMs, { timeZone, format: clockMs % (DAY * 1000) === 0 ? date : time }) });
  }
  return ticks;
}
