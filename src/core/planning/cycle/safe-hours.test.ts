import { failure } from '../../../../tests/support/failure';
import { seededRandom } from '../../../../tests/support/simulator';
import { inRing, metadataOf, watchingAt } from '../../../../tests/support/watched-cluster';
import { hourOf, officeHours, weekAfter } from '../../../../tests/support/weekly-cycles';
import { finish } from '../../base/steps';
import { DAY_MS, HOUR_MS } from '../../base/units';
import { canLose } from '../../cluster/loss/can-lose';
import { weekGridOf } from './grid';
import { canLoseAhead, planRollingAhead, withTurn } from './loss-ahead';
import { findSafeHours } from './safe-hours';

/** A Monday. */
const NOW_MS = Date.parse('2026-06-01T03:00:00Z');

/** Every order of three replicas, so that a lost broker's traffic passes to both others alike. */
const ORDERS = ['123', '132', '213', '231', '312', '321'].map((ids) => [...ids].map(Number));
const even = () => metadataOf(3, { orders: ORDERS, clicks: ORDERS }, { racks: ['a', 'b', 'c'] });

function clusterAt(shares: number[], { atMs = NOW_MS, metadata = even(), behavior = {} } = {}) {
  const watch = watchingAt(shares);
  watch.setAll(behavior);
  watch.nowMs = atMs - 90_000;
  watch.metadata = metadata ?? watch.metadata;
  return watch.after(90);
}

const NIGHT = clusterAt([0.4, 0.4, 0.4]);
const CYCLE = officeHours(0.4, 0.7333);

const hoursOf = (weeks, question = {}, judgment = NIGHT) =>
  finish(findSafeHours(judgment, question, weekAfter(judgment, weeks)));
const peakOf = (weeks, question = {}, judgment = NIGHT) =>
  finish(canLoseAhead(judgment, { at: 'peak', ...question }, weekAfter(judgment, weeks))).outcomes;
const shareIn = ({ survivors }) => survivors[0].after.value;
/** A day's verdicts by their first letters. */
const dayOf = ({ hours }, date) => hours.flatMap((hour) => (hour.date === date ? hour.verdict[0] : [])).join('');
const OFFICE_DAY = `${'y'.repeat(9)}${'n'.repeat(8)}${'y'.repeat(7)}`;

describe('a cluster that can lose a rack at 60% now, and would be at 110% by day', () => {
  const week = weekAfter(NIGHT, { share: CYCLE });
  const question = { scenario: 'largest-rack' };
  const rackIn = ({ outcomes }) => outcomes.find(({ scenario }) => scenario === 'largest-rack');

  it('says yes for now, and when that ends', () => {
    const rack = rackIn(finish(withTurn(finish(canLose(NIGHT, question)), NIGHT, question, week)));
    expect([rack.verdict, shareIn(rack)]).toEqual(['yes', expect.closeTo(0.6)]);
    expect(rack.until).toMatchObject({ at: '2026-06-01T09:00:00.000Z', verdict: 'no' });
    expect(rack.until.summary).toMatch(/Mon Jun 1, 09:00 .*110%/);
  });

  it('says no at the peak', () => {
    const rack = rackIn(finish(canLoseAhead(NIGHT, { at: 'peak' }, week)));
    expect([rack.verdict, rack.at, shareIn(rack)]).toEqual(['no', '2026-06-01T09:00:00.000Z', expect.closeTo(1.1)]);
  });

  it.each([
    [{ forSeconds: 6 * 3600 }, 'yes'],
    [{ forSeconds: 6 * 3600 + 60 }, 'no'],
    [{ at: NOW_MS + DAY_MS + 9 * HOUR_MS }, 'no'],
    [{ at: NOW_MS + 14 * HOUR_MS, forSeconds: 16 * 3600 }, 'yes'],
  ])('judges work at %j by its worst hour', (time, verdict) => {
    expect(finish(canLoseAhead(NIGHT, time, week)).outcomes[0].verdict).toBe(verdict);
    expect(finish(planRollingAhead(NIGHT, time, week)).verdict).toBe(verdict);
  });

  it.each([-2 * HOUR_MS, 8 * DAY_MS])('refuses a time %d ms away', (awayMs) =>
    expect(() => finish(canLoseAhead(NIGHT, { at: NOW_MS + awayMs }, week))).toThrow(failure('bad-usage')),
  );

  it('has a window each night, the first of them open', () => {
    const answer = finish(findSafeHours(NIGHT, question, week));
    expect([answer.isOpen, answer.hours.length, dayOf(answer, '2026-06-03')]).toEqual([true, 168, OFFICE_DAY]);
    expect(answer.windows.slice(0, 2)).toMatchObject([
      { from: '2026-06-01T03:00:00.000Z', to: '2026-06-01T09:00:00.000Z' },
      { from: '2026-06-01T17:00:00.000Z', to: '2026-06-02T09:00:00.000Z' },
    ]);
  });

  it('passes over a window that is too short for the work', () => {
    const lasting = (hours) => finish(findSafeHours(NIGHT, { forSeconds: hours * 3600 }, week));
    expect(lasting(7)).toMatchObject({ isOpen: false, next: { from: '2026-06-01T17:00:00.000Z' } });
    // The last night runs on into the next week.
    expect(lasting(16).windows).toHaveLength(7);
    expect(lasting(17)).toMatchObject({ isOpen: false, next: null, windows: [] });
  });

  it('says when a rolling order stops holding', () =>
    expect(finish(planRollingAhead(NIGHT, {}, week))).toMatchObject({
      verdict: 'yes',
      until: { at: '2026-06-01T09:00:00.000Z', verdict: 'no' },
    }));
});

