/** The parts of a run as people type them, on the command line and in the form alike. */
import { UsageError } from '../../base/failure';
import { readZonedTimeMs } from '../../base/times';
import { MOST_VARIANTS } from '../study';
import { parseBytes, parseNumber, parseSeconds } from '../../base/units';
import { MOST_MESSAGE_BYTES } from '../../capacity/workload';
import { MOST_MULTIPLIER, MOST_SIZES } from './run-order';

export function parseMessageBytes(text: string): number {
  const bytes = parseBytes(text);
  if (bytes < 1 || bytes > MOST_MESSAGE_BYTES) {
    throw new UsageError('bad-quantity', `A message has 1 to ${MOST_MESSAGE_BYTES} bytes, not "${text}".`);
  }
  return bytes;
}

/**
 * Whether digits with commas and no spaces between them may well be one number: 1,500 and 16,384 and 1,5kB may, while
 * 1,3,5 and 100,1kB and 128,256,512 are lists.
 */
function mayBeOneNumber(word: string, hasSpacedCommas: boolean): boolean {
  if (/\d,0\d\d(?!\d)/.test(word) || (hasSpacedCommas && /^\d\d?,\d\d?[a-z]*$/i.test(word))) {
    return true;
  }
  // Whoever writes four digits in a row does not group them.
  if (/\d{4}/.test(word)) {
    return false;
  }
  const groups = /^[1-9]\d{0,2}(,\d{3})+(?![\d,])/.exec(word)?.[0].split(',');
  const isRising = groups?.every((group, at) => group.length === 3 && Number(group) > Number(groups[at - 1] ?? 0));
  const isGrouped = groups !== undefined && (!isRising || Number(groups.join('')) % 1024 === 0);
  return isGrouped || /(?<![\d.])([1-9],\d{3}(?!\d)|[1-9]\d?,\d\d?[a-z])/i.test(word);
}

const ambiguousIn = (text: string) =>
  text
    .replace(/(?<=\d)\s+(?=[a-z])/gi, '')
    .split(/,?\s+|,$/)
    .find((word) => mayBeOneNumber(word, /,\s+\S/.test(text)));

/** The items between commas. It refuses a comma that could be part of a number and still leave `leastItems`. */
function splitList(text: string, leastItems = 1): string[] {
  const items = text.replace(/,\s*$/, '').split(',');
  const word = items.length > leastItems && ambiguousIn(text);
  if (word) {
    throw new UsageError(
      'bad-quantity',
      `"${word}" could be one number or a list. Write a number without commas, such as 1500 or 1.5kB, and a list with a space after each comma.`,
    );
  }
  return items.map((item) => item.trim());
}

/** One word for a command line, which `parseSizes` reads back. */
export function spellSizes(sizesBytes: readonly number[]): string {
  return ambiguousIn(sizesBytes.join()) ? sizesBytes.map((size) => `${size}B`).join() : sizesBytes.join();
}

/** "100, 1kB", in any order. */
export function parseSizes(text: string): number[] {
  const sizes = [...new Set(splitList(text).map(parseMessageBytes))].sort((a, b) => a - b);
  if (sizes.length > MOST_SIZES) {
    throw new UsageError('bad-quantity', `Give at most ${MOST_SIZES} sizes.`);
  }
  return sizes;
}

export function parseTopicSetting(text: string): [name: string, value: string] {
  const [, name, value] = /^([\w.-]+)\s*=(.*)$/.exec(text.trim()) ?? [];
  if (name === undefined || value === undefined) {
    throw new UsageError('bad-usage', 'Give name=value, such as compression.type=gzip.');
  }
  return [name, value.trim()];
}

/** "1, 3, 5". */
export function parseValues(text: string): string[] {
  const values = [...new Set(splitList(text, 2))].filter(Boolean);
  if (values.length < 2 || values.length > MOST_VARIANTS) {
    throw new UsageError('bad-usage', `Give 2 to ${MOST_VARIANTS} different values, separated by commas.`);
  }
  return values;
}

export function parseVariation(text: string): { factor: string; values: string[] } {
  const [, factor, values] = /^(?:--)?([\w.-]+)\s*=(.*)$/.exec(text.trim()) ?? [];
  if (factor === undefined || values === undefined) {
    throw new UsageError('bad-usage', 'Give a setting and its values, such as consumer-groups=1,3,5.');
  }
  return { factor: factor.toLowerCase(), values: parseValues(values) };
}

export function parseSwitch(text: string): boolean {
  if (!/^(true|yes|on|false|no|off)$/i.test(text)) {
    throw new UsageError('bad-usage', 'Give true or false.');
  }
  return /^(true|yes|on)$/i.test(text);
}

export function parseMultiplier(text: string): number {
  const multiplier = parseNumber(text.replace(/[x×]\s*$/i, ''));
  if (multiplier === 0 || multiplier > MOST_MULTIPLIER) {
    throw new UsageError('bad-quantity', `Give a number over 0 and up to ${MOST_MULTIPLIER}, such as 1.5.`);
  }
  return multiplier;
}

export function parseBrokerCount(text: string): number {
  if (!/^\s*[1-9]\d{0,4}\s*$/.test(text)) {
    throw new UsageError('bad-quantity', 'Give a whole number of brokers.');
  }
  return Number(text);
}

/** "now-2h", milliseconds since 1970, or a time with its zone. Without one, it could be hours off. */
export function parseMoment(text: string, nowMs: number): number {
  const [isRelative, ago] = /^\s*now\s*(?:-(.+))?$/i.exec(text) ?? [];
  if (isRelative) {
    return nowMs - (ago ? parseSeconds(ago) * 1000 : 0);
  }
  const atMs = readZonedTimeMs(text);
  if (atMs === null) {
    throw new UsageError(
      'bad-quantity',
      'Give a time with its zone, such as 2026-03-01T02:40Z or 2026-03-01 03:40+01:00, or now-1h.',
    );
  }
  return atMs;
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
