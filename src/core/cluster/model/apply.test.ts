import fc from 'fast-check';
import { clusters, judgmentOf } from '../../../../tests/support/arbitrary-clusters';
import { inRing, metadataOf, watchingAt } from '../../../../tests/support/watched-cluster';
import { sum } from '../../base/statistics';
import { finish } from '../../base/steps';
import { apply as applying } from './apply';
import { evaluate } from './evaluate';

const apply = (model, change) => finish(applying(model, change));

function modelOf(shares, metadata?) {
  const watch = watchingAt(shares);
  watch.metadata = metadata ?? watch.metadata;
  return watch.after(60).evaluation.model;
}

const utilizations = (model) =>
  Object.fromEntries(
    evaluate(model).brokers.map(({ broker, ratios }) => [broker.key, +ratios.most[0].value.toFixed(3)]),
  );

test('a leader that moves takes its traffic along, and brings it back', () => {
  const model = modelOf([0.5, 0.2, 0], metadataOf(3, { orders: [[1, 2, 3]], clicks: [[1, 2, 3]] }));
  const moved = apply(model, { kind: 'move-leaders', moves: [{ partition: 0, leader: 3 }] });
  expect(utilizations(moved)).toEqual({ 1: 0.2, 2: 0.2, 3: 0.3 });
  expect(utilizations(apply(moved, { kind: 'move-leaders', moves: [{ partition: 0, leader: 1 }] }))).toEqual(
    utilizations(model),
  );
  expect(() => apply(model, { kind: 'move-leaders', moves: [{ partition: 0, leader: 4 }] })).toThrow(RangeError);
});

test('an added broker carries nothing until replicas move to it, and can then be lost', () => {
  const added = apply(modelOf([0.5, 0.5, 0.5], inRing(3)), { kind: 'add-brokers', brokers: [{ id: 4, rack: null }] });
  expect(utilizations(added)).toEqual({ 1: 0.5, 2: 0.5, 3: 0.5, 4: 0 });
  const moved = apply(added, { kind: 'move-replicas', moves: [{ partition: 0, replicas: [4, 3] }] });
  expect(utilizations(moved)).toEqual({ 1: 0.2, 2: 0.5, 3: 0.5, 4: 0.3 });
  expect(moved.brokers[3].load.most.replicationBytesOut).toBeCloseTo(18e6, -1);
  const lost = apply(moved, { kind: 'lose-brokers', keys: ['4'] });
  expect(utilizations(lost)).toEqual({ 1: 0.2, 2: 0.5, 3: 0.8 });
  expect(evaluate(lost).unavailable).toEqual({ offline: [], underMinIsr: [0], unknown: [], reassigning: [] });
});

test('added traffic spreads evenly, also when its broker goes, and leaves unknown what it does not state', () => {
  const more = apply(modelOf([0.1, 0.1, 0.1], inRing(3)), {
    kind: 'add-traffic',
    load: { bytesIn: 36e6, messagesIn: 36e3 },
  });
  expect(utilizations(more)).toEqual({ 1: 0.3, 2: 0.3, 3: 0.3 });
  expect(more.brokers[0].load.most.batchesIn).toBeUndefined();
  expect(utilizations(apply(more, { kind: 'lose-brokers', keys: ['1'] }))).toEqual({ 2: 0.5, 3: 0.4 });
});

test('without metadata there are no partitions to move, or to call available', () => {
  const model = modelOf([0.1, 0.1]);
  expect(evaluate(model).unavailable).toBeNull();
  expect(() => apply(model, { kind: 'move-replicas', moves: [{ partition: 0, replicas: [1] }] })).toThrow(RangeError);
});

test('a loss keeps all traffic, shares the partitions, leaves its model alone, and equals the same loss in two steps', () => {
  fc.assert(
    fc.property(clusters, (cluster) => {
      const { model } = judgmentOf({ ...cluster, fault: 'none' }).evaluation;
      const [a, b, c] = model.brokers.map(({ key }) => key);
      fc.pre(c !== undefined);
      const before = JSON.stringify(model.brokers);
      const lose = (from, ...keys) => apply(from, { kind: 'lose-brokers', keys });
      const [atOnce, inSteps] = [lose(model, a, b), lose(lose(model, a), b)];
      const bytesOf = ({ brokers }) => brokers.map(({ load }) => load.most.bytesIn);

      expect(JSON.stringify(model.brokers)).toBe(before);
      expect(atOnce.partitions?.all).toBe(model.partitions?.all);
      if (!evaluate(atOnce).unavailable?.offline.length) {
        expect(sum(bytesOf(atOnce))).toBeCloseTo(sum(bytesOf(model)), -1);
        expect(bytesOf(inSteps)).toEqual(bytesOf(atOnce).map((bytes) => expect.closeTo(bytes, -1)));
      }
    }),
    { seed: 13, numRuns: 100 },
  );
});

test("a resource's entry says whether its measure spreads over the survivors or stays", () => {
  const watch = watchingAt([0.1, 0.1, 0.1]);
  watch.setAll({ extra: 'kafka_server_replicamanager_partitioncount 6' });
  watch.metadata = inRing(3);
  const { brokers } = apply(watch.after(90).evaluation.model, { kind: 'lose-brokers', keys: ['1'] });
  expect(brokers.map(({ load }) => load.most)).toMatchObject(Array(2).fill({ replicaCount: 6 }));
});
