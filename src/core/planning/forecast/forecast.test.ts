import { backTest, plain, rough } from '../../../../tests/support/forecast-record';
import { daysUntil, forecastOf, PEAK_LIMIT, peaksOf } from '../../../../tests/support/peak-histories';
import { NO_PROSPECT } from '../../cluster/disks/projection';
import { outlookOf } from './forecast';

const WEEK = [1, 0.97, 0.95, 0.96, 0.9, 0.6, 0.55];
const cycle = (day) => WEEK[(day + 700) % 7];
const wobble = (day) => 1 + 0.02 * Math.sin(day * 2.4);
/** Its busiest weekday reaches the line in 40 days. */
const growing = (day) => 0.8 * Math.exp(0.004 * (day - 40)) * cycle(day) * wobble(day);

test('growth gives a range around the day on which the busiest weekday reaches the line', () => {
  const { outcome, earliest, likely, latest, growthRatio, summary } = forecastOf(peaksOf(60, growing));
  expect(outcome).toBe('crossing');
  expect(daysUntil(earliest)).toBeLessThanOrEqual(40);
  expect(daysUntil(latest)).toBeGreaterThanOrEqual(40);
  expect(daysUntil(latest) - daysUntil(earliest)).toBeLessThan(25);
  expect(growthRatio).toBeCloseTo(0.127, 2);
  expect(summary).toContain(`between ${earliest} and ${latest}, most likely in ${daysUntil(likely)} days`);
});

test('a crossing that is due today has not been reached yet', () => {
  const forecast = forecastOf(peaksOf(60, growing));
  const eveningMs = Date.parse(`${forecast.likely}T18:00Z`);
  expect(outlookOf(forecast, eveningMs).likelySeconds).toBe(6 * 3600);
  expect(outlookOf({ ...forecast, outcome: 'reached' }, eveningMs).likelySeconds).toBe(0);
});

test.each([21, 24, 33, 91])('a weekly cycle without growth forecasts no crossing, from %i days', (days) => {
  for (let shift = 0; shift < 7; shift++) {
    const exact = forecastOf(peaksOf(days, (day) => 0.78 * cycle(day + shift)));
    expect(exact).toMatchObject({ outcome: 'no-crossing', earliest: null, likely: null, growthRatio: null });
    expect(forecastOf(peaksOf(days, (day) => 0.7 * cycle(day + shift) * wobble(day))).outcome).toBe('no-crossing');
  }
});

test('one spike, on whichever day, does not move the date', () => {
  const calm = daysUntil(forecastOf(peaksOf(60, growing)).likely);
  for (let spikeDay = -60; spikeDay < 0; spikeDay += spikeDay < -8 ? 5 : 1) {
    const { likely, peaks } = forecastOf(peaksOf(60, (day) => growing(day) * (day === spikeDay ? 3 : 1)));
    expect(Math.abs(daysUntil(likely) - calm)).toBeLessThanOrEqual(1);
    expect(peaks.filter(({ isStray }) => isStray).map(({ date }) => daysUntil(date))).toEqual([spikeDay]);
  }
});

test('a rise that has lasted for days is no spike', () => {
  const { likely, steps } = forecastOf(peaksOf(60, (day) => growing(day) * (day >= -3 ? 1.12 : 1)));
  expect(daysUntil(likely)).toBeLessThan(20);
  expect(steps).toEqual([{ date: '2026-05-29', changeRatio: expect.closeTo(0.12, 1) }]);
});

test('peaks that are over the line have reached it, even in a short history', () => {
  expect(forecastOf(peaksOf(4, () => 0.85))).toMatchObject({ outcome: 'reached', likely: '2026-06-01' });
  expect(forecastOf(peaksOf(30, (day) => (cycle(day) === 1 ? 0.85 : 0.3))).outcome).toBe('reached');
});

test('further brokers and a new limit apply to all of the past', () => {
  const peaks = peaksOf(60, growing);
  peaks.at(-1).brokerCount = 6;
  const doubled = {
    ...PEAK_LIMIT,
    points: [{ ...PEAK_LIMIT.points[0], messagesPerSecond: 12e4, bytesPerSecond: 12e7 }],
  };
  expect(daysUntil(forecastOf(peaks).likely)).toBeGreaterThan(200);
  expect(forecastOf(peaks).likely).toBe(forecastOf(peaksOf(60, growing), doubled).likely);
});

