/** AWS itself is never reached: everything here is signed for, and checked by, servers on loopback. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { KafkaCluster } from '../../src/kafka/cluster';
import { readClientProperties } from '../../src/runner/config/kafka-connection';
import { loadConfig } from '../../src/runner/config/load';
import { signerFor } from '../../src/runner/metrics/metrics-client';
import { PrometheusApi } from '../../src/runner/metrics/prometheus/api';
import { createGenerator } from '../../src/runner/testing/fleet/generator';
import { RemoteWorker } from '../../src/runner/testing/fleet/remote-worker';
import { signMskToken } from '../../src/system/aws/signing';
import { discoverLayout } from '../../src/worker/contract/layout';
import { ROLE, startAccount } from '../support/aws/account';
import { IAM_PROPERTIES, startMskGate, startWorkspace } from '../support/aws/gates';
import { allowAllHosts } from '../support/aws/loopback-only';
import { verifyMskToken, verifyRequest } from '../support/aws/signature';
import { CLI, runCli, writeConfig } from '../support/cli';
import { failure } from '../support/failure';
import { loadSpec, until } from '../support/load';
import { startPrometheus } from '../support/prometheus';
import { startSink } from '../support/sink';

const WORKER = join(CLI, '../worker.js');
const PATIENT = { graceMs: 600_000 };
const original = process.env;
const closers = [];
let account, sink, prometheus;

/** Keys are remembered by identity, so each case has a region of its own. */
let regions = 0;
const newRegion = () => `eu-test-${++regions}`;

function setEnv(variables) {
  const all = Object.entries({ ...original, ...account.env, ...variables });
  process.env = Object.fromEntries(all.filter(([, value]) => value !== undefined));
}
const closedLater = (server) => (closers.push(() => server.close()), server);
const withOptions = (options) => IAM_PROPERTIES.replace('required;', `required ${options};`);
const read = (text, bootstrap?) => readClientProperties(account.file('client.properties', text), bootstrap);
const iniOf = ({ accessKeyId, secretAccessKey }) =>
  `aws_access_key_id=${accessKeyId}\naws_secret_access_key=${secretAccessKey}\n`;

async function connectionThroughGate(text, gateRegion?) {
  const region = newRegion();
  const gate = closedLater(
    await startMskGate(account, sink.bootstrap[0], { region: gateRegion ?? region, ...PATIENT }),
  );
  return {
    gate,
    kafka: { ...read(text, [`b-1.a.b.c2.kafka.${region}.amazonaws.com:9098`]), bootstrap: gate.bootstrap },
  };
}

async function principalOf(text, gateRegion?) {
  const { gate, kafka } = await connectionThroughGate(text, gateRegion);
  (await KafkaCluster.connect(kafka)).close();
  return gate.connections[0][0].key.principal;
}

beforeAll(async () => ([sink, prometheus] = await Promise.all([startSink(), startPrometheus({})])));
beforeEach(async () => ((account = closedLater(await startAccount())), setEnv({})));
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));
afterAll(() => ((process.env = original), allowAllHosts(), sink.stop(), prometheus.stop()));

test("the check of signatures takes get-vanilla of AWS's test suite, and nothing that differs from it", () => {
  const keys = [{ accessKeyId: 'AKIDEXAMPLE', secretAccessKey: 'wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY' }];
  const headers = {
    host: 'example.amazonaws.com',
    'x-amz-date': '20150830T123600Z',
    authorization:
      'AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20150830/us-east-1/service/aws4_request, SignedHeaders=host;x-amz-date, Signature=5fa00fa31553b73ebf1942676e86291e8372ff2a2260956d9b8aae1d763fbf31',
  };
  expect(verifyRequest(keys, { method: 'GET', url: '/', headers }, '')).toMatchObject({ region: 'us-east-1' });
  expect(verifyRequest(keys, { method: 'GET', url: '/?a=b', headers }, '')).toBeNull();
  expect(verifyRequest(keys, { method: 'GET', url: '/', headers }, 'a')).toBeNull();
});

