import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MetadataReader } from '../../src/runner/watching/kafka/metadata-reader';
import { tempFolder } from '../support/cli';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { eventually } from '../support/eventually';
import { listen } from '../../src/lab/scripted/loopback-server';
import { LOOPBACK } from '../../src/lab/ports';

const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

function readerOf(cluster) {
  const reader = new MetadataReader(cluster);
  cleanUps.push(() => reader.close());
  return reader;
}

async function start(options) {
  const kafka = await startFakeKafka(options);
  cleanUps.push(kafka.stop);
  const reader = readerOf({ bootstrap: kafka.bootstrap });
  return { kafka, reader, read: () => reader.read() };
}

const field = (items, name) => items.map((item) => item[name]);
const ORDERS = { orders: { partitions: 3, minIsr: 2 } };

test('a first reading has all but the rates, and comes from requests that only read', async () => {
  const { kafka, read } = await start({
    brokers: [{ rack: 'a' }, { rack: 'b' }, {}],
    topics: {
      orders: { minIsr: 2, partitions: [{ sizeBytes: 6e9 }, { replicas: [2, 1] }] },
      mirrored: { observers: 1, partitions: [{ replicas: [1, 2, 3], isr: [1, 2], replicaBytes: { 3: 4e5 } }] },
    },
    quorum: { leader: 2, voters: [700, 0, null].map((lagMs, index) => ({ id: index + 1, lagMs })) },
    brokerConfigs: { 'replica.selector.class': 'RackAware', 'controller.quorum.fetch.timeout.ms': '5000' },
  });
  const partition = (topic, partition, replicas, isr, minIsr, sizeBytes) => {
    return { topic, partition, leader: replicas[0], replicas, isr, minIsr, sizeBytes, messagesPerSecond: null };
  };
  expect(await read()).toEqual({
    atMs: expect.any(Number),
    brokers: [
      { id: 1, host: LOOPBACK, rack: 'a', answers: true, bytesBehind: 0, facts: expect.anything() },
      { id: 2, host: LOOPBACK, rack: 'b', answers: true, bytesBehind: 0, facts: expect.anything() },
      {
        id: 3,
        host: LOOPBACK,
        rack: null,
        answers: true,
        bytesBehind: 6e5,
        bytesBehindLeaders: new Map([[1, 6e5]]),
        facts: expect.anything(),
      },
    ],
    partitions: [
      partition('orders', 0, [1, 2, 3], [1, 2, 3], 2, 6e9),
      partition('orders', 1, [2, 1], [2, 1], 2, 1e6),
      partition('mirrored', 0, [1, 2, 3], [1, 2], 1, 1e6),
    ],
    isSecondReading: false,
    observersByTopic: new Map([['mirrored', 1]]),
    fetchesFromFollowers: true,
    tieredTopics: new Set(),
    retentionByTopic: new Map(),
    pastByTopic: new Map(),
    quorum: { ...kafka.cluster.quorum, fetchTimeoutMs: 5000 },
  });
  expect(new Set(field(kafka.requests, 'api'))).toEqual(
    new Set(['ApiVersions', 'Metadata', 'ListOffsets', 'DescribeConfigs', 'DescribeLogDirs', 'DescribeQuorum']),
  );
});

test('rates come from end offsets, and are unknown for a new partition or an offset that fell', async () => {
  const { kafka, read } = await start({ topics: { orders: { partitions: [{ messagesPerSecond: 9000 }, {}, {}] } } });
  const { partitions } = kafka.topics.orders;
  await read();
  await sleep(2000);
  partitions[2].endOffset = 0;
  partitions.push({ ...partitions[1] });
  const second = await read();
  const [hot, ...others] = field(second.partitions, 'messagesPerSecond');
  expect([second.isSecondReading, ...others]).toEqual([true, 0, null, null]);
  expect(hot / 9000).toBeCloseTo(1, 0);
  // No time has passed for anything to be produced, so only the older baseline gives a rate.
  partitions[0].messagesPerSecond = 0;
  expect((await read()).partitions[0].messagesPerSecond).toBeGreaterThan(0);

  kafka.cluster.clusterId = 'rebuilt';
  expect((await read()).isSecondReading).toBe(false);
});

