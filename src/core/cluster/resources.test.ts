import { connections, logSizes, openFiles, replicas, threadsIdle } from '../../../tests/support/resource-series';
import { inRing, metadataOf, watchingAt } from '../../../tests/support/watched-cluster';
import { finish } from '../base/steps';
import { hostsUnread } from '../hosts/problems';
import { splitResources } from './headline';
import { judgeUnder } from './judge';
import { apply } from './model/apply';
import { evaluate } from './model/evaluate';
import { statusOf } from './status';

/** Three brokers that each take 12 MB/s, send it to one reader and two followers, and use 20% of their limit. */
function watching(extra = '', hardware = {}, metadata = inRing(3)) {
  const watch = watchingAt([0.2, 0.2, 0.2], { hardware });
  watch.setAll({ extra });
  watch.metadata = metadata ?? watch.metadata;
  return watch;
}

/** Adds counters that grow at these rates. */
function counting(watch, rates) {
  const seconds = () => (watch.nowMs % 1e8) / 1000;
  watch.rewrite = (page) =>
    page +
    Object.entries(rates)
      .map(([name, rate]) => `${name} ${rate * seconds()}\n`)
      .join('');
  return watch;
}

const REPLICATION_IN = { kafka_server_brokertopicmetrics_replicationbytesin_total: 24e6 };
const anyOne = ({ losses }) => losses.answer.outcomes[0];
const codesOf = ({ problems }) => problems.map(({ code }) => code);
const ratiosAfter = (model, change, kind) =>
  evaluate(finish(apply(model, change))).brokers.map(
    ({ ratios }) => +ratios.most.find((ratio) => ratio.kind === kind)?.value.toFixed(3),
  );
const afterLoss = ({ evaluation }, kind) => ratiosAfter(evaluation.model, { kind: 'lose-brokers', keys: ['1'] }, kind);

function withDisks(metadata, shares) {
  const factsOf = (share) => ({ volumes: [{ paths: ['/data'], totalBytes: 1e12, usableBytes: (1 - share) * 1e12 }] });
  return { ...metadata, brokers: metadata.brokers.map((broker, at) => ({ ...broker, facts: factsOf(shares[at]) })) };
}

test('a resource that was never seen has no ratio, and blocks nothing', () => {
  const judgment = watching().after(90);
  expect(Object.keys(judgment.fullest)).toEqual(['boundary', 'handlers', 'partitions']);
  expect([judgment.state, anyOne(judgment).verdict]).toEqual(['ok', 'yes']);
});

test('hosts that could not be read leave the state alone, and stand against a yes under any limit', () => {
  const watch = Object.assign(watching(), { evidence: { remarks: [hostsUnread('It answered 503.')] } });
  const judgment = watch.after(90);
  expect(judgment.state).toBe('ok');
  for (const each of [judgment, finish(judgeUnder(judgment, judgment.limit))]) {
    expect(anyOne(each)).toMatchObject({ verdict: 'unknown', objections: [{ code: 'hosts-unread' }] });
  }
});

test('each resource moves in its own way when a broker goes', () => {
  const hardware = {
    networkBytesPerSecond: 100e6,
    diskBytes: 1e12,
    diskBytesPerSecond: 200e6,
    cores: 4,
    connections: 3000,
  };
  const extra = [threadsIdle({ CLIENTS: 0.84, REPLICATION: 0.99 }), connections(900), replicas(1000), logSizes(3e11)];
  const judgment = counting(watching(extra.join('\n'), hardware), {
    ...REPLICATION_IN,
    process_cpu_seconds_total: 1,
  }).after(90);
  const kinds = [
    'network-threads',
    'cpu',
    'network-in',
    'network-out',
    'disk-space',
    'disk-io',
    'partitions',
    'connections',
  ];
  // Broker 2 inherits all that broker 1 led, and every leader feeds one follower fewer.
  expect(
    Object.fromEntries(kinds.map((kind) => [kind, [+judgment.fullest[kind].toFixed(3), ...afterLoss(judgment, kind)]])),
  ).toEqual({
    'network-threads': [0.2, 0.4, 0.2],
    cpu: [0.25, 0.5, 0.25],
    'network-in': [0.36, 0.36, 0.36],
    'network-out': [0.36, 0.48, 0.24],
    'disk-space': [0.3, 0.3, 0.3],
    'disk-io': [0.18, 0.18, 0.18],
    partitions: [0.25, 0.25, 0.25],
    connections: [0.3, 0.45, 0.45],
  });
});

