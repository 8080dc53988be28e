/** Logins on a real broker: Java's stores over mutual TLS, and IAM through a gate that checks signatures as MSK does. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KafkaCluster } from '../../src/kafka/cluster';
import { startLab } from '../../src/lab/lab';
import { startAccount } from '../support/aws/account';
import { IAM_PROPERTIES, startMskGate } from '../support/aws/gates';
import { makeCertificate } from '../support/certificate';
import { spawnCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { keytool, OLD_CIPHERS } from '../support/keytool';
import { PLATFORMS } from '../support/launchers/platforms';
import { changed, connectionFor } from '../support/secured';
import { listOurs, stage } from '../support/staging';

jest.setTimeout(900_000);

const SECRET = 'hunter22';
const KEY_SECONDS = 16;
const cleanUps = [];
let lab;

beforeAll(async () => (lab = await startLab({ brokers: 1, combined: true, secured: true })));
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => lab?.stop());

test.each([
  ['JKS', []],
  ['PKCS12', []],
  ['PKCS12', OLD_CIPHERS],
])("keytool's %s stores %j open a listener that asks for a client certificate", async (type, flags) => {
  const folder = tempFolder();
  const pem = (name) => join(dirname(lab.secured.caFile), name);
  const files = ['-in', pem('client.pem'), '-out', join(folder, 'made.p12')];
  execFileSync('openssl', ['pkcs12', '-export', ...files, '-passout', `pass:${SECRET}`]);
  const lines = [
    `-importcert -noprompt -file ${pem('ca.crt')} -keystore trust -storetype ${type} -storepass ${SECRET}`,
    `-importkeystore -srckeystore made.p12 -srcstorepass ${SECRET} -destkeystore keys -deststoretype ${type} -deststorepass ${SECRET}`,
  ];
  await keytool(folder, lines, flags);
  const client = changed(lab.secured.clients.mTLS, {
    ...{ 'ssl.truststore.location': join(folder, 'trust'), 'ssl.truststore.password': SECRET },
    ...{ 'ssl.keystore.location': join(folder, 'keys'), 'ssl.keystore.password': SECRET },
    ...{ 'ssl.truststore.type': type, 'ssl.keystore.type': type },
  });
  const cluster = await KafkaCluster.connect(connectionFor(client));
  cluster.close();
  expect(cluster.id).toBe(lab.clusterId);
});

test.each(Object.keys(PLATFORMS))('a load through %s workers outlasts its AWS keys', async (launcher) => {
  const account = await startAccount();
  account.lifeSeconds = KEY_SECONDS;
  const gate = await startMskGate(account, lab.bootstrap[0]);
  // The manual platform's workers live in networks of their own, from which the gate is out of reach.
  const platform = launcher === 'manual' ? undefined : await PLATFORMS[launcher]();
  cleanUps.push(account.close, gate.close, () => platform?.stop());
  const { certFile, keyFile } = makeCertificate(tempFolder());
  const workers = { launcher, ...platform?.config, count: 1, tls: { certFile, keyFile, caFile: certFile } };
  const clientProperties = account.file('client.properties', IAM_PROPERTIES);
  const env = { ...platform?.env, ...account.env, ...account.asPod, AWS_REGION: 'eu-west-1' };
  const staging = stage(lab, { bootstrap: gate.bootstrap, clientProperties, workers }, env);

  const { done } = staging.start(`load staging --rate 1MB/s --duration ${1.5 * KEY_SECONDS}s`);
  if (!platform) {
    const [, variable, token, url] = await eventually(async () => [
      .../(KAFKA\w+TOKEN)=(\w+) .*--runner (wss:[\w.:/]+)/.exec((await staging.run('runs invite staging')).stdout),
    ]);
    spawnCli(['worker', '--runner', url, '--ca-file', certFile], { env: { ...account.env, [variable]: token } });
  }
  const result = await done;

  expect({ ...result, refusals: gate.refusals }).toMatchObject({
    exitCode: 0,
    json: { verdict: 'safe' },
    refusals: [],
  });
  const keysUsed = gate.connections.map((logins) => new Set(logins.map(({ key }) => key)).size);
  expect(keysUsed.filter((count) => count >= 3).length).toBeGreaterThan(1);
  const stored = readFileSync(join(dirname(staging.config), 'data/kafka-headroom.db'), 'latin1');
  const shown = result.stdout + result.stderr + stored;
  expect(
    account.keys.filter((key) => [key.secretAccessKey, key.sessionToken].some((one) => shown.includes(one))),
  ).toEqual([]);
  await eventually(async () => expect(await listOurs(lab)).toEqual([]));
});