describe('MSK is logged in to', () => {
  const viaRole = () => `[profile ops]\nrole_arn=${ROLE}\nsource_profile=default\n`;

  test.each([
    ['variables', () => setEnv(account.asUser('ann')), '', 'ann'],
    ['the default profile', () => account.file('credentials', `[default]\n${iniOf(account.issue('bo'))}`), '', 'bo'],
    ['the role of a container', () => setEnv(account.asContainer), '', 'container/0'],
    ['the role of a service account', () => setEnv(account.asPod), '', 'headroom/kafka-headroom'],
    [
      'a session name of its own',
      () => setEnv({ ...account.asPod, AWS_ROLE_SESSION_NAME: 'mine' }),
      '',
      'headroom/mine',
    ],
    [
      'a named profile, before variables',
      () => (setEnv(account.asUser('ann')), account.file('credentials', `[ops]\n${iniOf(account.issue('cy'))}`)),
      'awsProfileName="ops"',
      'cy',
    ],
    [
      'a profile that assumes a role',
      () => {
        account.file('credentials', `[default]\n${iniOf(account.issue('bo'))}`);
        account.file('config', viaRole());
        setEnv({ AWS_PROFILE: 'ops' });
      },
      '',
      'headroom/kafka-headroom',
    ],
    [
      'a role that the file names',
      () => (setEnv(account.asUser('ann')), (account.externalId = 'x7')),
      `awsRoleArn="${ROLE}" awsRoleSessionName="load" awsRoleExternalId="x7" awsStsRegion="us-east-1" awsDebugCreds=true`,
      'headroom/load',
    ],
  ])('with %s', async (_, prepare, options, principal) => {
    prepare();
    expect(await principalOf(withOptions(options))).toBe(principal);
  });

  test('by a file that says OAUTHBEARER, with the handler of AWS', async () => {
    setEnv(account.asUser('ann'));
    const text = `security.protocol=SASL_PLAINTEXT\nsasl.mechanism=OAUTHBEARER
sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
sasl.login.callback.handler.class=software.amazon.msk.auth.iam.IAMOAuthBearerLoginCallbackHandler`;
    expect(await principalOf(text)).toBe('ann');
  });
});

test.each([
  ['b-1.shop.a1b2c3.c2.kafka.eu-west-1.amazonaws.com:9098', 'eu-west-1'],
  ['BOOT-A1.C1.KAFKA-SERVERLESS.AP-SOUTHEAST-2.AMAZONAWS.COM:9098', 'ap-southeast-2'],
  ['b-2-public.shop.a1.c3.kafka.us-gov-west-1.amazonaws.com.:9198', 'us-gov-west-1'],
  ['b-1.shop.a1.c2.kafka.cn-north-1.amazonaws.com.cn:9098', 'cn-north-1'],
  ['kafka.eu-west-1.example.com:9098', undefined],
])('the region of %s is %s', (address, region) => {
  expect(read(IAM_PROPERTIES, [address]).sasl.identity.region).toBe(region);
});

test("where the address has no region, it is AWS_REGION, or else the profile's", async () => {
  account.file('credentials', ['a', 'b', 'c'].map((name) => `[${name}]\n${iniOf(account.issue(name))}`).join(''));
  account.file('config', '[profile a]\nregion=sa-east-1\n[profile b]\nregion=sa-east-1\n');
  const regionOf = async (profile) => verifyMskToken(account.keys, (await signMskToken({ profile })).value).region;
  expect(await regionOf('a')).toBe('sa-east-1');
  await expect(regionOf('c')).rejects.toThrow(failure('no-aws-credentials', 'AWS_REGION'));
  setEnv({ AWS_REGION: 'ca-central-1' });
  expect(await regionOf('b')).toBe('ca-central-1');
});