test('a replica that moves takes its size and its writes along', () => {
  const metadata = metadataOf(3, { orders: [[1, 2]], clicks: [[1, 2]], idle: [[3, 2]] });
  metadata.partitions.forEach((partition, at) => (partition.sizeBytes = [3e11, 1e11, 0][at]));
  const watch = counting(watching('', { networkBytesPerSecond: 100e6 }, withDisks(metadata, [0.4, 0.4, 0])), {
    kafka_server_brokertopicmetrics_replicationbytesin_total: 0,
  });
  watch.brokers[2].set({ bytesPerSecond: 0 });
  const { model } = watch.after(90).evaluation;
  const move = { kind: 'move-replicas', moves: [{ partition: 0, replicas: [3, 2] }] };
  expect(ratiosAfter(model, move, 'disk-space')).toEqual([0.1, 0.4, 0.3]);
  expect(ratiosAfter(model, move, 'network-in')).toEqual([0.048, 0.12, 0.072]);
  expect(finish(apply(model, move)).brokers.map(({ load }) => load.most.replicaCount)).toEqual([1, 3, 2]);
});

test.each([
  ['network threads', threadsIdle({ CLIENTS: 0.55 }), 'network-threads'],
  ['open files that are connections', `${connections(6900)}\n${openFiles(7000, 10_000)}`, 'connections'],
])('%s that fit now and not after a loss forbid it, also without metadata', (_, extra, kind) => {
  const judgment = watching(extra).after(90);
  expect([judgment.state, anyOne(judgment).verdict]).toEqual(['low-headroom', 'no']);
  expect(anyOne(judgment).objections[0].overload.kind).toBe(kind);
  const evenly = watching(extra.replace(/0\.55/g, '0.45'), {}, null).after(90);
  expect(anyOne(evenly).verdict).toBe('no');
});

test('open files that are segments stay where they are', () => {
  const judgment = watching(`${connections(300)}\n${openFiles(7000, 10_000)}`).after(90);
  expect([judgment.state, afterLoss(judgment, 'connections')]).toEqual(['ok', [0.715, 0.715]]);
});

test('a lost broker without a series does not hide that resource on the survivors', () => {
  const watch = watching(connections(2100), { connections: 3000 });
  watch.brokers[0].set({ extra: '' });
  expect(afterLoss(watch.after(90), 'connections')).toEqual([1.05, 1.05]);
});

test.each([
  ['matched', undefined, 'kafka-1'],
  ['unmatched', () => 'localhost', 'broker 2'],
])('a full disk among %s metrics is named, and forbids losing another broker at any traffic', (_, host, broker) => {
  const judgment = watching('', {}, withDisks(inRing(3, { host }), [0.5, 0.97, 0.5])).after(90);
  expect(judgment).toMatchObject({ state: 'near-limit', losses: { count: 0, oneBrokerRatio: null } });
  expect(judgment.uses[0]).toMatchObject({ kind: 'disk-space', broker, value: expect.closeTo(0.97) });
  expect(anyOne(judgment).objections[0]).toMatchObject({ verdict: 'no', overload: { survivor: broker } });
  const status = statusOf('production', judgment, judgment.atMs);
  expect(splitResources(status).seen[0]).toMatchObject({ kind: 'disk-space', broker });
  expect(status.brokers.filter(({ state }) => state === 'near-limit').map(({ name }) => name)).toEqual(
    host ? [] : [broker],
  );
});

test('a disk that is the fullest resource does not decide which loss is the worst', () => {
  const watch = watching('', {}, withDisks(inRing(3), [0.1, 0.7, 0.1]));
  [0.1, 0.3, 0.25].forEach((share, at) => watch.brokers[at].set({ bytesPerSecond: share * 60e6 }));
  expect(anyOne(watch.after(120))).toMatchObject({ verdict: 'yes', lost: ['broker 2'] });
});

