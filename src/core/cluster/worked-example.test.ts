/** The figures of docs/how-it-decides.md. */
import { SimulatedWatch } from '../../../tests/support/watched-cluster';
import { emitCluster } from './series-values';

const point = (messageBytes, messagesPerSecond) => ({
  ...{ messageBytes, messagesPerSecond, bound: 'measured' },
  bytesPerSecond: messageBytes * messagesPerSecond,
});

test('the worked example is ok at 70%, and near its limit at 97%', () => {
  const watch = new SimulatedWatch(6, { messageBytes: 550, bytesPerSecond: 2310e6 / 60 });
  watch.limit = { formatVersion: 1, brokerCount: 3, points: [point(100, 300_000), point(1000, 60_000)] };
  const after = (seconds) => {
    const judgment = watch.after(seconds);
    const percents = {};
    const watched = { name: 'orders', labels: {}, judgment, pollSeconds: 0.1 };
    emitCluster((key, _labels, value) => (percents[key] = Math.round(100 * value)), watched, watch.nowMs);
    return { ...percents, state: judgment.state };
  };

  expect(after(300)).toMatchObject({ state: 'ok', utilization: 70, utilizationAfterLoss: 84 });
  watch.brokers[2].set({ bytesPerSecond: 97_000 * 550 });
  expect(after(180)).toMatchObject({ state: 'near-limit', bindingResource: 97 });
});
