import fc from 'fast-check';
import { type DiskReadings, trendOf } from './disk-trend';

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const GB = 1e9;

/** As a runner has them: hourly, and closer together towards now. `bytesAt` takes seconds up to 0. */
function readingsOf(pastSeconds: number, bytesAt: (seconds: number) => number): DiskReadings {
  const seconds = [];
  for (let age = 0; age <= pastSeconds; age += Math.min(HOUR, Math.max(15, age / 32))) {
    seconds.unshift(-age);
  }
  return { seconds, bytes: seconds.map(bytesAt) };
}

const teeth =
  (period: number, phase = 0) =>
  (at: number) =>
    (((at / period + phase) % 1) + 1) % 1;
const wave =
  (period: number, phase = 0) =>
  (at: number) =>
    (1 + Math.sin(2 * Math.PI * (at / period + phase))) / 2;
const paceOf = (pastSeconds: number, bytesAt) => trendOf(readingsOf(pastSeconds, bytesAt)).paces.at(-1);
/** In GB a day. */
const growthOf = (pastSeconds: number, bytesAt) => (paceOf(pastSeconds, bytesAt).bytesPerSecond * DAY) / GB;

const cycles = fc.record({
  shape: fc.constantFrom(teeth, wave),
  period: fc.constantFrom(5 * MINUTE, 17 * MINUTE, HOUR, 5 * HOUR, DAY, 7 * DAY),
  phase: fc.integer({ min: 0, max: 99 }).map((percent) => percent / 100),
  count: fc.constantFrom(2.1, 3.5, 15, 100),
});

test('teeth and cycles are no growth, at any phase, and their top is known', () => {
  fc.assert(
    fc.property(cycles, ({ shape, period, phase, count }) => {
      const bytesAt = (at) => 500 * GB + 200 * GB * shape(period, phase)(at);
      const { bytesPerSecond, toPeakBytes } = paceOf(Math.min(15 * DAY, count * period), bytesAt);
      expect(bytesPerSecond).toBe(0);
      expect((bytesAt(0) + toPeakBytes) / (700 * GB)).toBeCloseTo(1, 1);
    }),
    { seed: 16, numRuns: 400 },
  );
});

test('growth under teeth and cycles is found', () => {
  fc.assert(
    fc.property(cycles, ({ shape, period, phase, count }) => {
      const past = Math.min(15 * DAY, Math.max(3.5, count) * period);
      fc.pre(past > 3 * period);
      const bytesAt = (at) => 600 * GB + (150 * GB * at) / past + 60 * GB * shape(period, phase)(at);
      expect(Math.abs((paceOf(past, bytesAt).bytesPerSecond * past) / (150 * GB) - 1)).toBeLessThan(0.15);
    }),
    { seed: 16, numRuns: 400 },
  );
});

const usual = (at) => 400 * GB + 5 * GB * teeth(10 * MINUTE)(at) + 80 * GB * wave(DAY, 0.3)(at);
const since = (seconds: number) => (at: number) => Math.max(0, at + seconds);

test.each([
  ['a step two days ago', (at) => usual(at) + (at > -2 * DAY ? 200 * GB : 0)],
  ['a step three hours ago', (at) => usual(at) + (at > -3 * HOUR ? 200 * GB : 0)],
  ['growth that ended three days ago', (at) => usual(at) + (Math.min(at + 3 * DAY, 0) * 20 * GB) / DAY + 100 * GB],
  ['a restart that showed no logs', (at) => (at > -40 && at < -10 ? 0 : usual(at))],
])('%s is no growth', (_, bytesAt) => {
  expect(growthOf(14 * DAY, bytesAt)).toBeLessThan(8);
});

test.each([
  ['amid a daily cycle', usual],
  ['after a clean-up', (at) => usual(at) + (at < -2 * DAY ? 450 * GB : 0)],
])('a producer that runs away is seen within half an hour, %s', (_, before) => {
  const bytesAt = (at) => before(at) + (since(30 * MINUTE)(at) * 150 * GB) / HOUR;
  const { bytesPerSecond, seconds } = paceOf(14 * DAY, bytesAt);
  expect(Math.abs((bytesPerSecond * HOUR) / (150 * GB) - 1)).toBeLessThan(0.25);
  expect(seconds).toBeGreaterThan(15 * MINUTE);
});

test('a few readings tell nothing', () => {
  expect(trendOf(readingsOf(60, (at) => GB + at))).toBeNull();
});
