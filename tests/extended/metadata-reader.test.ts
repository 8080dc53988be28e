import { setTimeout as sleep } from 'node:timers/promises';
import { Partitioners } from 'kafkajs';
import { createKafka } from '../../src/kafka/client';
import { startLab } from '../../src/lab/lab';
import { MetadataReader } from '../../src/runner/watching/kafka/metadata-reader';
import { eventually } from '../support/eventually';

const [MESSAGES, MESSAGE_BYTES] = [3000, 100];

test('three combined nodes tell their quorum, rates and sizes, and which of them has crashed', async () => {
  // The session is long so that the crashed broker is still listed, however slow the machine.
  const brokerSettings = { 'broker.session.timeout.ms': '60000', 'controller.quorum.fetch.timeout.ms': '2500' };
  const lab = await startLab({ combined: true, racks: ['a', 'b', 'c'], brokerSettings });
  const reader = new MetadataReader({ bootstrap: lab.bootstrap });
  const kafka = createKafka(lab);
  const [admin, producer] = [kafka.admin(), kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner })];
  const ordersIn = ({ partitions }) => partitions.filter(({ topic }) => topic === 'orders');
  try {
    const replicaAssignment = [0, 1].map((partition) => ({ partition, replicas: [2 + partition, 3 - partition, 1] }));
    const configEntries = [{ name: 'min.insync.replicas', value: '2' }];
    await admin.createTopics({
      waitForLeaders: false,
      topics: [{ topic: 'orders', replicaAssignment, configEntries }],
    });
    await eventually(async () => expect(ordersIn(await reader.read())[1].messagesPerSecond).toBe(0), 60_000);
    await producer.connect();

    // Long enough for the next reading to become the baseline.
    await sleep(5000);
    const before = await reader.read();
    const messages = new Array(MESSAGES).fill({ partition: 0, value: Buffer.alloc(MESSAGE_BYTES) });
    await producer.send({ topic: 'orders', messages });
    await sleep(5000);
    const after = await reader.read();
    const [hot, cold] = ordersIn(after);
    expect(hot).toMatchObject({ leader: 2, replicas: [2, 3, 1], minIsr: 2 });
    expect((hot.messagesPerSecond * (after.atMs - before.atMs)) / 1000 / MESSAGES).toBeCloseTo(1, 0);
    expect(hot.sizeBytes / (MESSAGES * MESSAGE_BYTES)).toBeCloseTo(1.1, 1);
    expect(cold).toMatchObject({ leader: 3, messagesPerSecond: 0, sizeBytes: 0 });
    expect(after).toMatchObject({
      brokers: ['a', 'b', 'c'].map((rack) => ({ rack, answers: true, bytesBehind: 0 })),
      fetchesFromFollowers: false,
      replicaFetchers: 1,
      tieredTopics: new Set(),
      quorum: { voters: [1, 2, 3].map((id) => ({ id, lagMs: expect.any(Number) })), fetchTimeoutMs: 2500 },
    });

    await lab.stopBroker(1, { kill: true });
    expect((await reader.read()).brokers.map(({ answers }) => answers)).toEqual([false, true, true]);
    await eventually(async () => {
      const { leader, voters } = (await reader.read()).quorum;
      expect([2, 3]).toContain(leader);
      expect(voters[0].lagMs ?? Infinity).toBeGreaterThan(2500);
    }, 60_000);

    await lab.stopBroker(2, { kill: true });
    await eventually(async () => {
      const { brokers, quorum } = await reader.read();
      expect(brokers.map(({ answers }) => answers)).toEqual([false, false, true]);
      expect(quorum.code === 'quorum-silent' || quorum.leader === -1).toBe(true);
    }, 60_000);
  } finally {
    reader.close();
    await Promise.all([admin.disconnect(), producer.disconnect()]);
    await lab.stop();
  }
});
