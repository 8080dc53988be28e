import fc from 'fast-check';
import { failure } from '../../../../tests/support/failure';
import { aimsOf } from '../search/goal';
import { durationsOf, isWarm } from '../search/profiles';
import { workloadSchema } from '../../capacity/workload';
import { highestBytesPerSecond, peakBytesPerBroker, planTopicSettings } from './disk';
import { planLoad } from './load';
import { planSearch } from './search';

const workload = workloadSchema.parse({ replicationFactor: 3 });
const shape = { messagesPerBatch: 16, wireBytesPerMessage: 1000, compressionRatio: 1 };
const disk = {
  workload,
  brokerCount: 3,
  budgetBytesPerBroker: 10e9,
  retentionCheckSeconds: 300,
  keepMuch: true,
  largestBatchBytes: 16_384,
};
const constraints = {
  disk,
  replicaLagSeconds: 30,
  sampleIntervalSeconds: 1,
  capBytesPerSecond: 1e10,
  capSeconds: 86_400,
};

const load = (request, changes = {}) =>
  planLoad({ workload, messageBytes: 1000, bytesPerSecond: 50e6, durationSeconds: 1200, ...request }, shape, {
    ...constraints,
    ...changes,
  });

function search(profile, changes = {}) {
  const request = { sizesBytes: [1000], profile, strategy: 'guided', skipCeilings: true, workload };
  const aims = aimsOf(request).map((aim) => ({ ...aim, shape }));
  return planSearch(request, aims, { ...constraints, ...changes });
}

describe('50 MB/s at factor 3 on three brokers for 20 minutes, with 10 GB a broker', () => {
  test('is refused with what it needs where brokers trim every five minutes', () => {
    expect(() => load({})).toThrow(failure('disk-budget', '60 GB', '20.4 GB', '10 GB'));
  });

  test('is trimmed to fit where they trim often', () => {
    const plan = load({}, { disk: { ...disk, retentionCheckSeconds: 10 } });
    expect(plan.diskBytesPerBroker).toBeLessThan(5e9);
  });
});

test('full speed is the highest rate that the disk budget and the cap allow', () => {
  const fullSpeed = { bytesPerSecond: 'max', durationSeconds: 30 };
  expect(load(fullSpeed).diskBytesPerBroker).toBeCloseTo(10e9, -3);
  expect(load(fullSpeed, { capBytesPerSecond: 7e6 }).highestBytesPerSecond).toBe(7e6);
});

test('a fixed rate opens enough connections that round trips cannot pass for congestion', () => {
  const connectionsAt = (bytesPerSecond) => load({ bytesPerSecond, durationSeconds: 10 }).trial.connectionsPerProducer;
  expect([10e6, 90e6, 800e6].map(connectionsAt)).toEqual([1, 3, 14]);
});

test('a run over a cap is refused by the name of that cap', () => {
  expect(() => load({ durationSeconds: 30 }, { capBytesPerSecond: 40e6 })).toThrow(failure('over-cap', 'caps.rate'));
  expect(() => load({ durationSeconds: 30 }, { capSeconds: 20 })).toThrow(failure('over-cap', 'caps.duration'));
  expect(() => search('thorough', { capSeconds: 3600 })).toThrow(failure('over-cap', 'caps.duration'));
  expect(() => search('quick', { capBytesPerSecond: 1000 })).toThrow(failure('over-cap', 'caps.rate'));
  expect(() => search('quick', { disk: { ...disk, budgetBytesPerBroker: 20e6 } })).toThrow(
    failure('disk-budget', 'caps.diskPerBroker'),
  );
});

test('a profile or duration too short for the scrape interval is refused', () => {
  expect(() => search('quick', { sampleIntervalSeconds: 15 })).toThrow(failure('too-short-for-metrics', '8 s', '15 s'));
  expect(search('standard', { sampleIntervalSeconds: 15 }).goals).toHaveLength(1);
  expect(() => load({ durationSeconds: 2 })).toThrow(failure('too-short-for-metrics', '--duration'));
});

test('a search says which of its bounds holds its rate', () => {
  expect(search('quick').goals[0].capReason).toContain('caps.diskPerBroker');
  expect(search('quick', { capBytesPerSecond: 5e6 }).goals[0]).toMatchObject({
    highestMessagesPerSecond: 5000,
    capReason: 'caps.rate allows',
  });
});

test('the highest rate fills the budget, and never passes it', () => {
  const situations = fc.record({
    budgetBytesPerBroker: fc.integer({ min: 1, max: 1e6 }).map((megabytes) => megabytes * 1e6),
    retentionCheckSeconds: fc.integer({ min: 1, max: 600 }),
    brokerCount: fc.integer({ min: 3, max: 50 }),
    keepMuch: fc.boolean(),
  });
  const property = fc.property(situations, fc.integer({ min: 1, max: 86_400 }), (changes, seconds) => {
    const situation = { ...disk, ...changes };
    const peak = peakBytesPerBroker(situation, highestBytesPerSecond(situation, seconds), seconds);
    expect(peak / situation.budgetBytesPerBroker).toBeCloseTo(1, 6);
  });
  fc.assert(property, { seed: 1 });
});

test('retention keeps more than the backlog that readers need', () => {
  const settings = planTopicSettings({
    ...disk,
    keepMuch: false,
    workload: { ...workload, consumerBacklogBytes: 2e9 },
  });
  expect(Number(settings['retention.bytes']) * workload.partitionsPerBroker).toBeGreaterThan(2e9);
});

test("the standard profile follows the brokers' replica lag time", () => {
  expect(durationsOf('standard', 30)).toMatchObject({ warmUpSeconds: 60, observationSeconds: 120 });
  expect(durationsOf('standard', 60)).toMatchObject({ warmUpSeconds: 120, observationSeconds: 240 });
  expect(durationsOf('thorough', 30).confirmationSeconds).toBe(3600);
});

test('a cluster is warm once its throughput is steady, but not before it could have shown a slow start', () => {
  const quick = durationsOf('quick', 30);
  expect(isWarm([5, 5, 5, 5, 5], quick)).toBe(false);
  expect(isWarm([5, 5, 5, 5, 5, 9], quick)).toBe(false);
  expect(isWarm([5, 5, 5, 5, 5, 9, 9.2], quick)).toBe(true);
  expect(
    isWarm(
      Array.from({ length: 15 }, (_, index) => 2 ** index),
      quick,
    ),
  ).toBe(true);
});