test("a job that loads one broker on Wednesday nights closes that hour, though the cluster's mean would fit", () => {
  const isJob = (atMs) => new Date(atMs).getUTCDay() === 3 && hourOf(atMs) >= 2.5 && hourOf(atMs) < 2.7;
  const { hours } = hoursOf({ share: (atMs, broker) => (isJob(atMs) && broker === 1 ? 0.85 : 0.4) });
  expect(hours.filter(({ verdict }) => verdict !== 'yes')).toMatchObject([{ date: '2026-06-03', hour: 2 }]);
});

test.each([
  [1, 'y'],
  [2, 'n'],
  [4, 'n'],
])("a nightly job that has run %d times makes tonight's hour %s", (nights, verdict) => {
  const isJob = (atMs) => atMs > NOW_MS - nights * DAY_MS && hourOf(atMs) >= 22.2 && hourOf(atMs) < 22.7;
  const answer = hoursOf({ share: (atMs) => (isJob(atMs) ? 0.75 : 0.4) });
  expect(dayOf(answer, '2026-06-01').slice(-3)).toBe(`y${verdict}y`);
});

describe('history that is not enough', () => {
  const verdictsOf = ({ hours }) => [...new Set(hours.map(({ verdict }) => verdict))];

  it.each([0, 1, 6])('of %d days gives no yes', (days) => {
    expect(hoursOf({ days, share: () => 0.4 })).toMatchObject({ next: null, isOpen: false });
    expect(peakOf({ days, share: () => 0.4 })[0]).toMatchObject({
      verdict: 'unknown',
      objections: [{ code: 'cycle-unknown' }],
    });
  });

  it('still gives the no that it shows', () => expect(peakOf({ days: 3, share: CYCLE })[0].verdict).toBe('no'));

  it('of 8 days is enough', () => expect(verdictsOf(hoursOf({ days: 8, share: () => 0.4 }))).toEqual(['yes']));

  it('leaves unknown the hour at which one broker is never seen', () => {
    const weeks = { share: (atMs, broker) => (broker === 0 && hourOf(atMs) >= 12 && hourOf(atMs) < 12.5 ? null : 0.4) };
    expect(dayOf(hoursOf(weeks), '2026-06-02')).toBe(`${'y'.repeat(12)}u${'y'.repeat(11)}`);
    expect(peakOf(weeks)[0].verdict).toBe('unknown');
  });

  it('does without one week of four, and not without three', () => {
    const lacking = (days) => ({
      share: (atMs) => (atMs < NOW_MS - 7 * DAY_MS && atMs >= NOW_MS - (7 + days) * DAY_MS ? null : 0.4),
    });
    expect([verdictsOf(hoursOf(lacking(7))), verdictsOf(hoursOf(lacking(21)))]).toEqual([['yes'], ['unknown']]);
  });

  it('gives no yes for an hour that was last seen three weeks ago', () => {
    const share = (atMs) => (atMs > NOW_MS - 14 * DAY_MS && Math.floor(hourOf(atMs)) === 12 ? null : 0.4);
    expect(dayOf(hoursOf({ share }), '2026-06-02')).toBe(`${'y'.repeat(12)}u${'y'.repeat(11)}`);
  });

  it('gives no yes while a part is unread', () => {
    const change = (history) => history.unread.push({ fromMs: history.fromMs, toMs: history.fromMs + DAY_MS });
    expect(verdictsOf(hoursOf({ share: () => 0.4, change }))).toEqual(['unknown']);
  });
});

