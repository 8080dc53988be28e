import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGenerator } from '../../src/runner/testing/fleet/generator';
import { failure } from '../support/failure';
import { startFaultProxy } from '../support/fault-proxy';
import { delivery, expectPace, loadSpec, observe, runFor, until } from '../support/load';
import { startSink } from '../support/sink';

const MESSAGES_PER_BATCH = 16;

let generator, sink, proxy, load;

const start = async (changes) => (load = await generator.start(loadSpec(proxy.bootstrap, changes)));
const flowing = () => until(() => load.progress().acknowledgedMessages > 0);

beforeAll(async () => {
  generator = createGenerator({ workers: 2 });
  // With the workers up, a load starts at once, which keeps the bounds on its pace narrow.
  const first = await startSink();
  await (await generator.start(loadSpec(first.bootstrap))).stop().finally(() => first.stop());
});
afterAll(() => generator.close());

beforeEach(async () => {
  sink = await startSink({ brokers: 3 });
  proxy = await startFaultProxy(sink.bootstrap);
});

afterEach(async () => {
  proxy.stop();
  sink.stop();
  await load?.stop();
});

describe('pacing', () => {
  test('delivers the offered rate to each broker, even at a few batches a second from many producers', async () => {
    await expectPace(
      () => start({ producers: 21, producerMessagesPerSecond: 12, connectionsPerProducer: 2 }),
      () => sink.receivedByBroker,
      { perSecond: 84, slack: MESSAGES_PER_BATCH },
    );
    expect(proxy.connectionCount()).toBeGreaterThanOrEqual(21 * 2 * 3);
    const observation = await observe(load, 1);

    expect(observation.brokers.map((broker) => broker.offeredMessagesPerSecond)).toEqual([84, 84, 84]);
    expect(observation).toMatchObject({ errors: [], lostConnections: 0, missingWorkers: 0 });
    expect((await load.stop()).acknowledgedMessages).toBe(sink.receivedMessages);
  });

  test('a slow broker holds back no other, and latency counts from the intended send time', async () => {
    // Four connections, each taking 200 ms for a batch: 320 of the 667 messages a second that the broker is offered.
    proxy.setFaults({ roundTripMs: 200 }, 0);
    await expectPace(start, () => sink.receivedByBroker.slice(1), { perSecond: 2000 / 3, slack: MESSAGES_PER_BATCH });
    const observation = await observe(load, 4);

    const [slow] = delivery(observation);
    expect(slow).toBeGreaterThan(0);
    expect(slow).toBeLessThan(0.6);
    // From the actual send time it could not pass five round trips.
    expect(observation.latency.maxMs).toBeGreaterThan(1500);
    expect(observation.latency.p50Ms).toBeLessThan(observation.latency.p99Ms);
  });

  test('a new rate and size apply on the same connections, and what was in flight keeps its count', async () => {
    await start();
    await flowing();
    proxy.setFaults({ roundTripMs: 20 });
    const before = [...sink.receivedByBroker];
    await expectPace(
      () => load.retune({ messageBytes: 100, producerMessagesPerSecond: 3000, batchesPerRequest: 2 }),
      () => sink.receivedByBroker.map((count, index) => count - before[index]),
      // One request of the new size, and what four connections had in flight.
      { perSecond: 4000, slack: 2 * 164 + 4 * 5 * MESSAGES_PER_BATCH },
    );
    const observation = await observe(load, 0.5);

    expect(observation.brokers.map((broker) => broker.offeredMessagesPerSecond)).toEqual([4000, 4000, 4000]);
    expect(observation.lostConnections).toBe(0);
    expect((await load.stop()).acknowledgedMessages).toBe(sink.receivedMessages);
  });

  test('what a slow warm-up left unsent is forgiven', async () => {
    await start();
    proxy.setFaults({ stopReading: true });
    await sleep(3000);
    const [before, fromMs] = [sink.receivedMessages, performance.now()];
    load.beginObservation();
    await runFor(0.5);
    proxy.setFaults({});
    await runFor(1);
    const { latency } = await load.endObservation();
    const { acknowledgedMessages } = await load.stop();

    const elapsedMs = performance.now() - fromMs;
    expect(latency.maxMs).toBeLessThan(elapsedMs + 200);
    // The warm-up left 6,000 messages, of which twelve connections had 960 in flight.
    expect(acknowledgedMessages - before).toBeLessThan(2 * elapsedMs + 2000);
  });
});

