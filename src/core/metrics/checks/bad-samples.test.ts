import fc from 'fast-check';
import { fuzzing } from '../../../../tests/support/fuzz';
import { changeValues, spoilOnce } from '../../../../tests/support/spoiled-pages';
import { inRing, SimulatedWatch, watchingAt } from '../../../../tests/support/watched-cluster';
import { ALERTS } from '../../alerts/catalog';
import { LastingPeaks } from '../../planning/peaks/lasting';

const STARTED = 'process_start_time_seconds 1700000000';
const COUNTS = /_total/;
const zeroed = (page) => changeValues(page, /^kafka/, () => 0);
const statesOf = (judgments) => [...new Set(judgments.map(({ state }) => state))];
const codesOf = ({ problems }) => problems.filter(({ state }) => state).map(({ code }) => code);
const utilizationsOf = (judgments) => judgments.flatMap(({ brokers }) => brokers[0].utilization?.binding.value ?? []);

function watching(behavior, count = 3) {
  const watch = new SimulatedWatch(count, { bytesPerSecond: 18e6 });
  watch.brokers[0].set(behavior);
  watch.run(330);
  return watch;
}

describe.each([
  ['with', STARTED],
  ['without', ''],
])('%s a start time', (_, extra) => {
  test('a page of zeros neither hides full handlers nor makes a flood', () => {
    const watch = watching({ idle: 0.05, extra });
    spoilOnce(watch, zeroed);
    const judgments = watch.run(420);
    expect(statesOf(judgments)).toEqual(['congested']);
    expect(utilizationsOf(judgments)).toEqual(judgments.map(() => expect.closeTo(0.3)));
  });

  test('a page of zeros is no restart, so it excuses no under-replication', () => {
    const watch = watching({ underReplicated: 4, extra });
    spoilOnce(watch, zeroed);
    expect(watch.run(420).map((now) => codesOf(now)[0])).toEqual(Array(28).fill('replicas-behind'));
  });

  test('a true restart is followed', () => {
    const watch = watching({ extra });
    watch.brokers[0].restart();
    watch.brokers[0].set({ bytesPerSecond: 6e6, extra: extra && 'process_start_time_seconds 1780272330' });
    watch.brokers[1].set({ underReplicated: 3 });
    expect(watch.after(90)).toMatchObject({ state: 'degraded', brokers: [{ presence: 'catching-up' }, {}, {}] });
    expect(utilizationsOf(watch.run(15))).toEqual([expect.closeTo(0.1)]);
  });
});

test('a repeated page does not make a plain broker a combined one', () => {
  const watch = watching({ idle: 0.97 });
  spoilOnce(watch, (_, previous) => previous);
  expect(statesOf(watch.run(480))).toEqual(['ok']);
});

test.each([30, 45, 60, 120, 420])('pages that stand still for %d s and go on never read high or low', (seconds) => {
  const watch = watching({ bytesPerSecond: 36e6 });
  let last;
  watch.rewrite = (page, index) => (index === 0 ? (last ??= page) : page);
  const during = watch.run(15 + seconds);
  watch.rewrite = (page) => page;
  const after = watch.run(360);
  const seen = utilizationsOf([...during, ...after]);
  expect(seen).toEqual(seen.map(() => expect.closeTo(0.6)));
  expect(statesOf(after.slice(4))).toEqual(['ok']);
});

test('counts of traffic that stand still and catch up, while idle time goes on, are no flood', () => {
  const watch = watching({ bytesPerSecond: 36e6 });
  const traffic = /^kafka_server_brokertopic.*\n/gm;
  let last;
  watch.rewrite = (page, index) =>
    index === 0 ? (last ??= page.match(traffic).join('')) + page.replace(traffic, '') : page;
  watch.run(60);
  watch.rewrite = (page) => page;
  expect(utilizationsOf(watch.run(120))).toEqual(Array(8).fill(expect.closeTo(0.6)));
});

test("a count that jumps in one page leaves the topics' rates true", () => {
  const watch = watching({}, 1);
  spoilOnce(watch, (page) => changeValues(page, /bytesin/, (value) => value * 10));
  expect(watch.run(90).map(({ topics }) => topics.get('orders').bytesPerSecond / 1e6)).toEqual(
    Array(6).fill(expect.closeTo(10.8, 1)),
  );
});

test.each([1e9, 1e13])('a count that leaps by %d and stays there is no traffic', (leap) => {
  const watch = watching({});
  watch.rewrite = (page) => changeValues(page, /bytesin/, (value) => value + leap);
  expect(utilizationsOf(watch.run(120))).toEqual(Array(8).fill(expect.closeTo(0.3)));
});

