import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } from 'kafkajs';
import { makeCertificates } from '../../src/lab/certificates';
import { startLab } from '../../src/lab/lab';
import { MetadataReader } from '../../src/runner/watching/kafka/metadata-reader';
import { readBrokerSettings } from '../../src/runner/testing/kafka/broker-settings';
import { readAllDisks } from '../../src/runner/testing/kafka/disks';
import { KafkaCluster } from '../../src/kafka/cluster';
import { assertPermitted } from '../../src/runner/testing/kafka/permissions';
import { deleteGroup, deleteTopic } from '../../src/runner/testing/kafka/removal';
import { createGenerator } from '../../src/runner/testing/fleet/generator';
import { makeCertificate } from '../support/certificate';
import { spawnCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure, naming } from '../support/failure';
import { delivery, loadSpec, observe } from '../support/load';
import { changed, connectionFor, startTokenEndpoint } from '../support/secured';
import { startServe } from '../support/serve';
import { QUICK_SEARCH, listOurs, stage, withAdmin } from '../support/staging';

const { TOPIC, GROUP, CLUSTER } = AclResourceTypes;
const { CREATE, WRITE, READ, DELETE, DESCRIBE, DESCRIBE_CONFIGS } = AclOperationTypes;
const PREFIX = 'kafka-headroom-';
const TOPIC_NAME = `${PREFIX}standing`;

const acl = (resourceType, resourceName, operation) => ({
  ...{ resourceType, resourceName, operation, principal: 'User:headroom', host: '*' },
  resourcePatternType: resourceName === PREFIX ? ResourcePatternTypes.PREFIXED : ResourcePatternTypes.LITERAL,
  permissionType: AclPermissionTypes.ALLOW,
});

/** The lists of docs/security.md. */
const FOR_A_SEARCH = {
  'Create on topics': acl(TOPIC, PREFIX, CREATE),
  'Write on topics': acl(TOPIC, PREFIX, WRITE),
  'Read on topics': acl(TOPIC, PREFIX, READ),
  'Delete on topics': acl(TOPIC, PREFIX, DELETE),
  'Read on groups': acl(GROUP, PREFIX, READ),
  'Delete on groups': acl(GROUP, PREFIX, DELETE),
  'DescribeConfigs on the cluster': acl(CLUSTER, 'kafka-cluster', DESCRIBE_CONFIGS),
};
const FOR_A_WATCH = [
  acl(TOPIC, '*', DESCRIBE),
  acl(TOPIC, '*', DESCRIBE_CONFIGS),
  acl(CLUSTER, 'kafka-cluster', DESCRIBE),
  acl(CLUSTER, 'kafka-cluster', DESCRIBE_CONFIGS),
];

let lab, clients, endpoint, generator;

/** Leaves the user with these ACLs and no others. */
const grant = (acls) =>
  withAdmin(lab, async (admin) => {
    const any = { resourceType: 1, resourcePatternType: 1, operation: 1, permissionType: 1 };
    await admin.deleteAcls({ filters: [any] });
    await (acls.length > 0 && admin.createAcls({ acl: acls }));
    await eventually(async () => {
      const { resources } = await admin.describeAcls(any);
      const held = resources.flatMap((one) =>
        one.acls.map((entry) => acl(one.resourceType, one.resourceName, entry.operation)),
      );
      expect(new Set(held)).toEqual(new Set(acls));
    });
  });

async function withCluster(client, use) {
  const cluster = await KafkaCluster.connect(connectionFor(client));
  return use(cluster).finally(() => cluster.close());
}

const startLoad = (client, changes = {}) =>
  generator.start(
    loadSpec([], { kafka: connectionFor(client), topics: [TOPIC_NAME], groups: [`${PREFIX}readers`], ...changes }),
  );

beforeAll(async () => {
  const brokerSettings = { 'connections.max.reauth.ms': '4000' };
  lab = await startLab({ brokers: 1, combined: true, secured: true, authorizer: true, brokerSettings });
  endpoint = await startTokenEndpoint(lab.secured.brokerKeystore, lab.secured.user);
  clients = { ...lab.secured.clients, OAUTHBEARER: changed(lab.secured.clients.PLAIN, endpoint.properties()) };
  generator = createGenerator({ workers: 1 });
  const configEntries = [
    { name: 'retention.bytes', value: '20000000' },
    { name: 'segment.bytes', value: '10000000' },
  ];
  const topics = [{ topic: TOPIC_NAME, numPartitions: 4, configEntries }, { topic: 'orders' }];
  await withAdmin(lab, (admin) => admin.createTopics({ waitForLeaders: false, topics }));
});
beforeEach(() => {
  endpoint.lifeSeconds = 4;
  return grant(Object.values(FOR_A_SEARCH));
});
afterAll(() => Promise.all([endpoint?.close(), generator?.close(), lab?.stop()]));