describe('only acknowledged records count', () => {
  test('when every Produce answers error 29', async () => {
    proxy.setFaults({ produceError: { code: 29, every: 1 } });
    await start();
    const observation = await observe(load, 1);

    expect(delivery(observation)).toEqual([0, 0, 0]);
    expect(observation.latency).toBeNull();
    expect(observation.errors).toMatchObject([{ api: 'produce', code: 29, name: 'TOPIC_AUTHORIZATION_FAILED' }]);
    expect((await load.stop()).acknowledgedMessages).toBe(0);
  });

  test('when half answer error 19', async () => {
    proxy.setFaults({ produceError: { code: 19, every: 2 } });
    await start({ batchesPerRequest: 2 });
    await until(() => load.progress().acknowledgedMessages > 3000);

    const { acknowledgedMessages, errors } = await load.stop();
    expect(acknowledgedMessages).toBe(sink.receivedMessages);
    expect(errors).toMatchObject([{ code: 19, name: 'NOT_ENOUGH_REPLICAS' }]);
    expect(Math.abs(errors[0].count - acknowledgedMessages / MESSAGES_PER_BATCH)).toBeLessThanOrEqual(2 * 3);
  });

  test('when the brokers stop reading, and then little is in flight and the workers rest', async () => {
    await start({ producers: 8, producerMessagesPerSecond: 1e9, batchesPerRequest: 10 });
    await flowing();
    proxy.setFaults({ stopReading: true });
    await runFor(1);
    await until(() => load.progress().acknowledgedMessages === sink.receivedMessages);
    const { cpuSeconds } = load.progress();
    const observation = await observe(load, 2);

    expect(delivery(observation)).toEqual([0, 0, 0]);
    expect(load.progress().cpuSeconds - cpuSeconds).toBeLessThan(0.5 * observation.seconds);
    const before = load.progress().acknowledgedMessages;
    expect(before).toBe(sink.receivedMessages);

    const stopping = load.stop();
    await runFor(0.5);
    proxy.setFaults({});
    const released = (await stopping).acknowledgedMessages - before;
    expect(released).toBeGreaterThan(0);
    expect(released).toBeLessThanOrEqual(8 * 3 * 5 * 10 * MESSAGES_PER_BATCH);
  });

  test('when connections are lost, which is counted and mended', async () => {
    await start();
    load.beginObservation();
    await flowing();
    proxy.dropConnections();
    await until(() => proxy.connectionCount() === 12);
    await runFor(1);

    expect((await load.endObservation()).lostConnections).toBe(12);
    const mended = await observe(load, 1);
    expect(mended.lostConnections).toBe(0);
    expect(Math.min(...delivery(mended))).toBeGreaterThan(0);
    expect((await load.stop()).acknowledgedMessages).toBeLessThanOrEqual(sink.receivedMessages);
  });
});

describe('set-up', () => {
  test('waits while a new topic is unknown, and ignores an unrelated topic', async () => {
    proxy.setFaults({ metadataError: { code: 3 } });
    const starting = start();
    await until(() => proxy.failedTopicCount() >= 2);
    proxy.setFaults({ metadataError: { code: 5, topic: 'unrelated' } });
    await starting;
    await flowing();
    expect((await load.stop()).errors).toEqual([]);
  });

  test('names a topic that it may not use', async () => {
    proxy.setFaults({ metadataError: { code: 29, topic: 'second' } });
    await expect(start({ topics: ['first', 'second'] })).rejects.toThrow(/second.*TOPIC_AUTHORIZATION_FAILED/);
  });

  test('names a server that is gone', async () => {
    proxy.stop();
    await expect(start()).rejects.toMatchObject({
      code: 'load-setup',
      message: expect.stringContaining(proxy.bootstrap[0]),
    });
  });

  test('refuses a load without a rate, and passes on the refusal of a worker', async () => {
    await expect(start({ producerMessagesPerSecond: NaN })).rejects.toThrow(
      failure('bad-load', 'producerMessagesPerSecond', 'NaN'),
    );
    await expect(start({ workload: { idempotent: true, acks: '1' } })).rejects.toThrow(
      failure('impossible-workload', 'acks=all'),
    );
    expect(sink.receivedMessages).toBe(0);
  });
});