test.each([45, 900])('counts of traffic that read zero for %d s, while idle time goes on, are not calm', (seconds) => {
  const watch = watching({ bytesPerSecond: 58.8e6 }, 1);
  watch.rewrite = (page) => changeValues(page, /brokertopic/, () => 0);
  const during = watch.run(seconds);
  watch.rewrite = (page) => page;
  const after = watch.run(120);
  expect(codesOf(during.at(-1))).toEqual(['series-unclear']);
  expect(statesOf([...during, ...after])).not.toContain('ok');
  expect(after.at(-1).state).toBe('near-limit');
});

test('a true rise is followed within the minute, and bursts that come every minute count', () => {
  const watch = watching({});
  watch.setAll({ bytesPerSecond: 58.8e6 });
  expect(utilizationsOf(watch.run(60)).at(-1)).toBeCloseTo(0.98);
  const bursts = Array.from({ length: 24 }, (_, turn) => {
    watch.setAll({ bytesPerSecond: turn % 4 === 0 ? 60e6 : 0 });
    return utilizationsOf(watch.run(15))[0];
  });
  expect(bursts.slice(-4).reduce((a, b) => a + b) / 4).toBeCloseTo(0.25);
});

test('no yes rests on a broker whose newest sample is left out', () => {
  const watch = watchingAt([0.3, 0.3, 0.3]);
  watch.metadata = inRing(3);
  watch.run(330);
  spoilOnce(watch, zeroed);
  expect(watch.run(30).map(({ losses }) => losses.answer.outcomes[0].verdict)).toEqual(['unknown', 'yes']);
});

describe('a series that goes', () => {
  const cases = [
    ['idlepercent_count', { idle: 0.05 }],
    ['requesthandleravgidle', { idle: 0.05 }],
    ['underreplicated', { underReplicated: 4 }],
    ['underminisr', { underMinIsr: 4 }],
  ];
  describe.each([
    ['turns NaN', NaN],
    ['vanishes', null],
  ])('and %s', (_, value) => {
    test.each(cases.flatMap((each) => [1, 3].map((count) => [...each, count])))(
      'leaves missing metrics, and names itself: %s, %j, %d brokers',
      (name, behavior, count) => {
        const watch = watching(behavior, count);
        watch.rewrite = (page) => changeValues(page, new RegExp(name), () => value);
        const judgments = watch.run(900);
        expect(statesOf(judgments)).not.toContain('ok');
        expect(judgments.at(-1)).toMatchObject({ state: 'unknown', metricsMissing: true });
        expect(judgments.at(-1).summary).toContain(name);
      },
    );
  });

  test('is missed from the first look if it is NaN, or if other brokers have it', () => {
    for (const value of [NaN, null]) {
      const watch = new SimulatedWatch(3);
      const spoils = (index) => index === 0 || value !== null;
      watch.rewrite = (page, index) => (spoils(index) ? changeValues(page, /underrepl/, () => value) : page);
      expect(watch.after(60)).toMatchObject({ state: 'unknown', metricsMissing: true });
    }
  });

  test.each([/requesthandleravgidle/, /underrepl/])('pages nobody if no broker ever had it: %s', (which) => {
    const watch = new SimulatedWatch(3);
    watch.rewrite = (page) => changeValues(page, which, () => null);
    expect(watch.after(300)).toMatchObject({ state: 'unknown', metricsMissing: false, utilization: expect.anything() });
  });

  test('is a blind spot at once if it never had a value, and judging can do without it', () => {
    const watch = new SimulatedWatch(3);
    watch.rewrite = (page) => changeValues(page, /totaltimems/, () => NaN);
    expect(watch.after(60).state).toBe('ok');
  });

  test('becomes a blind spot in time, if judging can do without it', () => {
    const watch = watching({});
    watch.rewrite = (page) => changeValues(page, /totaltimems/, () => null);
    expect([watch.after(600).state, watch.after(900).state]).toEqual(['unknown', 'ok']);
  });
});

describe('one address that several brokers answer', () => {
  const starts = { 'the same': () => STARTED, no: () => '', 'their own': (at) => `${STARTED.slice(0, -2)}${at}0` };
  const orders = fc.oneof(
    fc.nat(2).map((first) => Array.from({ length: 40 }, (_, turn) => (first + turn) % 3)),
    fc
      .array(fc.constantFrom([0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]), {
        minLength: 14,
        maxLength: 14,
      })
      .map((rounds) => rounds.flat()),
  );

  test.each(Object.keys(starts))('is never ok, with %s start times', (which) => {
    const property = fc.property(
      orders,
      fc.constantFrom(120, 3600, 86_400),
      fc.boolean(),
      (order, ageSeconds, alike) => {
        const behind = watchingAt([0.98, 0.2, 0.2]);
        behind.brokers.forEach((broker, at) =>
          broker.set({ extra: starts[which](at), idle: alike ? 0.9 : 0.5 + at / 5 }),
        );
        behind.nowMs += ageSeconds * 1000;
        const watch = new SimulatedWatch(1);
        let turn = 0;
        watch.rewrite = () => {
          behind.nowMs += 15_000;
          return behind.brokers[order[turn++]].page();
        };
        const judgments = watch.run(600);
        expect(statesOf(judgments)).toEqual(['unknown']);
        expect(codesOf(judgments.at(-1))).toEqual(['samples-contradict']);
      },
    );
    fc.assert(property, fuzzing(15));
  });
});

