/** Each limit of docs/inputs.md, at it and just past it, through the built command with a small heap. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificate } from '../support/certificate';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { listen } from '../../src/lab/scripted/loopback-server';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN, startServe } from '../support/serve';
import { point } from '../support/stored-samples';

const env = { NODE_OPTIONS: '--max-old-space-size=256' };
const times = (count, item, separator = ',') => Array.from({ length: count }, (_, n) => item(n)).join(separator);
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

function save(name, text) {
  const path = join(tempFolder(), name);
  writeFileSync(path, text);
  return path;
}

async function outcomeOf(...args) {
  const { json, stderr } = await runCli([...args, '--json'], { env });
  return json ? (json.error ?? 'done') : stderr;
}

const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });

let exporter, metrics;
beforeAll(async () => {
  exporter = await servePage(new ScriptedBroker());
  metrics = { exporters: [exporter.url] };
});
afterAll(() => exporter.close());

describe('a config', () => {
  const cluster = () => `metrics: { exporters: [${exporter.url}] }`;
  /** Six levels and 20 values lie around a field of the Pod, which may hold anything. */
  const withPod = (field) =>
    `clusters: { a: { ${cluster()}, workers: { kubernetes: { image: i, pod: { x: ${field} } } } } }`;

  test.each([
    [
      '256 kB',
      256_000,
      (bytes) => `clusters:\n${times(3500, (n) => ` c${n}: { ${cluster()} }\n`, '')}`.padEnd(bytes, '#'),
    ],
    ['50 levels', 50, (levels) => withPod(nested(levels - 6))],
    ['5,000 aliases', 5000, (count) => withPod(`[&a 1, ${times(count, () => '*a')}]`)],
    ['100,000 values', 100_000, (count) => withPod(`[${times(count - 20, () => 1)}]`)],
  ])('may have %s', async (limit, most, make) => {
    const read = (size) => outcomeOf('runs', 'list', '--config', writeConfig(make(size)));
    expect(await Promise.all([most, most + 1].map(read))).toEqual(['done', refusal('bad-config', limit)]);
  });

  test('is refused when its aliases multiply it', async () => {
    const bomb = times(12, (n) => `&k${n + 1} [${times(9, () => `*k${n}`)}]`);
    const config = writeConfig(withPod(`[&k0 x, ${bomb}]`));
    expect(await outcomeOf('runs', 'list', '--config', config)).toEqual(refusal('bad-config', '100,000 values'));
  });
});

/** Ten values lie around the trials. */
const withTrials = (trials) =>
  JSON.stringify({ formatVersion: 1, brokerCount: 3, points: [point(1000, 60_000)], trials: 0 }).replace(
    /0}$/,
    `[${trials}]}`,
  );
const TRIAL = JSON.stringify({ verdict: 'safe', brokers: Array(20).fill({ name: 'kafka-10', idleRatio: 0.25 }) });
const limitOfBytes = (bytes) => withTrials(times(6000, () => TRIAL)).padEnd(bytes);

test.each([
  ['5 MB', 5e6, limitOfBytes],
  ['255 characters', 255, (length) => withTrials(`{"${'k'.repeat(length)}":1}`)],
  ['20 levels', 20, (levels) => withTrials(`{"a":${nested(levels - 3)}}`)],
  ['20,000 values', 20_000, (count) => withTrials(times(count - 10, () => '{}'))],
  ['500,000 values', 500_000, (count) => withTrials(`{"a":[${times(count - 12, () => '{}')}]}`)],
])('a limit file may have %s', async (limit, most, make) => {
  const read = (size) => outcomeOf('plan', '--limit', save('a.json', make(size)), '--rate', '1GB/s', '--size', '1kB');
  expect(await Promise.all([most, most + 1].map(read))).toEqual(['done', refusal('bad-limit-file', limit)]);
});