describe('load', () => {
  test.each([
    ['TLS', 2],
    ['mTLS', 2],
    ['PLAIN', 6],
    ['SCRAM-SHA-256', 6],
    ['SCRAM-SHA-512', 6],
    ['OAUTHBEARER', 9],
  ])('through %s is delivered and read for %d s, and logins that last 4 s are renewed', async (name, seconds) => {
    const load = await startLoad(clients[name], { workload: { idempotent: name === 'PLAIN' } });
    const observation = await observe(load, seconds);
    const totals = await load.stop();

    expect(observation).toMatchObject({ lostConnections: 0, errors: [] });
    expect(delivery(observation)[0]).toBeGreaterThan(seconds > 4 ? 0.98 : 0.8);
    expect(totals.readMessages / totals.acknowledgedMessages).toBeGreaterThan(0.95);
  });

  test('that overloads the broker keeps its connections too', async () => {
    const load = await startLoad(clients['SCRAM-SHA-512'], { producerMessagesPerSecond: 1e9 });
    const observation = await observe(load, 6).finally(() => load.stop());
    expect(observation.lostConnections).toBe(0);
    expect(observation.brokers[0].acknowledgedMessagesPerSecond).toBeGreaterThan(0);
  });

  test('has control connections that renew their logins while busy, and after lying idle', () =>
    withCluster(clients['SCRAM-SHA-512'], async (cluster) => {
      const ask = (lane) => cluster.onBroker(1, (api) => api.metadata([TOPIC_NAME]), lane);
      const askFor = async (ms) => {
        for (const endMs = Date.now() + ms; Date.now() < endMs; await sleep(5)) {
          await ask('busy');
        }
      };
      await ask('idle');
      await Promise.all([askFor(5000), askFor(5000), askFor(5000)]);
      expect((await ask('idle')).clusterId).toBe(lab.clusterId);
    }));

  test('whose login cannot be renewed counts its connections as lost', async () => {
    const load = await startLoad(clients.OAUTHBEARER, { groups: [] });
    endpoint.failures = Infinity;
    const observation = await observe(load, 6).finally(() => (endpoint.failures = 0));
    await load.stop();
    expect(observation.lostConnections).toBe(4);
  });
});

describe('a refusal has its own message', () => {
  const WRONG = { 'sasl.jaas.config': 'Module required username="headroom" password="hunter22";' };
  const stranger = () => makeCertificates(tempFolder(), 'headroom');
  const elsewhere = (name, listenerOf) => ({ ...clients[name], bootstrap: clients[listenerOf].bootstrap });
  const byName = (client) => ({ ...client, bootstrap: [client.bootstrap[0].replace('127.0.0.1', 'localhost')] });
  // Where the broker only hangs up, the code cannot tell the cause, and the message lists what it may be.
  const mentioning = (cause) => expect.objectContaining({ message: naming(cause) });
  const CLIENT_CERTIFICATE = mentioning('client certificate');
  const connect = (client) => withCluster(client, async ({ id }) => id);

  test.each([
    ['a wrong PLAIN password', () => changed(clients.PLAIN, WRONG), failure('wrong-credentials')],
    ['a wrong SCRAM password', () => changed(clients['SCRAM-SHA-256'], WRONG), failure('wrong-credentials')],
    [
      'a wrong client secret',
      () => changed(clients.OAUTHBEARER, endpoint.properties('hunter22')),
      failure('wrong-credentials', 'invalid_client'),
    ],
    ['an expired token', () => ((endpoint.lifeSeconds = -0.05), clients.OAUTHBEARER), failure('token-refused')],
    [
      'no truststore',
      () => changed(clients.TLS, { 'ssl.truststore.location': '' }),
      failure('untrusted-certificate', 'CA'),
    ],
    [
      'another CA',
      async () => changed(clients.TLS, { 'ssl.truststore.location': (await stranger()).caFile }),
      failure('untrusted-certificate', 'truststore'),
    ],
    ['another host name', () => byName(clients.TLS), failure('wrong-host-name')],
    ['no client certificate', () => elsewhere('TLS', 'mTLS'), CLIENT_CERTIFICATE],
    [
      "a stranger's certificate",
      async () => changed(clients.mTLS, { 'ssl.keystore.location': (await stranger()).clientKeystore }),
      CLIENT_CERTIFICATE,
    ],
    [
      'a mechanism that is off',
      () => changed(elsewhere('OAUTHBEARER', 'SCRAM-SHA-256'), { 'security.protocol': 'SASL_PLAINTEXT' }),
      failure('wrong-mechanism', 'OAUTHBEARER'),
    ],
    ['SASL where there is none', () => elsewhere('PLAIN', 'TLS'), failure('wrong-protocol', 'SASL')],
    ['no SASL where there is', () => elsewhere('TLS', 'PLAIN'), mentioning('not SSL')],
    ['no TLS where there is', () => elsewhere('SCRAM-SHA-256', 'PLAIN'), mentioning('not SASL_PLAINTEXT')],
  ])('%s', async (_, client, expected) => {
    const error = await connect(await client()).catch((thrown) => thrown);
    expect(error).toEqual(expected);
    expect(error.message).not.toContain('hunter22');
  });

  test('but the check of the host name can be turned off', async () => {
    const client = changed(byName(clients.TLS), { 'ssl.endpoint.identification.algorithm': '' });
    expect(await connect(client)).toBe(lab.clusterId);
  });
});

