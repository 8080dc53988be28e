/** However the question is asked, it has one answer. */
import fc from 'fast-check';
import { clusters, judgmentOf } from '../../../tests/support/arbitrary-clusters';
import { FILLERS, resourceOf, WORDS } from '../../../tests/support/filling';
import { DAY, HOUR, watchingLogs } from '../../../tests/support/simulated-disks';
import { inRing, LIMIT, metadataOf, watchingAt } from '../../../tests/support/watched-cluster';
import { scaledLimit, withRetest } from '../../../tests/support/stored-samples';
import { finish } from '../base/steps';
import { ADVICE } from '../capacity/advice';
import { thresholdsSchema } from '../capacity/congestion';
import { RESOURCE_NAMES } from '../capacity/resources';
import { STATES } from '../cluster/conditions/states';
import { headlineOf, splitResources } from '../cluster/headline';
import { canLose } from '../cluster/loss/can-lose';
import { emitCluster } from '../cluster/series-values';
import { statusOf } from '../cluster/status';
import { factsOfCluster } from '../planning/sizing/facts';
import { toSizingOrder } from '../planning/sizing/order';
import { sizeCluster } from '../planning/sizing/sizing';
import { readAlertRules } from './alert-readings';

const subsetsOf = (keys) => keys.reduce((sets, key) => [...sets, ...sets.map((set) => [...set, key])], [[]]);

function answersOf(judgment) {
  const watched = { name: 'production', labels: {}, judgment, pollSeconds: 0 };
  const series = [];
  emitCluster(
    (key, labels, value) => (value ?? null) === null || series.push({ key, ...labels, value: Number(value) }),
    watched,
    judgment.atMs,
  );
  const keys = judgment.evaluation.model.brokers.map(({ key }) => key);
  const losses = subsetsOf(keys)
    .slice(1)
    .map((brokers) => ({ size: brokers.length, ...finish(canLose(judgment, { brokers })).outcomes[0] }));
  return {
    status: statusOf('production', judgment, judgment.atMs),
    valueOf: (wanted) => series.find(({ key }) => key === wanted)?.value,
    series,
    alert: (name) => readAlertRules([watched]).find((rule) => rule.name === `KafkaHeadroom${name}`).readings[0],
    ofSize: (size) => losses.filter((loss) => loss.size === size),
  };
}

const worst = (outcomes) =>
  ['no', 'unknown', 'yes'].find((verdict) => outcomes.some((each) => each.verdict === verdict));

