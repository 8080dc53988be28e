import { SimulatedWatch } from '../../../tests/support/watched-cluster';
import { SERIES } from './series';
import { emitCluster } from './series-values';

it('gives each series once, with the labels of the catalog, and no figure of a silent broker', () => {
  const watch = new SimulatedWatch(3);
  watch.run(60);
  watch.silent.add(2);
  const watched = { name: 'production', labels: {}, judgment: watch.after(15), pollSeconds: 0.1 };
  const given = [];
  emitCluster((key, labels, value) => (value ?? null) === null || given.push({ key, labels }), watched, watch.nowMs);

  expect(new Set(given.map((series) => JSON.stringify(series))).size).toBe(given.length);
  given.forEach(({ key, labels }) => expect(Object.keys(labels)).toEqual(SERIES[key].labels));
  expect(given.filter(({ labels }) => labels.broker === 'kafka-2').map(({ key }) => key)).toEqual(['brokerPresence']);
});

it("gives no calm figure of a loss while a running broker's traffic is unseen", () => {
  const watch = new SimulatedWatch(3);
  const ofLoss = ['utilizationAfterLoss', 'fullestAfterLoss', 'brokerLossRefused', 'brokersItCanLose'];
  const figuresAfter = (seconds) => {
    const watched = { name: 'production', labels: {}, judgment: watch.after(seconds), pollSeconds: 0.1 };
    const given = new Set();
    emitCluster((key, _labels, value) => (value ?? null) === null || given.add(key), watched, watch.nowMs);
    return ofLoss.filter((key) => given.has(key));
  };
  expect(figuresAfter(60)).toEqual(ofLoss);
  watch.silent.add(2);
  expect(figuresAfter(15)).toEqual([]);
});
