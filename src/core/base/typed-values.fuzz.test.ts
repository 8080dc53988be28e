import fc from 'fast-check';
import { attempt, fuzzing, garbledText, longRuns } from '../../../tests/support/fuzz';
import * as typed from '../testing/order/typed-order';
import { parseDayRanges, parseShare } from '../planning/sizing/order';
import { parseSizingField } from '../planning/sizing/typed';
import { parseBytes, parseBytesPerSecond, parseNumber, parseSeconds } from './units';

const isAmount = (value) => Number.isFinite(value) && value >= 0;
const within = (lowest, highest) => (value) => value >= lowest && value <= highest;

describe.each([
  ['a size', parseBytes, ['1.5 KiB', '100'], (bytes) => Number.isInteger(bytes) && bytes >= 0],
  ['a rate', parseBytesPerSecond, ['20MB/s'], isAmount],
  ['a duration', parseSeconds, ['30s', '1.5 h'], isAmount],
  ['a number', parseNumber, ['1.5'], isAmount],
  ['a share', parseShare, ['-30%', '0.3'], Number.isFinite],
  ['a multiplier', typed.parseMultiplier, ['1.5x'], within(Number.MIN_VALUE, 1000)],
  ['a broker count', typed.parseBrokerCount, ['24'], within(1, 99_999)],
  ['a switch', typed.parseSwitch, ['on'], (value) => typeof value === 'boolean'],
  ['sizes', typed.parseSizes, ['100,1kB'], (sizes) => sizes.length > 0 && sizes.every(within(1, 16e6))],
  ['a topic setting', typed.parseTopicSetting, ['a.b=c'], ([name]) => /^[\w.-]+$/.test(name)],
  ['a variation', typed.parseVariation, ['acks=1,all'], ({ values }) => new Set(values).size >= 2],
  ['a moment', (text) => typed.parseMoment(text, 1.8e12), ['now-1h', '2026-03-01 2:40Z'], within(0, 4e12)],
  ['a percentile', (text) => parseSizingField('percentile', text), ['p95'], within(50, 100)],
  ['days', parseDayRanges, ['2026-11-27,2026-12-24..2026-12-26'], (ranges) => ranges.every(([a, b]) => a <= b)],
  ['a broker loss', (text) => parseSizingField('brokerLossRatio', text), ['20%'], within(0, 0.9)],
])('%s', (_name, parse, samples, isSound) => {
  test('is sound or refused, whatever is typed', () => {
    samples.forEach((sample) => expect(isSound(parse(sample))).toBe(true));
    const property = fc.property(garbledText(...samples), (text) => {
      const { value, refusal } = attempt(() => parse(text));
      return refusal !== undefined || isSound(value);
    });
    fc.assert(property, fuzzing(500));
  });

  test('gets through long text', () => {
    const values = longRuns(samples[0]).flatMap((text) => [attempt(() => parse(text)).value].filter(Boolean));
    expect(values.filter((value) => !isSound(value))).toEqual([]);
  });
});

test('a moment reads back from ISO 8601', () => {
  const property = fc.property(fc.nat(3.9e12), (ms) => typed.parseMoment(new Date(ms).toISOString(), 0) === ms);
  fc.assert(property, fuzzing(300));
});