test('where two brokers disagree, the worse reading holds', async () => {
  const { kafka, read } = await start({ topics: { orders: { partitions: 3 }, fresh: { partitions: 1 } } });
  kafka.broker(1).believes = { unknownTopics: ['fresh'], partitions: { 'orders/1': { isr: [2, 3] } } };
  kafka.broker(2).believes = {
    unlisted: [3],
    partitions: { 'orders/0': { leader: -1 }, 'orders/1': { isr: [2, 1] }, 'orders/2': { leader: 1, isr: [1, 2] } },
  };
  const { brokers, partitions } = await read();
  expect(field(brokers, 'answers')).toEqual([true, true, false]);
  expect(partitions).toMatchObject([
    { leader: -1, sizeBytes: null },
    { leader: 2, isr: [2] },
    { leader: 1, isr: [1, 2] },
    { topic: 'fresh' },
  ]);
});

test('brokers of two clusters give no reading', async () => {
  const { kafka, read } = await start({ topics: ORDERS });
  kafka.broker(2).believes = { clusterId: 'another' };
  expect(await read()).toEqual({ code: 'assignment-unreadable', message: expect.stringContaining('another') });
});

test.each([{ state: 'down' }, { state: 'hung' }, { ignores: ['ListOffsets'] }])(
  'a first broker with %j does not answer, and does again once it is back',
  async (fault) => {
    const { kafka, read } = await start({ topics: ORDERS });
    await read();
    Object.assign(kafka.broker(1), fault);
    const { brokers, partitions, quorum } = await read();
    expect(field(brokers, 'answers')).toEqual([false, true, true]);
    expect(field(partitions, 'messagesPerSecond')).toEqual([null, 0, 0]);
    expect(field(partitions, 'minIsr')).toEqual([2, 2, 2]);
    expect(quorum.leader).toBe(1001);
    Object.assign(kafka.broker(1), { state: 'up', ignores: [] });
    expect(field((await read()).brokers, 'answers')).toEqual([true, true, true]);
  },
);

test('the brokers of the last reading stand in for a lone bootstrap server that is down', async () => {
  const { kafka } = await start({ topics: ORDERS });
  const reader = readerOf({ bootstrap: kafka.bootstrap.slice(0, 1) });
  await reader.read();
  kafka.broker(1).state = 'down';
  expect(field((await reader.read()).brokers, 'answers')).toEqual([false, true, true]);
});

test("one topic's error or denial leaves the others whole", async () => {
  const topics = { secret: { partitions: 1, deniesConfigs: true }, sick: { partitions: 1, errorCode: 5 }, ...ORDERS };
  const { read } = await start({ topics });
  expect(field((await read()).partitions, 'minIsr')).toEqual([null, 2, 2, 2]);
});

test('one broker reads the settings that another does not give', async () => {
  const { read } = await start({ brokers: [{ ignores: ['DescribeConfigs'] }, {}], topics: ORDERS });
  expect(field((await read()).partitions, 'minIsr')).toEqual([2, 2, 2]);
});

test.each([
  [{ logDirs: 'old' }, { partitions: [{ sizeBytes: 1e6 }], brokers: [{ bytesBehind: 0 }] }],
  [{ logDirs: 'denied' }, { partitions: [{ sizeBytes: null }], brokers: [{ bytesBehind: null, answers: true }] }],
  [{ logDirs: 'not-offered' }, { partitions: [{ sizeBytes: null }], brokers: [{ bytesBehind: null, answers: true }] }],
  [{ brokerConfigs: {} }, { fetchesFromFollowers: false }],
  [{ brokerConfigs: { 'num.replica.fetchers': '4' } }, { replicaFetchers: 4 }],
  [{ brokerConfigs: 'denied' }, { fetchesFromFollowers: null, quorum: { fetchTimeoutMs: 2000 } }],
  [{ quorum: 'not-offered' }, { quorum: 'not-offered' }],
  [{ quorum: 'not-leader' }, { quorum: { leader: -1, voters: [] } }],
  [{ quorum: { leader: -1, voters: [] } }, { quorum: { leader: -1 } }],
  [{ quorum: 'denied' }, { quorum: { code: 'quorum-unreadable', message: expect.stringContaining('Describe') } }],
  [{ quorum: 'hung' }, { quorum: { code: 'quorum-silent' }, brokers: [{ answers: true, bytesBehind: 0 }] }],
])('with %j', async (options, expected) => {
  const { read } = await start({ brokers: 1, topics: { orders: { partitions: 1 } }, ...options });
  expect(await read()).toMatchObject(expected);
});