describe('ACLs', () => {
  /** What a run does, without the check that comes before it. */
  async function rehearse(cluster) {
    const topic = `${PREFIX}${Date.now()}`;
    await readBrokerSettings(cluster);
    await cluster.patiently('create a topic', () =>
      cluster.onController((api) => api.createTopics({ topics: [{ topic, numPartitions: 1, replicationFactor: 1 }] })),
    );
    const load = await startLoad(clients.mTLS);
    await observe(load, 0.6);
    const { errors } = await load.stop();
    await deleteTopic(cluster, topic);
    await deleteGroup(cluster, `${PREFIX}readers`);
    return errors.map(({ name }) => name).join();
  }

  test.each(Object.keys(FOR_A_SEARCH))('Kafka refuses a run without %s, and the runner says so ahead', async (name) => {
    await grant(Object.values(FOR_A_SEARCH).filter((one) => one !== FOR_A_SEARCH[name]));
    await withCluster(clients.mTLS, async (cluster) => {
      await expect(assertPermitted(cluster)).rejects.toThrow(failure('missing-acl', new RegExp(`: ${name}[^;]*$`)));
      expect(await rehearse(cluster).catch((error) => error.message)).toMatch(/AUTHORIZATION_FAILED/);
    });
  });

  test('a user without any hears of all at once, and nothing is created', async () => {
    await grant([]);
    const before = await listOurs(lab);
    const { exitCode, json } = await stage(lab, clients.PLAIN).run('load staging --rate 1MB/s --duration 10s');
    expect({ exitCode, ...json }).toMatchObject({ exitCode: 1, error: { code: 'missing-acl' } });
    expect(json.error.message).toMatch(
      /Create, Write, Read, Delete on topics.*Read, Delete on groups.*DescribeConfigs/,
    );
    expect(await listOurs(lab)).toEqual(before);
  });

  test('Describe on the cluster adds the free disk space', async () => {
    const read = () => withCluster(clients.PLAIN, readAllDisks);
    expect(await read()).toEqual({ spaces: [], allTellSizes: false });
    await grant([...Object.values(FOR_A_SEARCH), acl(CLUSTER, 'kafka-cluster', DESCRIBE)]);
    expect((await read()).spaces[0].freeBytes).toBeGreaterThan(0);
  });

  test('a watch needs none, and each of the four tells it more', async () => {
    const readWith = async (count) => {
      await grant(FOR_A_WATCH.slice(0, count));
      const reader = new MetadataReader(clients.PLAIN);
      await reader.read();
      const { partitions, ...rest } = await reader.read();
      reader.close();
      return { ...rest, orders: partitions.find(({ topic }) => topic === 'orders') ?? null };
    };
    expect(await readWith(0)).toMatchObject({ brokers: [{ id: 1, answers: true }], orders: null });
    expect((await readWith(1)).orders).toMatchObject({ leader: 1, minIsr: null, messagesPerSecond: 0 });
    expect(await readWith(2)).toMatchObject({
      orders: { minIsr: 1, sizeBytes: null },
      quorum: { code: 'quorum-unreadable' },
    });
    expect(await readWith(3)).toMatchObject({
      orders: { sizeBytes: expect.any(Number) },
      quorum: { leader: 1 },
      fetchesFromFollowers: null,
    });
    expect((await readWith(4)).fetchesFromFollowers).toBe(false);
  });
});

