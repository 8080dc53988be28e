import { UsageError } from './failure';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const BYTE_UNITS: Record<string, number> = {
  '': 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  tb: 1e12,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
  tib: 2 ** 40,
};
const SECOND_UNITS: Record<string, number> = { ms: 0.001, s: 1, sec: 1, m: 60, min: 60, h: 3600, d: 86_400 };

const adviceOnCommas = (text: string) =>
  /\d,\d/.test(text) ? ' Write a number with a decimal point and no commas.' : '';

/** Half the world writes fifteen hundred as 1.500, and nobody who means one and a half needs the last zero. */
function refuseGroupingPoint(text: string): void {
  const [, number] = /^\s*([1-9]\d{0,2}\.\d\d0)\s*b?\s*$/i.exec(text) ?? [];
  if (number) {
    const readings = `${Number(number)} or ${number.replace('.', '')}`;
    throw new UsageError('bad-quantity', `"${text.trim()}" could mean ${readings}. Write one of those.`);
  }
}

function parseQuantity(text: string, units: Record<string, number>, expected: string, typed = text): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?|\.\d+)\s*([a-z]*)$/i.exec(text.trim()) ?? [];
  const factor = Object.hasOwn(units, unit.toLowerCase()) ? units[unit.toLowerCase()] : undefined;
  const quantity = Number(amount) * (factor ?? NaN);
  if (!Number.isFinite(quantity)) {
    throw new UsageError('bad-quantity', `"${typed}" is not ${expected}.${adviceOnCommas(text)}`);
  }
  return quantity;
}

function parseByteQuantity(text: string, expected: string, typed: string): number {
  // By convention Mb is a megabit, but people also type it for a megabyte: a factor of eight is too much to guess.
  if (/[MGT]b\s*$|bit|bps/.test(text)) {
    throw new UsageError('bad-quantity', `"${typed}" could mean bits or bytes. Give bytes, with a capital B: MB, GB.`);
  }
  refuseGroupingPoint(text);
  return parseQuantity(text, BYTE_UNITS, expected, typed);
}

export function parseNumber(text: string): number {
  if (!/^\s*\d+(\.\d+)?\s*$/.test(text) || Number(text) === Infinity) {
    throw new UsageError('bad-quantity', `Give a number.${adviceOnCommas(text)}`);
  }
  refuseGroupingPoint(text);
  return Number(text);
}

/** "100", "1kB", "1 KB", "16KiB". kB is 1000 bytes in any letter case. */
export function parseBytes(text: string): number {
  const bytes = parseByteQuantity(text, 'a size, such as 100, 1kB or 16KiB', text);
  // 16.384 is a number with a thousands separator, or lacks its unit. Either way it is not 16 B.
  if (/^\s*[1-9]\d{0,2}\.\d{3}\s*b?\s*$/i.test(text)) {
    throw new UsageError(
      'bad-quantity',
      `"${text}" is not a whole number of bytes. Leave out the point, or give a unit.`,
    );
  }
  return Math.round(bytes);
}

export function parseBytesPerSecond(text: string): number {
  return parseByteQuantity(text.replace(/\/\s*s(ec)?\s*$/i, ''), 'a rate, such as 20MB/s', text);
}

const BIT_PREFIXES: Record<string, number> = { '': 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12 };

/** For hardware, where a bare number or a bare prefix is more likely a slip than a count of bytes. */
function parseCapacity(text: string, typed: string, examples: string): number {
  if (/^\s*0+(\.0+)?\s*$/.test(text)) {
    return 0;
  }
  if (/^\s*[\d.]+\s*([kmgt]i?)?\s*$/i.test(text) || /\d\s*([kKmMgGtT]i?)?b\s*$/.test(text)) {
    throw new UsageError('bad-quantity', `"${typed}" does not say whether it is bits or bytes. Write ${examples}.`);
  }
  return parseQuantity(text, BYTE_UNITS, `a quantity such as ${examples}`, typed);
}

