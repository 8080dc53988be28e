/** The parts of a run as people type them, on the command line and in the form alike. */
import { MOST_MESSAGE_BYTES, MOST_SIZES } from './api/run-order';
import { UsageError } from './failure';
import { parseBytes } from './units';

export function parseMessageBytes(text: string): number {
  const bytes = parseBytes(text);
  if (bytes < 1 || bytes > MOST_MESSAGE_BYTES) {
    throw new UsageError('bad-quantity', `A message has 1 to ${MOST_MESSAGE_BYTES} bytes, not "${text}".`);
  }
  return bytes;
}

/** "100, 1kB", in any order. */
export function parseSizes(text: string): number[] {
  if (/\d,0\d\d(?!\d)/.test(text)) {
    throw new UsageError('bad-quantity', 'A comma separates sizes here. Write 1000 or 1kB, not 1,000.');
  }
  const parts = text.replace(/,\s*$/, '').split(',');
  const sizes = [...new Set(parts.map((part) => parseMessageBytes(part.trim())))].sort((a, b) => a - b);
  if (sizes.length > MOST_SIZES) {
    throw new UsageError('bad-quantity', `Give at most ${MOST_SIZES} sizes.`);
  }
  return sizes;
}

export function parseNumber(text: string): number {
  if (!/^\s*\d+(\.\d+)?\s*$/.test(text)) {
    throw new UsageError('bad-quantity', 'Give a number.');
  }
  return Number(text);
}

export function parseTopicSetting(text: string): [name: string, value: string] {
  const [, name, value] = /^([\w.-]+)\s*=(.*)$/.exec(text.trim()) ?? [];
  if (name === undefined || value === undefined) {
    throw new UsageError('bad-usage', 'Give name=value, such as compression.type=gzip.');
  }
  return [name, value.trim()];
}

function spell(amount: number, units: Record<string, number>, smallestUnit: string): string {
  const fitting = Object.entries(units).find(([, factor]) => amount > 0 && amount % factor === 0);
  return fitting ? `${amount / fitting[1]} ${fitting[0]}` : `${amount} ${smallestUnit}`;
}

/** Text that parses back to exactly this size, which the rounded figures of `formatBytes` do not. */
export function spellBytes(bytes: number): string {
  return spell(bytes, { GB: 1e9, GiB: 2 ** 30, MB: 1e6, MiB: 2 ** 20, kB: 1e3, KiB: 2 ** 10 }, 'B');
}

export function spellSeconds(seconds: number): string {
  return spell(seconds, { h: 3600, min: 60 }, 's');
}
