import fc from 'fast-check';
import { failure } from '../../../../tests/support/failure';
import { parseBytes, parseNumber, parseSeconds } from '../../base/units';
import { parseSizes, parseTopicSetting, parseValues, spellBytes, spellSeconds, spellSizes } from './typed-order';

test('sizes come out ascending and once each, however they were spaced', () => {
  expect(parseSizes(' 10 kB,100 , 1KB, 1000, ')).toEqual([100, 1000, 10_000]);
});

test.each([
  ...['1,000', '1,500', '10,240', '16,384', '64,128', '102,400', '524,288', '1,500,2,500', '1,5kB', '12,5kB'].map(
    (text) => [text, `"${text}" could be one number`],
  ),
  ['100, 1,500 B', '"1,500B"'],
  ['2,5 kB', '"2,5kB"'],
  ['1.500', '1.5 or 1500'],
  ['16.384', 'whole number of bytes'],
  ['100,,1kB', '""'],
  ['0', 'A message has 1 to'],
  ['17MB', 'A message has 1 to'],
  [Array.from({ length: 21 }, (_, index) => index + 1).join(), 'at most 20'],
])('the sizes %s are refused', (text, message) => {
  expect(() => parseSizes(text)).toThrow(failure('bad-quantity', message));
});

test.each([
  ['100,1kB,10kB', [100, 1000, 10_000]],
  ['128,256,512', [128, 256, 512]],
  ['10,100,1000', [10, 100, 1000]],
  ['1, 500', [1, 500]],
  ['64B,128B', [64, 128]],
])('the sizes %s are a list', (text, sizes) => expect(parseSizes(text)).toEqual(sizes));

test('sizes that are spelled for a command read back', () => {
  const sizes = fc.uniqueArray(fc.integer({ min: 1, max: 2000 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(sizes, (some) => expect(parseSizes(spellSizes(some))).toEqual(some.toSorted((a, b) => a - b))),
    { seed: 1 },
  );
});

test("a study's values are not cut at a comma inside a number", () => {
  expect(['1,3,5', '1,100', '0,16KiB,64KiB', '1,100,10000'].map((text) => parseValues(text).length)).toEqual([
    3, 2, 3, 3,
  ]);
  for (const text of ['1,000, 10,000', '16,384, 65,536', '1,5, 2,5']) {
    expect(() => parseValues(text)).toThrow(failure('bad-quantity', 'could be one number'));
  }
});

test.each(['', '-1', '1e3', '0x10', '3 brokers', '1,500', '1.000'])('"%s" is no number', (text) => {
  expect(() => parseNumber(text)).toThrow(failure('bad-quantity'));
});

test("a topic setting's value may hold an equals sign", () => {
  expect(parseTopicSetting(' a.b = c=d ')).toEqual(['a.b', 'c=d']);
  expect(() => parseTopicSetting('gzip')).toThrow(failure('bad-usage', 'name=value'));
});

test('what is spelled reads back exactly', () => {
  expect([0, 999, 16_384, 20e6].map(spellBytes)).toEqual(['0 B', '999 B', '16 KiB', '20 MB']);
  const amounts = fc.tuple(fc.nat(100_000), fc.constantFrom(1, 60, 1000, 1024, 3600, 1e6)).map(([a, b]) => a * b);
  fc.assert(
    fc.property(amounts, (n) => parseBytes(spellBytes(n)) === n && parseSeconds(spellSeconds(n)) === n),
    { seed: 1 },
  );
});