/** "2TB", "500GiB", and Kubernetes' "500Gi". */
export function parseCapacityBytes(text: string): number {
  return Math.round(parseCapacity(text.replace(/(?<=[KMGT]i)\s*$/, 'B'), text, '2TB or 500GiB'));
}

/** In bytes a second. "10Gbit/s", "10Gbps" and "1.25GB/s" are one rate. */
export function parseCapacityRate(text: string): number {
  // A "10GB" card has ten gigabits, so reading that as bytes would give it eight times its rate.
  if (/\d\s*([kKMGT]i?)?B\s*$/.test(text)) {
    throw new UsageError('bad-quantity', `"${text}" is a size, and not a rate. Write 10Gbit/s or 1.25GB/s.`);
  }
  const amount = text.replace(/\s*\/\s*s(ec)?\s*$/i, '').replace(/Bps\s*$/, 'B');
  const [, bits, prefix = ''] = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*([kmgtKMGT]?)(?:[bB]its?|bps)\s*$/.exec(amount) ?? [];
  return bits === undefined
    ? parseCapacity(amount, text, '10Gbit/s or 1.25GB/s')
    : (Number(bits) * BIT_PREFIXES[prefix.toLowerCase()]!) / 8;
}

/** The unit is required: a bare 30 could be seconds or minutes. */
export function parseSeconds(text: string): number {
  // In Grafana's time picker, that is a month.
  if (/\d\s*M\s*$/.test(text)) {
    throw new UsageError(
      'bad-quantity',
      `"${text}" could mean minutes or months. Write min, or give days, such as 30d.`,
    );
  }
  return parseQuantity(text, SECOND_UNITS, 'a duration, such as 30s, 20m or 2h');
}

const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return threeDigits.format(count);
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.abs(rounded)) / 3)));
  return `${formatCount(rounded / 1000 ** power)} ${units[power]}`;
}

export function formatBytesPerSecond(bytesPerSecond: number): string {
  return `${formatBytes(bytesPerSecond)}/s`;
}

export function formatPercent(ratio: number): string {
  return `${Math.round(ratio * 100)}%`;
}

/** For a share that someone has set, which `formatPercent` would turn into another: 0.875 is "87.5%". */
export function formatThreshold(ratio: number): string {
  const exact = Number((ratio * 100).toFixed(8));
  // A line that is worked out from two others, as the handlers' warning line is, may never end.
  return `${exact === Number(exact.toFixed(4)) ? exact : Number(exact.toFixed(2))}%`;
}

/** For a figure beside its threshold: with a decimal where it would otherwise read as on it, or on its other side. */
export function formatPercentAgainst(ratio: number, threshold: number): string {
  if (ratio === threshold) {
    return formatThreshold(ratio);
  }
  const shownGap = parseFloat(formatPercent(ratio)) - parseFloat(formatThreshold(threshold));
  const away = ratio < threshold ? Math.floor : Math.ceil;
  return shownGap * (ratio - threshold) > 0 ? formatPercent(ratio) : `${away(ratio * 1000) / 10}%`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 120) {
    return `${Math.round(seconds)} s`;
  }
  if (seconds < 7200) {
    return `${Math.round(seconds / 60)} min`;
  }
  return seconds < 172_800 ? `${Number((seconds / 3600).toFixed(1))} h` : `${Math.round(seconds / 86_400)} days`;
}

/** For a time that someone has set, which `formatSeconds` would turn into another: 150 s is not "3 min". */
export function formatSetSeconds(seconds: number): string {
  const rounded = formatSeconds(seconds);
  if (!(seconds >= 0 && seconds < Infinity) || parseSeconds(rounded.replace('days', 'd')) === seconds) {
    return rounded;
  }
  const unit = seconds % 3600 === 0 ? 'h' : seconds % 60 === 0 ? 'min' : 's';
  return `${Number((seconds / SECOND_UNITS[unit]!).toFixed(3))} ${unit}`;
}