describe('whole runs, with the least ACLs', () => {
  /** Searches what the commands printed, every file that the runner keeps, its reports, and its API's replies. */
  async function expectNoSecrets(staging, printed) {
    const { id } = await staging.latestRun();
    const texts = printed.flatMap(({ stdout, stderr }) => [stdout, stderr]);
    const runner = await startServe(staging.config);
    try {
      const files = ['html', 'csv', 'json'].map((format) => `runs/${id}/file?format=${format}`);
      const ofCluster = ['status', 'can-lose'].map((route) => `${route}?cluster=staging`);
      for (const route of ['clusters', 'runs', `runs/${id}`, 'limits', 'events', 'findings', ...ofCluster, ...files]) {
        const reply = await runner.get(`/api/v1/${route}`);
        texts.push(await reply.text());
        expect({ route, status: reply.status, text: texts.at(-1) }).toMatchObject({ status: 200 });
      }
      texts.push(await runner.metrics());
    } finally {
      const { stdout, stderr } = await runner.stop();
      texts.push(stdout, stderr);
    }
    const stored = readdirSync(join(dirname(staging.config), 'data'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    expect(stored.join()).toContain(lab.clusterId);

    const keyLine = connectionFor(clients.mTLS).tls.key.split('\n')[2];
    const all = [...texts, ...stored].join();
    const secrets = [lab.secured.password, keyLine, endpoint.clientSecret, ...endpoint.issued];
    expect(secrets.filter((secret) => all.includes(secret))).toEqual([]);
  }
  const withKey = (client) =>
    changed(client, { 'ssl.keystore.type': 'PEM', 'ssl.keystore.location': lab.secured.clientKeystore });

  test('a load with a password and a key is safe, leaves nothing behind, and shows no secret', async () => {
    const before = await listOurs(lab);
    const staging = stage(lab, withKey(clients['SCRAM-SHA-512']));
    const result = await staging.run('load staging --rate 2MB/s --duration 16s');

    expect(result).toMatchObject({ exitCode: 0, json: { verdict: 'safe', causes: [] } });
    expect(await listOurs(lab)).toEqual(before);
    await expectNoSecrets(staging, [result]);
  });

  test('a search completes without losing a connection, and shows no secret', async () => {
    const staging = stage(lab, { ...withKey(clients['SCRAM-SHA-512']), caps: { rate: '2MB/s' } });
    const result = await staging.run(QUICK_SEARCH);

    expect(result).toMatchObject({ exitCode: 0, json: { points: [{ bound: 'at-least' }] } });
    expect(result.json.trials.filter(({ causes }) => causes.includes('cluster-changed'))).toEqual([]);
    await expectNoSecrets(staging, [result]);
  }, 480_000);

  test.each(['mTLS', 'PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512', 'OAUTHBEARER'])(
    'a remote worker is sent the credentials of %s only over TLS, and shows none',
    async (name) => {
      const line = 'load staging --rate 2MB/s --duration 10s --launcher manual --workers 1';
      const refused = await stage(lab, clients[name]).run(line);
      expect(refused).toMatchObject({
        exitCode: 2,
        json: { error: { message: expect.stringContaining('workers.tls') } },
      });

      const { certFile, keyFile } = makeCertificate(tempFolder());
      const staging = stage(lab, { ...withKey(clients[name]), workers: { tls: { certFile, keyFile } } });
      const { done } = staging.start(line);
      const [invitation, variable, token, url] = await eventually(async () => {
        const { stdout } = await staging.run('runs invite staging');
        const [, ...parts] = /(KAFKA\w+TOKEN)=(\w+) .*--runner (wss:[\w.:/]+)/.exec(stdout);
        return [stdout, ...parts];
      });
      const worker = spawnCli(['worker', '--runner', url, '--ca-file', certFile], { env: { [variable]: token } });
      const result = await done;

      expect(result).toMatchObject({ exitCode: 0, json: { verdict: 'safe' } });
      await expectNoSecrets(staging, [refused, result, await worker.done, { stdout: invitation, stderr: '' }]);
    },
  );
});
