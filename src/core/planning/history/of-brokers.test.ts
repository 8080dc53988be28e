import { END_MS, historyOf } from '../../../../tests/support/broker-histories';
import { PEAK_LIMIT } from '../../../../tests/support/peak-histories';
import { finish } from '../../base/steps';
import { MINUTE_MS } from '../../base/units';
import { thresholdsSchema } from '../../capacity/congestion';
import { pointsOfBrokers, withUtilization } from './of-brokers';
import { gapAt } from './points';

const setting = { limit: PEAK_LIMIT, thresholds: thresholdsSchema.parse({}), windowMs: MINUTE_MS };

/** An hour in which the first of three brokers has twice the mean, and whose last step has only that one. */
function lastPoints(unsettledSinceMs: number) {
  const story = { days: 1 / 24, stepMinutes: 1, offered: () => 30e6, skew: (index) => (index === 0 ? 2 : 0.5) };
  const history = historyOf(story);
  history.brokers.slice(1).forEach(({ columns }) => Object.values(columns).forEach((column) => column.fill(NaN, -1)));
  return finish(pointsOfBrokers(history, MINUTE_MS, { ...setting, unsettledSinceMs })).slice(-2);
}

test('the broker that was scraped first is not taken for the mean of the newest step', () => {
  const [before, newest] = lastPoints(END_MS - 2 * MINUTE_MS);
  expect(before.utilization).toBeCloseTo(before.busiestUtilization / 2);
  expect([newest.utilization, newest.busiestUtilization]).toEqual([null, before.busiestUtilization]);
});

test('long ago, the mean is that of the brokers that reported', () => {
  expect(lastPoints(END_MS + MINUTE_MS)[1].brokerCount).toBe(1);
});

test('traffic from before the first limit is held against that limit, and a gap stays a gap', () => {
  const point = { ...gapAt(0), messagesPerSecond: 30_000, bytesPerSecond: 30e6 };
  const points = [point, { ...point, utilization: 0.7 }, gapAt(0)];
  expect(points.map((each) => withUtilization(each, setting).utilization)).toEqual([expect.closeTo(0.5), 0.7, null]);
});