describe('a login that cannot succeed says why', () => {
  const asAnn = () => setEnv(account.asUser('ann'));
  test.each([
    ['no credentials', () => {}, '', failure('no-aws-credentials', 'get-caller-identity')],
    ['a missing profile', asAnn, 'awsProfileName="gone"', failure('no-aws-credentials', 'gone')],
    ['a role of another', asAnn, `awsRoleArn="${ROLE}-2"`, failure('no-aws-credentials', 'sts:AssumeRole')],
    [
      'keys that have expired',
      () => (setEnv(account.asContainer), (account.lifeSeconds = -5)),
      '',
      failure('no-aws-credentials'),
    ],
    [
      'a wrong secret key',
      () => setEnv({ ...account.asUser('ann'), AWS_SECRET_ACCESS_KEY: 'hunter22' }),
      '',
      failure('token-refused', 'kafka-cluster:Connect'),
    ],
    ['no ARN', asAnn, 'awsRoleArn="headroom"', failure('bad-client-properties', 'awsRoleArn')],
    [
      'half of a key',
      asAnn,
      'awsRoleSecretAccessKey="hunter22"',
      failure('bad-client-properties', 'awsRoleAccessKeyId'),
    ],
  ])('%s', async (_, prepare, options, expected) => {
    prepare();
    const error = await principalOf(withOptions(options)).catch((thrown) => thrown);
    expect(error).toEqual(expected);
    expect(error.message).not.toContain('hunter22');
  });

  test('another region', async () => {
    asAnn();
    await expect(principalOf(IAM_PROPERTIES, 'us-east-1')).rejects.toThrow(failure('token-refused', 'region'));
  });
});

test('a login that MSK turns away for its rate limit is tried again', async () => {
  setEnv(account.asUser('ann'));
  const { gate, kafka } = await connectionThroughGate(IAM_PROPERTIES);
  gate.throttle.loginsToTurnAway = 5;
  expect(await discoverLayout(loadSpec([], { kafka }))).toHaveLength(1);
  expect(gate.refusals).toHaveLength(5);
});

test('requests go on, over a new connection, when renewed keys are those of another principal', async () => {
  setEnv(account.asContainer);
  account.lifeSeconds = 3;
  const { gate, kafka } = await connectionThroughGate(IAM_PROPERTIES);
  const cluster = closedLater(await KafkaCluster.connect(kafka));
  await until(async () => (await cluster.metadata([])) && gate.refusals.includes('Cannot change principals'), 60, 0.2);
  expect((await cluster.metadata([])).clusterId).toBe('sink');
});

test('keys are fetched once for many tokens, renewed at half their life, and kept while their source is down', async () => {
  setEnv(account.asContainer);
  const identity = { region: newRegion() };
  const keyNow = async () =>
    account.keys.indexOf(verifyMskToken(account.keys, (await signMskToken(identity)).value).key);
  expect(await Promise.all([keyNow(), keyNow(), keyNow()])).toEqual([0, 0, 0]);

  const now = performance.now.bind(performance);
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now() + 1_801_000);
  closers.push(() => clock.mockRestore());
  account.isDown = true;
  expect(await keyNow()).toBe(0);
  account.isDown = false;
  await until(async () => (await keyNow()) > 0);
});

test("a worker's connections outlast the keys, and it is sent none", async () => {
  const own = account.issue('ann');
  const options = `awsRoleArn="${ROLE}" awsRoleAccessKeyId="${own.accessKeyId}" awsRoleSecretAccessKey="${own.secretAccessKey}"`;
  const { gate, kafka } = await connectionThroughGate(withOptions(options));
  const calls = jest.spyOn(RemoteWorker.prototype, 'send');
  const generator = closedLater(createGenerator({ workers: 1, workerEntry: WORKER }));
  account.lifeSeconds = 4;
  const load = await generator.start(loadSpec([], { kafka, producers: 2 }));
  load.beginObservation();
  const keysUsed = (logins) => new Set(logins.map(({ key }) => key)).size;
  await until(() => gate.connections.filter((logins) => keysUsed(logins) >= 2).length === 2, 60);
  const observation = await load.endObservation();
  await load.stop();

  expect({ refusals: gate.refusals, ...observation }).toMatchObject({ refusals: [], lostConnections: 0, errors: [] });
  expect(sink.receivedMessages).toBeGreaterThan(0);
  const sent = JSON.stringify(calls.mock.calls);
  expect(sent).toContain('AWS_MSK_IAM');
  expect(account.keys.filter(({ secretAccessKey }) => sent.includes(secretAccessKey))).toEqual([]);
});