describe('growth', () => {
  const base = officeHours(0.2, 0.5);
  const grown = (factorAt, days = 29) => {
    const judgment = clusterAt(Array(3).fill(0.2 * factorAt(NOW_MS)));
    const { hours } = hoursOf({ days, share: (atMs) => base(atMs) * factorAt(atMs) }, {}, judgment);
    return hours.filter(({ hour }) => hour === 12).map(({ fullest }) => fullest.value / (0.5 * 1.5));
  };

  it.each([0.1, 1.2, 2, 5, 10, 17])('by half, %d days ago, counts once on every day', (days) => {
    const factors = grown((atMs) => (atMs >= NOW_MS - days * DAY_MS ? 1.5 : 1));
    expect(factors).toEqual(Array(7).fill(expect.closeTo(1.5, 1)));
  });

  it.each([15, 29])('of 10% a week goes on, by %d days of history', (days) => {
    const factorAt = (atMs) => 1.1 ** ((atMs - NOW_MS) / (7 * DAY_MS));
    const noons = [0, 1, 2, 3, 4, 5, 6].map((day) => factorAt(NOW_MS + day * DAY_MS + 10 * HOUR_MS));
    expect(grown(factorAt, days)).toEqual(noons.map((factor) => expect.closeTo(factor, 2)));
  });

  it.each([1, 8])('is not made of a holiday %d days ago, which lowers nothing either', (days) => {
    const isHoliday = (atMs) => Math.floor((NOW_MS - atMs) / DAY_MS) === days - 1 && hourOf(atMs) > 8;
    expect(grown((atMs) => (isHoliday(atMs) ? 0.3 : 1))).toEqual(Array(7).fill(expect.closeTo(1)));
  });
});

describe('what is no part of the cycle', () => {
  const isThen = (atMs) => atMs >= NOW_MS - 5 * DAY_MS && atMs < NOW_MS - 5 * DAY_MS + HOUR_MS / 2;

  it("is a past restart's load on the other brokers", () => {
    const share = (atMs, broker) => (isThen(atMs) ? (broker === 0 ? 'down' : 0.75) : 0.5);
    expect(shareIn(peakOf({ share })[0])).toBeCloseTo(0.75);
  });

  it('is a load test', () => {
    const change = ({ loadTests }) => loadTests.push({ fromMs: NOW_MS - 5 * DAY_MS, toMs: NOW_MS - 4.9 * DAY_MS });
    expect(peakOf({ share: (atMs) => (isThen(atMs) ? 1.2 : 0.4), change })[0].verdict).toBe('yes');
  });

  it('is a skew that has been evened out since', () => {
    const share = (atMs, broker) => (atMs < NOW_MS - 3 * DAY_MS ? [0.9, 0.15, 0.15][broker] : 0.4);
    expect(shareIn(peakOf({ share })[0])).toBeCloseTo(0.6);
  });

  it('is the load of the time when there were fewer brokers', () => {
    const change = ({ brokers: [first] }) => first.presence.fill(0, 0, 26 * 288);
    const share = (atMs, broker) => (atMs < NOW_MS - 3 * DAY_MS ? (broker === 0 ? null : 0.6) : 0.4);
    expect(shareIn(peakOf({ share, change })[0])).toBeCloseTo(0.6);
  });
});