test('state, list, page, chart, series, alerts and can-lose agree with trying every loss', () => {
  const seen = new Set();
  fc.assert(
    fc.property(clusters, (cluster) => {
      const judgment = judgmentOf(cluster);
      const { status, valueOf, series, alert, ofSize } = answersOf(judgment);
      const { state, brokersItCanLose: count, canLoseBroker, oneBrokerRatio, utilization } = status;
      const verdict = worst(ofSize(1));
      const isSeveral = cluster.shares.length > 1;
      seen.add(`${verdict} ${count}`);

      expect(canLoseBroker.verdict).toBe(verdict);
      expect(series).toContainEqual(expect.objectContaining({ key: 'loss', scenario: 'any-one', verdict }));
      expect(series).toContainEqual(expect.objectContaining({ key: 'state', state, value: 1 }));
      expect(valueOf('brokersItCanLose') ?? null).toBe(count);
      expect(count === 0).toBe(verdict === 'no');
      if (verdict === 'yes') {
        expect([worst(ofSize(count)), worst(ofSize(count + 1)) === 'yes']).toEqual(['yes', false]);
      } else if (count) {
        expect([count, cluster.partitions, ofSize(1).every(({ capacity }) => capacity === 'yes')]).toEqual([
          1,
          null,
          true,
        ]);
      }

      // The alert may also warn of a load that is too high by a figure that is not firm.
      const mayBeTooFull = ofSize(1).some(({ objections }) =>
        objections.some(({ code }) => code === 'survivor-near-limit'),
      );
      const { holds } = alert('CannotLoseBroker');
      expect(holds === true).toBe(isSeveral && (verdict === 'no' || mayBeTooFull));
      expect(holds === true).toBe(
        valueOf('brokerLossRefused') === 1 || valueOf('fullestAfterLoss') > valueOf('nearLimitThreshold'),
      );
      expect(holds === true).toBe(status.problems.some(({ code }) => code === 'cannot-lose-broker'));
      expect(holds === true && state === 'ok').toBe(false);

      const { sentence, details } = headlineOf(status);
      const words = [status.summary, sentence, ...details].join(' ');
      expect(/(it|cluster|and) can lose (a broker[.;]|any)/.test(words)).toBe(verdict === 'yes');
      if (oneBrokerRatio !== null) {
        expect(utilization.ratios[0].value > oneBrokerRatio).toBe(holds);
      }
    }),
    { seed: 13, numRuns: 300 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(['yes 1', 'yes 2', 'no 0', 'unknown 1', 'unknown null']));
});

describe('every answer names the same resource and broker', () => {
  const FILLS = Object.keys(FILLERS);
  const ONLY_WARN = ['partitions', 'busy disk', 'pending-limit'];

  /** Gives the resource that binds, having checked that all agree on it. */
  function expectOneResource(judgment) {
    const { status, series, alert } = answersOf(judgment);
    const { kind: resource, broker, value } = status.bindingResource;
    const { sentence, details, advice } = headlineOf(status);
    const isOver = value > status.headroomRatio;
    const isShort = isOver || status.bindingResource.fullWithin !== undefined;

    expect(status.resources[0]).toEqual({ name: resource, broker, ratio: value });
    expect(splitResources(status).seen[0]).toEqual(status.bindingResource);
    expect(status.brokers.filter((each) => each.name === broker && each.bindingResource.kind !== resource)).toEqual([]);
    expect(series.filter(({ key }) => key === 'bindingResource')).toMatchObject([{ resource, broker, value }]);
    expect(series.filter(({ key }) => key === 'resourceRank')).toMatchObject(
      status.resources.map((each, index) => ({ resource: each.name, broker: each.broker ?? '', value: index + 1 })),
    );
    expect([sentence, advice]).toEqual([status.summary, isShort ? ADVICE[resource] : null]);
    const words = isShort || status.state === 'ok' ? sentence : details.join(' ');
    expect(words).toMatch(WORDS[resource]);
    expect(words.toLowerCase()).toContain(broker);
    expect(isShort && status.state === 'ok').toBe(false);
    // Handlers have rules of their own.
    if (isOver && resource !== 'handlers') {
      const holding = ['NearLimit', 'NearSoftLimit', 'OverLine'].map(alert).filter(({ holds }) => holds);
      expect([holding[0], holding.at(-1)]).toMatchObject(Array(2).fill({ resource, broker, value }));
    }
    return { ...status, resource, broker, pages: alert('NearLimit').holds === true };
  }

  test('no resource is left out here', () => {
    expect(new Set(FILLS.map(resourceOf))).toEqual(new Set(RESOURCE_NAMES));
  });

  test.each(FILLS)('%s, calm, over the line and near its limit', (fill) => {
    const answers = [0.5, 0.82, 0.97].map((ratio) => {
      const watch = watchingAt(Array(4).fill(0.01));
      FILLERS[fill](watch, 2, ratio);
      return expectOneResource(watch.after(45));
    });
    const isHint = fill === 'partitions' || fill === 'busy disk';
    expect(answers).toMatchObject(Array(3).fill({ resource: resourceOf(fill), broker: 'kafka-2' }));
    expect(answers.map(({ state }) => state)).toEqual(['ok', 'low-headroom', isHint ? 'low-headroom' : 'near-limit']);
    expect(answers.map(({ pages }) => pages)).toEqual([false, false, ![...ONLY_WARN, 'handlers'].includes(fill)]);
  });

  test.each(['disk-space', 'partitions', 'connections'])('less traffic is not drawn as the cure for %s', (fill) => {
    const watch = watchingAt([0.2, 0.2, 0.2]);
    FILLERS[fill](watch, 1, 0.97);
    const { status, series, alert } = answersOf(watch.after(45));
    expect([status.oneBrokerRatio, alert('CannotLoseBroker').resource]).toEqual([null, fill]);
    expect(series).toContainEqual(
      expect.objectContaining({ key: 'lossOverload', scenario: 'any-one', resource: fill }),
    );
  });

  test.each([
    [3 * HOUR, 'near-limit', 'hours'],
    [3 * DAY, 'low-headroom', 'days'],
  ])('a disk that is emptier than all else binds if it is full in %d s', (seconds, state, fullWithin) => {
    const logs = { rateAt: () => 10e6, ageSeconds: 600, retention: { seconds: Infinity }, totalBytes: 10e6 * seconds };
    const answer = expectOneResource(watchingLogs(logs).after(60));
    expect(answer).toMatchObject({ state, bindingResource: { kind: 'disk-space', fullWithin }, pages: false });
    expect(answer.resources[0].ratio).toBeLessThan(answer.resources[1].ratio);
    expect(answer.problems[0].broker).toBe(answer.broker);
  });

  test('a disk that Kafka gives for an id is named by it, where no metrics are known to be its own', () => {
    const watch = watchingAt([0.1, 0.1, 0.1]);
    const metadata = inRing(3, { host: () => 'localhost' });
    metadata.brokers[1].facts = { volumes: [{ paths: ['/data'], totalBytes: 1e12, usableBytes: 3e10 }] };
    watch.metadata = metadata;
    expect(expectOneResource(watch.after(45))).toMatchObject({
      resource: 'disk-space',
      broker: 'broker 2',
      pages: true,
    });
  });

  test.each([
    [0.5, 'unknown'],
    [0.85, 'low-headroom'],
    [0.97, 'near-limit'],
  ])('without a limit, a disk at %d is %s', (ratio, state) => {
    const watch = Object.assign(watchingAt([0.1, 0.1, 0.1]), { limit: null });
    FILLERS['disk-space'](watch, 2, ratio);
    expect(expectOneResource(watch.after(45))).toMatchObject({ state, resource: 'disk-space', basis: null });
  });

  test('with several short at once, and whatever else is wrong', () => {
    const percent = fc.integer({ min: 35, max: 130 }).map((whole) => whole / 100 + 0.0013);
    const fills = fc.array(fc.tuple(fc.constantFrom(...FILLS), fc.nat(3), percent), { minLength: 2, maxLength: 4 });
    const faults = fc.constantFrom(
      () => {},
      (watch) => (watch.limit = null),
      (watch) => (watch.limit = { ...watch.limit, provisional: true }),
      (watch) => watch.silent.add(4),
      (watch) => watch.brokers[4].set({ underMinIsr: 2 }),
      (watch) => watch.setAll({ produceP99Ms: 70 }),
    );
    const seen = new Set();
    fc.assert(
      fc.property(fills, faults, (each, fault) => {
        const watch = watchingAt(Array(5).fill(0.05));
        each.forEach(([fill, index, ratio]) => FILLERS[fill](watch, index, ratio));
        fault(watch);
        const { state, brokers, bindingResource } = expectOneResource(watch.after(45));
        // Only a figure that is not firm can be larger than the one that binds.
        const firm = brokers.flatMap(({ ratios }) => ratios.filter(({ soft }) => soft.length === 0));
        expect(Math.max(...firm.map(({ value }) => value))).toBeLessThanOrEqual(bindingResource.value);
        seen.add(state);
      }),
      { seed: 16, numRuns: 100 },
    );
    expect(seen).toEqual(new Set(STATES));
  });
});

test('while a limit is pending, ok and a yes hold under both, and only the active one pages or says no', () => {
  const seen = new Set();
  fc.assert(
    fc.property(clusters, fc.constantFrom(0.3, 0.6, 0.8, 1.5), (cluster, factor) => {
      fc.pre(cluster.fault !== 'a pending limit');
      const [active, found, both] = [(limit) => limit, scaledLimit, withRetest].map((change) =>
        answersOf(judgmentOf(cluster, (limit) => change(limit, factor))),
      );
      const verdictsOf = ({ ofSize }) => ofSize(1).map(({ verdict }) => verdict);
      const expected = verdictsOf(active).map((verdict, at) =>
        verdict === 'yes' && verdictsOf(found)[at] !== 'yes' ? 'unknown' : verdict,
      );
      const pagesOf = ({ alert }) => ['NearLimit', 'SlowProduce'].map((name) => alert(name).holds);
      seen.add(`${active.status.canLoseBroker.verdict} ${both.status.canLoseBroker.verdict}`);

      expect(verdictsOf(both)).toEqual(expected);
      expect(both.status.state === 'ok').toBe(active.status.state === 'ok' && found.status.state === 'ok');
      expect([pagesOf(both), both.status.utilization]).toEqual([pagesOf(active), active.status.utilization]);
      expect(both.alert('LimitPending').holds).toBe(cluster.fault === 'no limit' ? null : true);
    }),
    { seed: 14, numRuns: 60 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(['yes yes', 'yes unknown', 'no no']));
});

test('a plan counts by a lower limit that is pending, and not by a higher one', () => {
  const order = toSizingOrder({ bytesPerSecond: 600e6, messageBytes: 1000 });
  const facts = { peaks: null, brokerCount: null, thresholds: thresholdsSchema.parse({}), today: 0 };
  const countBy = (limit) => finish(sizeCluster(order, { ...facts, limit })).brokers;
  expect([LIMIT, withRetest(LIMIT, 0.5), withRetest(LIMIT, 2)].map(countBy)).toEqual([13, 25, 13]);
});

test("a plan's count for the loss of one broker is the fewest to which can-lose says yes", () => {
  const thresholds = thresholdsSchema.parse({});
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 700 }), (percent) => {
      const demand = percent / 100 + 0.0013;
      const order = toSizingOrder({ bytesPerSecond: demand * 60e6, messageBytes: 1000 });
      const { needs } = finish(
        sizeCluster(order, { limit: LIMIT, peaks: null, brokerCount: null, thresholds, today: 0 }),
      );
      const { brokers } = needs.find(({ rule }) => rule === 'one-broker');
      const capacityOf = (count) =>
        watchingAt(Array(count).fill(demand / count)).after(45).losses.answer.outcomes[0].capacity;
      expect([capacityOf(brokers), capacityOf(brokers - 1)]).toEqual(['yes', 'no']);
    }),
    { seed: 13, numRuns: 50 },
  );
});