test('how far a broker is behind is unknown while its leader is silent', async () => {
  const { read } = await start({
    brokers: [{ state: 'down' }, {}, {}],
    topics: { orders: { partitions: [{ replicas: [1, 2, 3], isr: [1, 2] }] } },
  });
  expect(field((await read()).brokers, 'bytesBehind')).toEqual([null, 0, null]);
});

test.each([
  ['nothing', (socket) => socket.destroy()],
  ['a frame too short for its header', (socket) => socket.write(Buffer.alloc(5))],
  ['HTTP', (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n')],
])('a server that answers with %s gives a problem', async (_, answer) => {
  const server = await listen((socket) =>
    socket
      .on('error', () => undefined)
      .once('data', () => answer(socket))
      .resume(),
  );
  cleanUps.push(server.close);
  expect((await readerOf({ bootstrap: [`${LOOPBACK}:${server.port}`] }).read()).code).toBe('assignment-unreadable');
});

test('a config that gives no connection gives a problem', async () => {
  const { kafka } = await start({});
  const unreadable = readerOf({ bootstrap: kafka.bootstrap, clientProperties: `${__dirname}/missing.properties` });
  expect((await unreadable.read()).code).toBe('assignment-unreadable');
  expect((await readerOf({}).read()).code).toBe('no-bootstrap');
});

test('a change of the client properties is taken up at the next poll', async () => {
  const { kafka } = await start({ brokers: 1 });
  const clientProperties = join(tempFolder(), 'client.properties');
  const reader = readerOf({ bootstrap: kafka.bootstrap, clientProperties });
  const readWith = (...lines) => (writeFileSync(clientProperties, lines.join('\n')), reader.read());
  const jaas = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="a" password="b";';
  expect((await readWith('security.protocol=PLAINTEXT')).brokers).toHaveLength(1);
  kafka.requests.length = 0;
  // These brokers take no login.
  const refused = await readWith(
    'security.protocol=SASL_PLAINTEXT',
    'sasl.mechanism=PLAIN',
    `sasl.jaas.config=${jaas}`,
  );
  expect([refused.code, kafka.requests[0].api]).toEqual(['assignment-unreadable', 'ApiVersions']);
  expect((await readWith('security.protocol=PLAINTEXT')).brokers).toHaveLength(1);
});

test('connections last between polls, and closing ends them and the poll', async () => {
  const { kafka, reader, read } = await start({ brokers: 1, topics: ORDERS });
  await read();
  kafka.requests.length = 0;
  await read();
  expect(field(kafka.requests, 'api')).not.toContain('ApiVersions');

  kafka.broker(1).ignores = ['DescribeLogDirs'];
  kafka.requests.length = 0;
  const reading = read();
  await eventually(() => expect(field(kafka.requests, 'api')).toContain('DescribeLogDirs'));
  reader.close();
  expect([(await reading).code, (await read()).code]).toEqual(['assignment-unreadable', 'assignment-unreadable']);
  await eventually(() => expect(kafka.openConnections()).toBe(0));
});

test('100 brokers with 100,000 partitions are read whole', async () => {
  const topic = (_, index) => [`topic-${index}`, { partitions: 40, minIsr: 2 }];
  const { read } = await start({ brokers: 100, topics: Object.fromEntries(Array.from({ length: 2500 }, topic)) });
  await read();
  const { brokers, partitions } = await read();
  expect(brokers.filter(({ answers }) => answers).length).toBe(100);
  expect(partitions.filter(({ minIsr, messagesPerSecond }) => minIsr === 2 && messagesPerSecond === 0).length).toBe(
    1e5,
  );
});