describe('time zones', () => {
  const byWall = (timeZone) => {
    const clock = new Intl.DateTimeFormat('en', { timeZone, hour: 'numeric', hourCycle: 'h23' });
    const known = new Map();
    const at = (hour) => known.get(hour) ?? known.set(hour, Number(clock.format(hour * HOUR_MS))).get(hour);
    return (atMs) => CYCLE(at(Math.floor(atMs / HOUR_MS)) * HOUR_MS);
  };

  it('cut the hours at half past in India', () => {
    const answer = hoursOf({ share: CYCLE, timeZone: 'Asia/Kolkata' });
    expect(answer.hours[1]).toMatchObject({ from: '2026-06-01T03:30:00.000Z', date: '2026-06-01', hour: 9 });
    expect(answer.next.to).toBe('2026-06-01T08:30:00.000Z');
  });

  it.each(['Europe/Berlin', 'UTC'])("foresee in %s that Berlin's day starts an hour earlier in spring", (timeZone) => {
    const judgment = clusterAt([0.4, 0.4, 0.4], { atMs: Date.parse('2027-03-26T03:00:00Z') });
    const { hours } = hoursOf({ share: byWall('Europe/Berlin'), timeZone }, {}, judgment);
    const at = (time) => hours.find(({ from }) => from === `2027-03-${time}:00:00.000Z`).verdict;
    expect(['27T07', '27T08', '29T06', '29T07'].map(at)).toEqual(['yes', 'no', 'yes', 'no']);
  });

  it.each([
    ['2027-03-26', 23, false],
    ['2027-10-29', 25, true],
  ])('give the Sunday after %s %d hours', (date, length, hasTwoOClock) => {
    const judgment = clusterAt([0.4, 0.4, 0.4], { atMs: Date.parse(`${date}T03:00:00Z`) });
    const { hours } = hoursOf({ share: () => 0.4, timeZone: 'Europe/Berlin' }, {}, judgment);
    expect(hours.filter((hour) => new Date(hour.date).getUTCDay() === 0)).toHaveLength(length);
    expect(Boolean(weekGridOf(hours)[2].cells[2])).toBe(hasTwoOClock);
  });
});

describe('what stands against a loss now', () => {
  const NOON_MS = NOW_MS + 9 * HOUR_MS;
  const slow = { produceP99Ms: 900 };

  it('stands in every hour if it is the partitions', () => {
    const judgment = clusterAt([0.4, 0.4, 0.4], { metadata: inRing(3, { minIsr: 3 }) });
    expect(dayOf(hoursOf({ share: () => 0.4 }, {}, judgment), '2026-06-02')).toBe('n'.repeat(24));
  });

  it('passes with the traffic that causes it, and not otherwise', () => {
    const nightOf = (high) => {
      const judgment = clusterAt([high, high, high], { atMs: NOON_MS, behavior: slow });
      return dayOf(hoursOf({ share: officeHours(0.2, high) }, {}, judgment), '2026-06-02')[3];
    };
    expect([nightOf(0.9), nightOf(0.4)]).toEqual(['y', 'n']);
  });

  it('includes, from that hour on, a disk that will be full', () => {
    const size = { usedBytes: 7e11, totalBytes: 1e12, secondsToFull: 27.5 * 3600 };
    const disk = { broker: 'kafka-0', paths: [], doubts: [], outcome: 'fills', ...size };
    const judgment = { ...NIGHT, disks: [disk] };
    expect(dayOf(hoursOf({ share: () => 0.4 }, {}, judgment), '2026-06-02')).toBe(`${'y'.repeat(6)}${'u'.repeat(18)}`);
  });

  it('leaves only the load known without bootstrap', () => {
    const answer = hoursOf({ share: CYCLE }, {}, clusterAt([0.4, 0.4, 0.4], { metadata: null }));
    expect([answer.next, answer.hours[1]]).toMatchObject([null, { verdict: 'unknown', capacity: 'yes' }]);
  });
});