test.each([
  [
    '5 MB',
    5e6,
    (bytes) => times(131_000, (n) => `${new Date(1.8e12 + n * 1000).toISOString()},1200,1500000`, '\n').padEnd(bytes),
  ],
  ['250,000 lines', 250_000, (lines) => times(lines, (n) => `${n},1200,15000\n`, '')],
  [
    '50,000 characters',
    50_000,
    (length) => `t,messages,bytes\n${times(90, (n) => `${n},1,1`.padEnd(length, ','), '\n')}`,
  ],
])("a replay's CSV may have %s", async (limit, most, make) => {
  const config = writeConfig({ clusters: { a: { metrics } } });
  const read = (size) => outcomeOf('replay', 'a', '--csv', save('a.csv', make(size)), '--config', config);
  // Only with a curve in hand does the command turn to the cluster, which nobody has offered.
  const expected = [expect.objectContaining({ code: 'not-offered' }), refusal('bad-csv', limit)];
  expect(await Promise.all([most, most + 1].map(read))).toEqual(expected);
});

test('client.properties may have 1 MB, and its PEM 2 MB', async () => {
  const { cert } = makeCertificate(tempFolder());
  const onSocket = jest.fn((socket) => socket.destroy());
  const broker = await listen(onSocket);
  const read = (bytes, storeBytes) => {
    const store = save('ca.pem', cert.padEnd(storeBytes));
    const text =
      `${times(100_000, (n) => `k${n}=1\n`, '')}security.protocol=SSL\nssl.truststore.location=${store}`.padEnd(
        bytes,
        '\n',
      );
    const a = {
      metrics,
      bootstrap: `127.0.0.1:${broker.port}`,
      allowLoadTests: 'id',
      clientProperties: save('c', text),
    };
    return outcomeOf(
      'load',
      'a',
      '--size',
      '1kB',
      '--rate',
      '1kB/s',
      '--duration',
      '30s',
      '--config',
      writeConfig({ clusters: { a } }),
    );
  };
  try {
    expect(await read(1e6 + 1, 2e6)).toEqual(refusal('bad-client-properties', '1 MB'));
    expect(await read(1e6, 2e6 + 1)).toEqual(refusal('bad-client-properties', '2 MB'));
    expect(onSocket).not.toHaveBeenCalled();
    await read(1e6, 2e6);
    expect(onSocket).toHaveBeenCalled();
  } finally {
    broker.close();
  }
});

describe('a body', () => {
  let runner;
  beforeAll(
    async () =>
      (runner = await startServe(writeConfig({ api: API_WITH_TOKEN, clusters: { a: { metrics } } }), { env })),
  );
  afterAll(async () => expect((await runner.stop()).exitCode).toBe(0));

  async function post(path, body) {
    const headers = { ...runner.headers, 'content-type': 'application/json' };
    const response = await fetch(`${runner.url}/api/v1/${path}`, { method: 'POST', headers, body });
    return [response.status, (await response.json()).error?.message];
  }

  const upload = (text) => JSON.stringify({ cluster: 'a', text });

  test.each([
    ['10.1 MB', 10_100_000, 'limits', (bytes) => upload(limitOfBytes(5e6)).padEnd(bytes)],
    ['5 MB', 5e6, 'limits', (bytes) => upload(limitOfBytes(bytes))],
    ['64 kB', 64_000, 'limits/1/activate', (bytes) => '{}'.padEnd(bytes)],
  ])('may have %s', async (limit, most, path, make) => {
    expect(await post(path, make(most))).toEqual([200, undefined]);
    expect(await post(path, make(most + 1))).toEqual([413, expect.stringContaining(limit)]);
  });

  test('that is too large leaves the connection open, so that a caller who is still writing reads why', async () => {
    const headers = { ...runner.headers, 'content-type': 'application/json' };
    const response = await fetch(`${runner.url}/api/v1/limits`, { method: 'POST', headers, body: ' '.repeat(11e6) });
    expect(response.status).toBe(413);
    expect(response.headers.get('connection')).not.toBe('close');
  });

  test('may have 10,000 values', async () => {
    expect(await post('limits', nested(10_000))).toEqual([400, 'The body must be a JSON object.']);
    for (const levels of [10_001, 5e6]) {
      expect(await post('limits', nested(levels))).toEqual([413, expect.stringContaining('10,000 values')]);
    }
  });
});