test('no single bad sample turns trouble into ok, raises a page, or moves a peak', () => {
  const clusters = fc.constantFrom(
    { bytesPerSecond: 18e6 },
    { bytesPerSecond: 36e6, idle: 0.99 },
    { bytesPerSecond: 44e6, idle: 0.45 },
    { bytesPerSecond: 51e6 },
    { bytesPerSecond: 58.8e6 },
    { idle: 0.05 },
    { idle: 0.19 },
    { underReplicated: 12 },
    { underMinIsr: 2 },
    { bytesPerSecond: 50e6, produceP99Ms: 2500 },
    { idle: 1.15 },
  );
  const series = fc.constantFrom(/./, /^kafka/, COUNTS, /bytesin/, /messagesin/, /idle/, /replicamanager/, /start/);
  const numbers = (...all) => fc.constantFrom(...all);
  const spoilers = fc.oneof(
    fc.record({ how: fc.constantFrom('dropped', 'repeated') }),
    fc.record({ how: fc.constant('replaced'), series, by: fc.constantFrom(null, NaN, 0) }),
    fc.record({
      how: fc.constant('scaled'),
      series,
      by: numbers(1e-9, 1e-3, 0.5, 0.98, 0.999, 1.001, 1.02, 2, 1e3, 1e9),
    }),
    fc.record({ how: fc.constant('shifted'), series, by: numbers(-1e10, -5e8, 1e5, 5e8, 1e10, 1e12) }),
    fc.record({ how: fc.constant('cut'), by: fc.nat(1500) }),
  );
  const SPOILERS = {
    dropped: () => () => null,
    repeated: () => (_, previous) => previous,
    replaced: (by, which) => (page) => changeValues(page, which, () => by),
    scaled: (by, which) => (page) => changeValues(page, which, (value) => value * by),
    shifted: (by, which) => (page) => changeValues(page, which, (value) => Math.max(0, value + by)),
    cut: (by) => (page) => page.slice(0, by),
  };
  const paging = ALERTS.flatMap(({ severity, condition }) => (severity === 'critical' && condition.name) || []);
  /** The conditions that page, if they hold for longer than a bad gauge is believed. */
  const lastingIn = (judgments) =>
    paging.filter((name) => judgments.filter(({ conditions }) => conditions[name].holds).length > 2);

  const setups = fc.record({ behavior: clusters, extra: fc.constantFrom('', STARTED), count: fc.constantFrom(1, 2) });
  const moments = fc.constantFrom(0, 15, 45, 120, 360);
  const property = fc.property(
    setups,
    spoilers,
    moments,
    fc.boolean(),
    ({ behavior, extra, count }, spoil, before, uneven) => {
      const [clean, spoiled] = [(page) => page, SPOILERS[spoil.how](spoil.by, spoil.series)].map((how) => {
        const watch = new SimulatedWatch(count);
        watch.brokers[0].set({ ...behavior, extra });
        const rate = behavior.bytesPerSecond ?? 10e6;
        let turn = 0;
        watch.rewrite = (page) => {
          watch.brokers[0].set({ bytesPerSecond: rate * (1 + (uneven ? 0.015 * Math.sin(turn++) : 0)) });
          return page;
        };
        const judgments = [...watch.run(before), spoilOnce(watch, how), ...watch.run(420)];
        const lasting = new LastingPeaks();
        const peak = Math.max(...judgments.map((judgment) => lasting.follow(judgment)?.traffic.bytesPerSecond ?? 0));
        return { judgments, peak };
      });
      const turnedOk = spoiled.judgments.filter(
        ({ state }, at) => state === 'ok' && !['ok', 'unknown'].includes(clean.judgments[at].state),
      );
      expect(turnedOk.map(({ summary }) => summary)).toEqual([]);
      expect(lastingIn(spoiled.judgments)).toEqual(lastingIn(clean.judgments));
      expect(Math.abs(spoiled.peak / clean.peak - 1)).toBeLessThan(0.05);
      expect(spoiled.judgments.at(-1).state).toBe(clean.judgments.at(-1).state);
    },
  );
  fc.assert(property, fuzzing(60));
});