test.each([
  ['no history', [], 'the history has 0'],
  ['20 days', peaksOf(20, growing), 'the history has 20'],
  ['days that were watched only by night', peaksOf(60, growing).map((peak) => ({ ...peak, hourBits: 255 })), 'has 0'],
  ['no traffic', peaksOf(60, () => 0), 'the history has 0'],
  ['a history that ended', peaksOf(60, growing).slice(0, -8), 'in the last 7'],
])('with %s there is not enough data', (_what, peaks, words) => {
  expect(forecastOf(peaks)).toMatchObject({
    outcome: 'unknown',
    likely: null,
    summary: expect.stringContaining(words),
  });
});

test('without a limit there is no line', () => expect(forecastOf(peaksOf(60, growing), null).outcome).toBe('unknown'));

describe('a step is neither growth nor a dip', () => {
  const stepping =
    (before, after, day, days = 1) =>
    (each) =>
      (before + (after - before) * Math.min(1, Math.max(0, (each - day + 1) / days))) * cycle(each) * wobble(each);

  test.each([
    ['left two weeks ago', 91, stepping(0.85, 0.4, -14), 0.4],
    ['arrived six weeks ago', 91, stepping(0.45, 0.68, -42), 0.68],
    ['left, and only the whole history has 21 days', 22, stepping(0.85, 0.4, -14), 0.4],
    ['left a week ago', 60, stepping(0.85, 0.4, -7), 0.4],
    ['arrived four days ago', 60, stepping(0.45, 0.68, -4), 0.68],
    ['took ten days to arrive', 91, stepping(0.45, 0.68, -35, 10), 0.68],
    ['is small', 91, stepping(0.62, 0.68, -42), 0.68],
    ['has no weekly cycle', 91, (day) => (0.4 * cycle(day) + (day >= -30 ? 0.28 : 0)) * wobble(day), 0.68],
    ['came after another', 91, (day) => stepping(0.3, 0.5, -60)(day) * (day >= -25 ? 1.36 : 1), 0.68],
  ])('a tenant that %s', (_what, days, curve, level) => {
    const { outcome, growthRatio, projection, peaks } = forecastOf(peaksOf(days, curve));
    expect([outcome, growthRatio]).toEqual(['no-crossing', null]);
    expect(Math.abs(projection[0].likely - level)).toBeLessThan(0.025);
    expect(peaks.filter(({ isStray }) => isStray)).toEqual([]);
  });

  test('growth goes on through a step, a holiday and a gap', () => {
    const troubled = (day) => growing(day) * (day < -30 ? 1.8 : 1) * (day >= -20 && day < -8 ? 0.6 : 1);
    const { likely, steps } = forecastOf(peaksOf(91, troubled).filter((_, index) => index < 20 || index > 30));
    expect(Math.abs(daysUntil(likely) - 42)).toBeLessThan(6);
    expect(steps).toEqual([{ date: '2026-05-02', changeRatio: expect.closeTo(-0.44, 1) }]);
  });

  test('a fall of a few days may be a holiday', () => {
    const { likely, steps } = forecastOf(peaksOf(60, (day) => growing(day) * (day >= -5 ? 0.5 : 1)));
    expect(Math.abs(daysUntil(likely) - 42)).toBeLessThan(6);
    expect(steps).toEqual([]);
  });

  test('but a step every few weeks is growth', () => {
    const stairs = (day) => 0.7 * 1.15 ** Math.ceil((day + 8) / 20 - 1) * cycle(day) * wobble(day);
    expect(daysUntil(forecastOf(peaksOf(91, stairs)).likely)).toBeLessThan(40);
  });
});

test('growth that has begun counts in full, and growth that has ended does not', () => {
  const begun = forecastOf(peaksOf(91, (day) => 0.6 * Math.exp(0.01 * Math.max(day, -21)) * cycle(day) * wobble(day)));
  expect(Math.abs(daysUntil(begun.likely) - 31)).toBeLessThan(6);
  const ended = (day) => 0.7 * Math.exp(0.01 * Math.min(day + 35, 0)) * cycle(day) * wobble(day);
  expect(forecastOf(peaksOf(91, ended)).outcome).toBe('no-crossing');
});

test('its past error is small on steady growth, and owns up to a step that it could not foresee', () => {
  const steady = forecastOf(peaksOf(91, growing)).pastError;
  expect(steady).toMatchObject({ daysAhead: 28, trials: { length: 6 } });
  expect(steady.worstError).toBeLessThan(0.02);
  const stepped = forecastOf(peaksOf(91, (day) => (day < -14 ? 0.85 : 0.4) * cycle(day) * wobble(day))).pastError;
  expect(stepped.worstError).toBeCloseTo(0.45, 1);
  expect(stepped.medianError).toBeLessThan(0.03);
  expect(forecastOf(peaksOf(27, growing)).pastError).toBeNull();
  expect(forecastOf(peaksOf(28, growing)).pastError.trials).toHaveLength(1);
});