describe("Amazon's managed Prometheus", () => {
  const configWith = (server) =>
    writeConfig({ clusters: { shop: { metrics: { prometheus: { selector: '{job="kafka"}', ...server } } } } });
  const serverOf = (server) => loadConfig(configWith(server)).clusters.get('shop').metrics.prometheus;

  test('answers signed queries, whatever they and the address hold', async () => {
    setEnv(account.asUser('ann'));
    const workspace = closedLater(await startWorkspace(account, prometheus.url));
    const sigv4 = { region: newRegion(), roleArn: ROLE };
    const api = closedLater(new PrometheusApi(serverOf({ url: `${workspace.url}/?z=1&a=b%20c*&a=a`, sigv4 })));
    const label = "ü +&=/*'%20";
    expect(await api.query(`label_replace(vector(7), "a", "${label}", "", "")`)).toMatchObject([
      { metric: { a: label } },
    ]);
    const { series } = await api.queryRange('vector(7)', { fromMs: 0, toMs: 2000, stepMs: 1000 });
    expect(series[0].values).toHaveLength(3);
    expect(workspace.signed.at(-1)).toMatchObject({
      region: sigv4.region,
      key: { principal: 'headroom/kafka-headroom' },
    });
  });

  test('is not asked without credentials', async () => {
    const workspace = closedLater(await startWorkspace(account, prometheus.url));
    const api = closedLater(new PrometheusApi(serverOf({ url: workspace.url, sigv4: { region: newRegion() } })));
    await expect(api.query('up')).rejects.toThrow(failure('no-aws-credentials'));
    expect(workspace.signed).toEqual([]);
  });

  test.each([
    ['aps-workspaces.eu-west-1.amazonaws.com', undefined, { region: 'eu-west-1' }],
    ['vpce-0a1-b2.aps-workspaces.us-east-2.vpce.amazonaws.com', undefined, { region: 'us-east-2' }],
    ['aps-workspaces.eu-west-1.api.aws', { profile: 'ops' }, { region: 'eu-west-1', profile: 'ops' }],
    ['metrics.example.com', { region: 'eu-west-1' }, { region: 'eu-west-1' }],
    ['prometheus-1.elb.eu-west-1.amazonaws.com', undefined, undefined],
    ['aps-workspaces.eu-west-1.amazonaws.com.example.com', undefined, undefined],
  ])('at %s with %j is signed for as %j', (host, sigv4, signer) => {
    expect(signerFor(host, sigv4)).toEqual(signer);
  });

  test.each([
    [{ sigv4: {}, bearerToken: 'a' }, 'not both'],
    [{ sigv4: { region: 'Ireland' } }, 'region'],
    [{ sigv4: { roleArn: 'reader' } }, 'roleArn'],
    [{ sigv4: { externalId: 'a' } }, 'roleArn'],
  ])('%j is refused', (keys, named) => {
    expect(() => serverOf({ url: 'http://127.0.0.1:9', ...keys })).toThrow(failure('bad-config', named));
  });

  test("the built command loads AWS's libraries only to sign, and then prints nothing of theirs", async () => {
    const workspace = closedLater(await startWorkspace(account, prometheus.url));
    const spy = account.file(
      'spy.js',
      'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")))',
    );
    const env = { ...account.env, ...account.asPod, AWS_REGION: 'eu-west-1' };
    env.NODE_OPTIONS += ` --require ${JSON.stringify(spy)}`;
    const check = (server) => runCli(['check', 'shop', '--json', '--config', configWith(server)], { env });
    const [plain, signed] = [await check({ url: prometheus.url }), await check({ url: workspace.url, sigv4: {} })];

    const cloudFiles = ({ stderr }) =>
      stderr.split('\n').filter((line) => /\baws\b|smithy|@kubernetes/i.test(line) && !line.includes('support'));
    expect(cloudFiles(plain)).toEqual([]);
    expect(cloudFiles(signed)).toEqual([join(CLI, '../aws.js')]);
    expect(workspace.signed.length).toBeGreaterThan(0);
    expect(workspace.signed).not.toContain(null);
    expect(signed.json.problems.map(({ code }) => code)).toEqual(plain.json.problems.map(({ code }) => code));
  });
});

test("AWS's libraries are in one small bundle, and in no other", () => {
  expect([CLI, WORKER].filter((file) => readFileSync(file, 'utf8').includes('AWS4-HMAC-SHA256'))).toEqual([]);
  expect(readFileSync(join(CLI, '../aws.js'), 'utf8')).toContain('AWS4-HMAC-SHA256');
  expect(statSync(join(CLI, '../aws.js')).size).toBeLessThan(1_500_000);
});