describe('workers', () => {
  test('one that is suspended 40% of the time shows it', async () => {
    await start();
    const [pid] = generator.workerPids();
    load.beginObservation();
    let suspendedMs = 0;
    for (let cycle = 0; cycle < 10; cycle++) {
      await sleep(150);
      process.kill(pid, 'SIGSTOP');
      suspendedMs -= performance.now();
      await sleep(100);
      process.kill(pid, 'SIGCONT');
      suspendedMs += performance.now();
    }
    const { workers, seconds } = await load.endObservation();

    const suspendedShare = suspendedMs / 1000 / seconds;
    expect(workers[0].stalledShare).toBeGreaterThan(suspendedShare - 0.08);
    // A busy machine really does stall both, so the other worker is the yardstick.
    expect(workers[0].stalledShare).toBeLessThan(suspendedShare + workers[1].stalledShare + 0.2);
    expect((workers[0].stalledShare - workers[1].stalledShare) * seconds).toBeGreaterThan(0.25);
    expect(workers[1].linkUtilization).toBeNull();
  });

  test.each(['SIGKILL', 'SIGSTOP'])(
    'one that gets %s is missing, and is replaced for the next load',
    async (signal) => {
      await start();
      const [lost] = generator.workerPids();
      load.beginObservation();
      process.kill(lost, signal);
      await runFor(0.5);

      expect(await load.endObservation()).toMatchObject({ missingWorkers: 1, workers: [expect.anything()] });
      await load.stop();
      await start();
      expect(generator.workerPids()).toHaveLength(2);
      expect(() => process.kill(lost, 0)).toThrow('ESRCH');
      expect((await observe(load, 0.6)).missingWorkers).toBe(0);
    },
  );

  test('they ignore Ctrl-C, and stop at the time limit without that passing for a shortfall', async () => {
    const beforeMs = performance.now();
    await start({ maxSeconds: 1 });
    const pids = generator.workerPids();
    pids.forEach((pid) => process.kill(pid, 'SIGINT'));

    load.beginObservation();
    await until(() => load.progress().missingWorkers === 2);
    expect(performance.now() - beforeMs).toBeGreaterThan(1000);
    expect((await load.endObservation()).missingWorkers).toBe(2);
    pids.forEach((pid) => process.kill(pid, 0));
    const { acknowledgedMessages } = await load.stop();
    expect(acknowledgedMessages).toBe(sink.receivedMessages);
    expect(acknowledgedMessages).toBeGreaterThan(0);
    // One second's worth, and what twelve connections may send as they wake from a stall.
    expect(acknowledgedMessages).toBeLessThanOrEqual(2000 + (12 * 5 + 3) * MESSAGES_PER_BATCH);
  });

  test.each(['SIGKILL', 'SIGSTOP'])('they stop when their runner gets %s', async (signal) => {
    const runner = fork(join(__dirname, '../support/loading-runner.ts'), proxy.bootstrap, {
      execArgv: ['--require', require.resolve('tsx/cjs')],
    });
    try {
      await once(runner, 'message');
      await until(() => sink.receivedMessages > 0);
      runner.kill(signal);
      await until(() => proxy.connectionCount() === 0);
      expect(proxy.connectionCount()).toBe(0);
    } finally {
      runner.kill('SIGKILL');
    }
  });
});
