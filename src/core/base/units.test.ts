import fc from 'fast-check';
import { failure } from '../../../tests/support/failure';
import { UsageError } from './failure';
import {
  formatBytes,
  formatBytesPerSecond,
  formatCount,
  formatPercent,
  formatPercentAgainst,
  formatSeconds,
  formatSetSeconds,
  formatThreshold,
  parseBytes,
  parseBytesPerSecond,
  parseSeconds,
} from './units';

describe('parsing', () => {
  test.each([
    ['100', 100],
    ['100B', 100],
    ['1kB', 1000],
    [' 1 KB ', 1000],
    ['16KiB', 16_384],
    ['1.1kB', 1100],
    ['.5MB', 500_000],
    ['2mb', 2e6],
    ['1GiB', 2 ** 30],
  ])('the size %j is %d bytes', (text, bytes) => expect(parseBytes(text)).toBe(bytes));

  test.each(['', 'kB', '-1', '1,5kB', '1e3', '1k', '1 kB/s', '1constructor'])('%j is not a size', (text) => {
    expect(() => parseBytes(text)).toThrow(UsageError);
    expect(() => parseBytes(text)).toThrow(failure('bad-quantity', `"${text}"`));
  });

  test.each(['20MB/s', '20 MB / sec', '20MB', '20000000'])('%j is 20 MB/s', (text) => {
    expect(parseBytesPerSecond(text)).toBe(20e6);
  });

  test.each(['20Mb/s', '20Mbit/s', '1Gbps'])('%j is refused, because it may mean bits', (text) => {
    expect(() => parseBytesPerSecond(text)).toThrow(failure('bad-quantity', `"${text}"`, 'bits'));
  });

  test('a rate per minute is not taken for one per second', () => {
    expect(() => parseBytesPerSecond('20MB/min')).toThrow(failure('bad-quantity', '20MB/min'));
  });

  test('a duration needs its unit', () => {
    expect(['500ms', '30s', '20m', '1.5h', '1d'].map(parseSeconds)).toEqual([0.5, 30, 1200, 5400, 86_400]);
    expect(() => parseSeconds('30')).toThrow(failure('bad-quantity', '"30"'));
  });
});

test('a capital M is not taken for minutes', () => {
  expect(() => parseSeconds('6M')).toThrow(failure('bad-quantity', 'months'));
});

describe('thresholds', () => {
  test('are never rounded into another value', () => {
    expect([0.875, 0.95, 1 - 0.875, 1 - 0.7, 0.9995].map(formatThreshold).join(' ')).toBe('87.5% 95% 12.5% 30% 99.95%');
    expect([150, 180, 216_000, 7260, 2_592_000, 0.5].map(formatSetSeconds).join()).toBe(
      '150 s,3 min,60 h,121 min,30 days,0.5 s',
    );
  });

  test('a figure is shown on its own side of one', () => {
    const share = (steps) => fc.integer({ min: 0, max: steps }).map((step) => 0.8 + step / steps / 10);
    fc.assert(
      fc.property(share(997), share(100), (ratio, threshold) => {
        const gap = parseFloat(formatPercentAgainst(ratio, threshold)) - parseFloat(formatThreshold(threshold));
        expect(Math.sign(gap)).toBe(Math.sign(ratio - threshold));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('formatting', () => {
  test.each([
    [0, '0 B'],
    [999, '999 B'],
    [999.6, '1 kB'],
    [16_384, '16.4 kB'],
    [999_999, '1 MB'],
    [60e9, '60 GB'],
  ])('%d bytes read %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));

  test('a formatted rate parses back to within its three digits', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1e14 }), (rate) => {
        expect(Math.abs(parseBytesPerSecond(formatBytesPerSecond(rate)) / rate - 1)).toBeLessThanOrEqual(0.005);
      }),
      { seed: 1 },
    );
  });

  test('counts, shares and times are rounded for reading', () => {
    expect([formatCount(61_234), formatPercent(0.954)]).toEqual(['61,200', '95%']);
    expect([45, 600, 9000, 259_200].map(formatSeconds)).toEqual(['45 s', '10 min', '2.5 h', '3 days']);
  });
});