describe('of every resource', () => {
  const withRatios = (traffic, ratiosOn) =>
    peaksOf(60, traffic).map((peak, at) => ({ ...peak, ratios: ratiosOn(at - 60) }));
  const flat = (day) => 0.7 * cycle(day) * wobble(day);

  test('the one that crosses first is named, though another is fuller', () => {
    const ratiosOn = (day) => ({ cpu: growing(day - 60), 'network-out': growing(day), partitions: 0.75 });
    const { resource, likely, resources } = forecastOf(withRatios(flat, ratiosOn));
    expect([resource, likely]).toEqual(['network-out', forecastOf(peaksOf(60, growing)).likely]);
    expect(resources.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
      'network-out crossing',
      'cpu crossing',
      'partitions no-crossing',
      'boundary no-crossing',
    ]);
  });

  test('added brokers are no fall in demand, whether or not they took their share', () => {
    const added = (share) =>
      withRatios(flat, (day) => ({ cpu: growing(day) * (day < -20 ? share : 1) })).map((peak, at) => {
        return { ...peak, brokerCount: at < 40 ? 3 : 4 };
      });
    [4 / 3, 1].forEach((share) => expect(Math.abs(daysUntil(forecastOf(added(share)).likely) - 42)).toBeLessThan(6));
  });

  test("an estimate's likely rate stands in for a limit", () => {
    const estimated = forecastOf(peaksOf(60, growing), null, { estimatedBytesPerSecond: 60e6 });
    expect(estimated).toMatchObject({ basis: 'estimated', likely: forecastOf(peaksOf(60, growing)).likely });
  });

  test("a disk's date follows from its own projection, and not from its peaks", () => {
    const diskOf = (traffic, prospect) => {
      const disk = {
        broker: 'a',
        paths: [],
        totalBytes: 1e12,
        usedBytes: 6e11,
        ...NO_PROSPECT,
        doubts: [],
        ...prospect,
      };
      const peaks = withRatios(traffic, (day) => ({ 'disk-space': 0.6 + day / 300 }));
      const { outcome, likely } = forecastOf(peaks, PEAK_LIMIT, { disks: [disk] }).resources.find(
        ({ name }) => name === 'disk-space',
      );
      return [outcome, daysUntil(likely)];
    };
    const levelling = { outcome: 'levels-off', levelBytes: 6.2e11 };
    expect(diskOf(flat, { outcome: 'fills', secondsToFull: 41 * 86_400 })).toEqual(['crossing', 20]);
    expect(diskOf(flat, levelling)).toEqual(['no-crossing', Infinity]);
    expect(diskOf(flat, { ...levelling, levelBytes: 9e11 })).toEqual(['crossing', 0]);
    expect(diskOf(flat, { usedBytes: 9.7e11 })).toEqual(['reached', 0]);
    // The level rises with the traffic, and without a projection the peaks are all that there is.
    expect(diskOf(growing, levelling)).toEqual(['crossing', expect.closeTo(55, -1.3)]);
    expect(diskOf(flat, {})).toEqual(diskOf(growing, levelling));
  });

  test('without a limit a crossing is told, and calm only where the traffic does not grow', () => {
    const outcomeOf = (traffic, ratios) => forecastOf(withRatios(traffic, ratios), null).outcome;
    expect(outcomeOf(growing, (day) => ({ handlers: growing(day) }))).toBe('crossing');
    expect(outcomeOf(flat, () => ({ handlers: 0.1 }))).toBe('no-crossing');
    expect(outcomeOf(growing, () => ({ handlers: 0.1 }))).toBe('unknown');
    expect(outcomeOf(flat, () => ({ partitions: 0.1 }))).toBe('unknown');
  });

  test('an estimate that could not be read may hide an earlier date', () => {
    const lack = { code: 'estimate-unread', message: 'It timed out.' } as const;
    const peaks = withRatios(growing, (day) => ({ handlers: growing(day) }));
    expect(forecastOf(peaks, null, { lack })).toMatchObject({ outcome: 'unknown', problem: lack });
  });
});

describe('on seeded histories', () => {
  test.each([
    ['steady growth', plain({ growth: 'straight' }), 0.85],
    ['a level that wanders', plain({ growth: 'compounding', walk: 0.01 }), 0.65],
    ['a rough history', rough, 0.65],
  ])('the range holds the true date of %s, and is of use', (_what, draw, leastDated) => {
    const { dated, held, closed } = backTest(draw, 50);
    expect(dated).toBeGreaterThan(leastDated);
    expect(held).toBeGreaterThan(0.88);
    expect(closed).toBeGreaterThan(0.5);
  });

  test('noise seldom passes for growth', () =>
    expect(backTest(plain({ growth: 'none' }), 60).dated).toBeLessThan(0.03));
});
