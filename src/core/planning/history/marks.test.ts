import { inRing, LIMIT, watchingAt, withoutBroker } from '../../../../tests/support/watched-cluster';
import { marksOf } from './marks';
import { underLimit } from './of-brokers';
import { busiestIn, gapAt, historyPointOf, keepPeaks } from './points';

const STEP_MS = 60_000;
const pointsOf = (...changes) => changes.map((change, step) => ({ ...gapAt(step * STEP_MS), ...change }));
const told = (points, recorded = []) =>
  marksOf(points, STEP_MS, recorded).map(({ text, fromMs, toMs }) => [text, fromMs / STEP_MS, toMs / STEP_MS]);

test('brokers that go together share a mark, and one that stays down hides no other', () => {
  const points = pointsOf(
    { down: ['a'] },
    { down: ['a', '2', '3'] },
    { down: ['a'], started: ['2', '3'] },
    { started: ['d'] },
  );
  expect(told(points)).toEqual([
    ['a went down', 0, 3],
    ['Broker 2 and broker 3 restarted', 1, 2],
    ['d started', 3, 3],
  ]);
});

test('a test or a limit that both the store and the series know of is marked once', () => {
  const points = pointsOf(
    { limitDigest: 5 },
    { isLoaded: true },
    { isLoaded: true, limitDigest: 7 },
    ...Array(5).fill({}),
    { isLoaded: true },
  );
  const recorded = [
    { kind: 'load-test', fromMs: STEP_MS, toMs: 2 * STEP_MS, text: 'Ours' },
    { kind: 'limit-change', fromMs: 2 * STEP_MS, toMs: 2 * STEP_MS, text: 'Activated' },
  ];
  expect(told(points, recorded).map(([text]) => text)).toEqual(['Ours', 'Activated', 'Load test']);
  expect(told(points)).toContainEqual(['The limit changed', 2, 2]);
});

test('what is watched holds the busiest broker, a broker that is down and a new limit', () => {
  const watch = watchingAt([0.2, 1.2, 0.2]);
  watch.metadata = inRing(3);
  const before = historyPointOf(watch.after(300));
  expect(before).toMatchObject({
    utilization: expect.closeTo(0.533),
    busiestUtilization: expect.closeTo(1.2),
    busiestBroker: 'kafka-1',
  });
  watch.silent.add(0);
  watch.metadata = withoutBroker(watch.metadata, 1);
  watch.limit = { ...LIMIT, points: [{ ...LIMIT.points[0], messagesPerSecond: 120_000, bytesPerSecond: 120e6 }] };
  const after = historyPointOf(watch.after(90));
  expect(marksOf([before, after], STEP_MS, []).map(({ text }) => text)).toEqual([
    'kafka-0 went down',
    'The limit changed',
  ]);
  expect(keepPeaks(after, before)).toMatchObject({ busiestUtilization: expect.closeTo(1.2), down: ['kafka-0'] });
});

describe("a record under today's limit", () => {
  const traffic = { ...gapAt(0), messagesPerSecond: 30_000, bytesPerSecond: 30e6, brokerCount: 3 };
  const figuresOf = (point) => [point.utilization, busiestIn(point)];

  it('keeps the skew of its time', () =>
    expect(figuresOf(underLimit({ ...traffic, utilization: 1, resources: { boundary: 1.6 } }, LIMIT))).toEqual([
      0.5, 0.8,
    ]));

  it('keeps a peak at a ceiling, unless that ceiling is gone', () => {
    const point = { ...traffic, utilization: 1.1, busiestUtilization: 1.3, resources: { boundary: 0.6, batches: 1.3 } };
    const ceilings = { batches: { perSecond: 1000, bound: 'measured' } };
    expect(figuresOf(underLimit(point, { ...LIMIT, ceilings }))).toEqual([1.1, 1.3]);
    expect(figuresOf(underLimit(point, LIMIT))).toEqual([0.5, 0.6]);
  });
});