test('on noisy weeks that grow, with weekends, skew and gaps, no yes errs by more than the noise, and most room is found', () => {
  const counts = { wrongYes: 0, roomy: 0, found: 0 };
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed);
    const [peak, weekly, weekend, skew, phase] = [
      0.6 + random() / 4,
      1 + random() / 12,
      0.4 + random() / 2,
      random() / 6,
      24 * random(),
    ];
    const truth = (atMs, broker) =>
      peak *
      (0.65 - 0.35 * Math.cos(((hourOf(atMs) - phase) * Math.PI) / 12)) *
      weekly ** ((atMs - NOW_MS) / (7 * DAY_MS)) *
      ([0, 6].includes(new Date(atMs).getUTCDay()) ? weekend : 1) *
      (1 + skew * (broker - 1));
    const ofDays = Array.from({ length: 31 }, () => 0.97 + 0.06 * random());
    const noisy = (atMs, broker) =>
      truth(atMs, broker) * ofDays[Math.floor((NOW_MS - atMs) / DAY_MS)] * (0.96 + 0.08 * random());
    const share = (atMs, broker) => (random() < 0.003 ? null : noisy(atMs, broker));
    const judgment = clusterAt([0, 1, 2].map((broker) => noisy(NOW_MS, broker)));
    for (const { from, verdict } of hoursOf({ days: seed % 2 ? 15 : 29, share }, {}, judgment).hours) {
      const times = [0, 0.5, 0.99].map((hours) => Date.parse(from) + hours * HOUR_MS);
      const after = Math.max(...times.map((atMs) => truth(atMs, 2) + truth(atMs, 1) / 2));
      // A whole day of the history may be 3% low.
      counts.wrongYes += Number(verdict === 'yes' && after > 0.95 / 0.97);
      counts.roomy += Number(after < 0.85);
      counts.found += Number(after < 0.85 && verdict === 'yes');
    }
  }
  expect(counts.wrongYes).toBe(0);
  expect(counts.found / counts.roomy).toBeGreaterThan(0.95);
});

test("the runner's own records, which hold only the mean, are spread as the load lies now", () => {
  const judgment = clusterAt([0.3, 0.15, 0.15]);
  const change = (history) => (history.source = 'runner');
  const [peak] = peakOf({ days: 8, share: officeHours(0.2, 0.6), change }, {}, judgment);
  expect(shareIn(peak)).toBeCloseTo(0.9 + 0.45 / 2);
});

test('without traffic now, the hours that have some are no yes unless history shows all that counts', () => {
  const judgment = clusterAt([0, 0, 0]);
  expect(dayOf(hoursOf({ share: officeHours(0, 0.4) }, {}, judgment), '2026-06-02')).toBe(
    OFFICE_DAY.replaceAll('n', 'u'),
  );
});

test('on a large cluster with uneven hours, no hour is a yes that is none when asked alone', () => {
  const random = seededRandom(4);
  const phases = Array.from({ length: 20 }, () => 6 * random());
  const share = (atMs, broker) => 0.42 - 0.2 * Math.cos(((hourOf(atMs) - phases[broker]) * Math.PI) / 12);
  const present = phases.map((_, broker) => share(NOW_MS, broker));
  const judgment = clusterAt(present, { metadata: inRing(20) });
  const week = weekAfter(judgment, { days: 8, share });
  const day = finish(findSafeHours(judgment, {}, week)).hours.slice(1, 25);
  const alone = day.map(({ from }) => finish(canLoseAhead(judgment, { at: Date.parse(from) }, week)).outcomes[0]);
  expect(day.map(({ verdict }) => verdict)).toEqual(alone.map(({ verdict }) => verdict));
  expect(new Set(day.map(({ verdict }) => verdict))).toEqual(new Set(['yes', 'no']));
});