test('too many partitions leave a loss unknown, until the guideline is raised', () => {
  const many = metadataOf(3, {
    orders: Array.from({ length: 60 }, (_, at) => [0, 1, 2].map((step) => ((at + step) % 3) + 1)),
    clicks: [[1, 2, 3]],
  });
  const verdictAt = (partitions) => anyOne(watching('', { partitions }, many).after(90)).verdict;
  expect([verdictAt(50), verdictAt(100)]).toEqual(['unknown', 'yes']);
});

test('a quiet listener does not hide a full one, and congested handlers are not blamed on the network threads', () => {
  const watch = watching(
    `${threadsIdle({ CLIENTS: 0.03, REPLICATION: 0.99 })}\nkafka_network_socketserver_networkprocessoravgidlepercent 0.51`,
  );
  expect(watch.after(90).uses[0]).toMatchObject({ kind: 'network-threads', value: expect.closeTo(0.97 / 0.8) });
  watch.setAll({ idle: 0.1 });
  expect(watch.after(360).uses[0].kind).toBe('handlers');
});

test('one bad sample moves no resource', () => {
  const calm = [threadsIdle({ CLIENTS: 0.9 }), openFiles(100, 1000), logSizes(1e11)].join('\n');
  const watch = watching(calm, { diskBytes: 1e12 });
  const { fullest } = watch.after(90);
  watch.setAll({ extra: [threadsIdle({ CLIENTS: 0 }), openFiles(100, 10), logSizes(1e13)].join('\n') });
  const spoiled = watch.run(15);
  watch.setAll({ extra: calm });
  for (const judgment of [...spoiled, ...watch.run(45)]) {
    expect(judgment.fullest).toMatchObject({
      'network-threads': fullest['network-threads'],
      connections: 0.1,
      'disk-space': 0.1,
    });
  }
});

test.each([
  ['a limit of zero', openFiles(100, 0), 'connections'],
  ['no limit', openFiles(100, -1), 'connections'],
  ['NaN', threadsIdle({ CLIENTS: NaN }), 'network-threads'],
  ['a percentage', 'kafka_network_socketserver_networkprocessoravgidlepercent 3', 'network-threads'],
])('%s gives no ratio', (_, extra, kind) => expect(watching(extra).after(90).fullest[kind]).toBeUndefined());

test("the JVM's own figures come before those of an exporter beside it", () => {
  const SYSTEM = 'java_lang_operatingsystem';
  const extra = `${openFiles(10, 1000)}\n${SYSTEM}_openfiledescriptorcount 500\n${SYSTEM}_maxfiledescriptorcount 2000\n${SYSTEM}_availableprocessors 4`;
  const watch = counting(watching(extra), { process_cpu_seconds_total: 0.01, [`${SYSTEM}_processcputime`]: 1e9 });
  expect(watch.after(90).fullest).toMatchObject({ cpu: expect.closeTo(0.25), connections: 0.25 });
});

test.each([
  [0.97, 'unknown', true],
  [0.3, 'ok', false],
])('a disk at %d whose series vanish is then %s', (share, state, isLost) => {
  const watch = watching(logSizes(share * 1e12), { diskBytes: 1e12 });
  watch.after(90);
  watch.setAll({ extra: '' });
  const blind = watch.after(600);
  expect([blind.state, codesOf(blind).includes('resource-lost'), anyOne(blind).verdict === 'yes']).toEqual([
    state,
    isLost,
    !isLost,
  ]);
  watch.setAll({ extra: logSizes(1e11) });
  expect(watch.after(60).state).toBe('ok');
});

test('network threads that have just started are unseen, though they read as busy', () => {
  const watch = watching(threadsIdle({ CLIENTS: 0.99 }));
  watch.after(90);
  watch.brokers[0].restart();
  const busiest = [0.02, 0.33, 0.49, 0.99, 0.99].map((idle) => {
    watch.brokers[0].set({ extra: threadsIdle({ CLIENTS: idle }) });
    return watch.after(15).fullest['network-threads'];
  });
  expect(Math.max(...busiest)).toBeLessThan(0.02);
  watch.brokers[0].set({ extra: threadsIdle({ CLIENTS: 0.2 }) });
  expect(watch.after(90).fullest['network-threads']).toBeCloseTo(1);
});