test('a plan promises to outlast a rack exactly where can-lose says yes to evenly filled racks', () => {
  const upTo = (min, max) => fc.integer({ min, max });
  const layouts = fc.record({
    racks: fc.constantFrom(2, 3, 4, 6),
    factor: upTo(1, 6),
    minIsr: upTo(1, 4),
    voters: upTo(0, 5),
  });
  const seen = new Set();
  fc.assert(
    fc.property(layouts, ({ racks, factor, minIsr, voters }) => {
      const from = (first, length) => Array.from({ length }, (_, step) => ((first + step) % 12) + 1);
      const lists = from(0, 12).map((id) => from(id - 1, factor));
      const watch = watchingAt(Array(12).fill(0.05));
      watch.setAll({ idle: 0.99 });
      watch.metadata = metadataOf(
        12,
        { orders: lists, clicks: lists },
        {
          ...{ minIsr, racks: from(0, 12).map((id) => `rack-${id % racks}`) },
          voters: voters > 0 ? from(0, voters) : undefined,
        },
      );
      const now = watch.after(45);
      // So much more traffic that the plan is for a larger cluster, and cannot just repeat the judgment.
      const order = toSizingOrder({ bytesPerSecond: 1e9, messageBytes: 1000, racks });
      const { brokers, problem } = finish(sizeCluster(order, factsOfCluster(now, { days: [], note: null })));
      const { verdict, objections } = now.losses.rack.outcome;
      expect(brokers === null ? 'no' : 'yes').toBe(verdict);
      expect([undefined, ...objections.map(({ code }) => code)]).toContain(problem?.code);
      seen.add(problem?.code);
    }),
    { seed: 14, numRuns: 60 },
  );
  expect(seen).toEqual(new Set([undefined, 'under-min-isr', 'partitions-offline', 'quorum-lost']));
});
