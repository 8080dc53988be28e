import { once } from 'node:events';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join, relative } from 'node:path';
import { WebSocket } from 'ws';
import { manualLauncher, readWorkerCommand } from '../../src/runner/testing/launchers/manual';
import { readPayloadFile } from '../../src/worker/contract/payload-file';
import { PROTOCOL_VERSION, TOKEN_VARIABLE } from '../../src/worker/contract/protocol';
import { Fleet } from '../../src/runner/testing/fleet/fleet';
import { LOOPBACK_LISTENER } from '../../src/runner/testing/fleet/listener';
import { FleetGenerator } from '../../src/runner/testing/fleet/generator';
import { makeCertificate } from '../support/certificate';
import { spawnCli, tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { expectPace, loadSpec, observe, until } from '../support/load';
import { listen } from '../../src/lab/scripted/loopback-server';
import { startSink } from '../support/sink';

const STRAINED = { causes: ['generator-limited'] };

let sink, fleet, generator, dataDir, logged, launchCount;

beforeEach(async () => (sink = await startSink({ brokers: 3 })));
afterEach(async () => {
  await fleet?.close();
  sink.stop();
});

/**
 * A fleet that waits for workers started by hand. `started` settles when they have come, or have not. The deadline of
 * each launch begins only when the fleet has as many as `present` lists, so that a slow start is not taken for none.
 */
async function invite({ tls, present = [], ...options } = {}) {
  [dataDir, logged, launchCount] = [tempFolder(), [], 0];
  const manual = manualLauncher({ dataDir, runId: 'run' });
  const launch = async (...order) => {
    const launched = await manual.launch(...order);
    const count = present[launchCount++] ?? 0;
    await until(() => fleet.rows().length >= count);
    return launched;
  };
  fleet = new Fleet({
    ...{ count: 1, mostCount: 1, startSeconds: 60, log: (text) => logged.push(text), waiting() {} },
    launcher: { ...manual, launch },
    address: async () => ({ ...LOOPBACK_LISTENER, tls }),
    ...options,
  });
  generator = new FleetGenerator(fleet);
  const started = fleet.readyWorkers();
  started.catch(() => undefined);
  await until(() => readWorkerCommand(dataDir, 'run'));
  const [, token, url] = /=(\w+) kafka-headroom worker --runner (\S+)/.exec(readWorkerCommand(dataDir, 'run'));
  const startWorker = (env = {}, ...flags) =>
    spawnCli(['worker', '--runner', url, ...flags], { env: { [TOKEN_VARIABLE]: token, ...env } });
  return { started, token, url, startWorker };
}

test('workers get equal shares whatever their clocks say, and end with the run', async () => {
  const { started, startWorker } = await invite({ count: 3, mostCount: 3 });
  const wrongClock = join(dataDir, 'clock.js');
  writeFileSync(wrongClock, 'const now = Date.now; Date.now = () => now() + 3600_000;');
  const workers = [startWorker(), startWorker(), startWorker({ NODE_OPTIONS: `--require ${wrongClock}` })];
  const joined = await started;
  // Four producers do not divide by three workers, but their twelve connections do.
  let load;
  await expectPace(
    async () => (load = await generator.start(loadSpec(sink.bootstrap, { producerMessagesPerSecond: 1500 }))),
    () => joined.map(({ progress }) => progress.acknowledgedMessages),
    { perSecond: 2000, slack: 3 * 16 },
  );
  await eventually(
    () =>
      expect(fleet.rows().map(({ state, bytesPerSecond }) => [state, bytesPerSecond / 2e6])).toEqual(
        workers.map(() => ['loading', expect.closeTo(1, 0.5)]),
      ),
    20_000,
  );
  const { latency, seconds } = await observe(load, 1);
  expect(latency.p50Ms).toBeLessThan(seconds * 1000);
  expect((await load.stop()).acknowledgedMessages).toBe(sink.receivedMessages);
  expect(statSync(join(dataDir, 'invitations/run')).mode & 0o777).toBe(0o600);

  await fleet.close();
  expect((await Promise.all(workers.map(({ done }) => done))).map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(readWorkerCommand(dataDir, 'run')).toBeNull();
});

test('a wrong token, another protocol and one worker too many are refused with the reason', async () => {
  const { started, token, url, startWorker } = await invite();
  expect(await startWorker({ [TOKEN_VARIABLE]: 'of-another-run' }).done).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/HTTP 401.*token/),
  });

  const newer = new WebSocket(`${url}?protocol=${PROTOCOL_VERSION + 1}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const [, response] = await once(newer, 'unexpected-response');
  expect(String((await response.toArray())[0])).toMatch(
    new RegExp(`protocol ${PROTOCOL_VERSION + 1}\\b.*\\b${PROTOCOL_VERSION}\\b`),
  );

  startWorker();
  await started;
  expect(await startWorker().done).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('HTTP 409') });
  expect(logged).toHaveLength(3);
  expect(logged.join()).not.toContain(token);
});

test('a worker without a token, or with a bad address, is told what to give', async () => {
  const start = (url, token) => spawnCli(['worker', '--runner', url], { env: { [TOKEN_VARIABLE]: token } }).done;
  expect(await start('ws://127.0.0.1:1', '')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(TOKEN_VARIABLE),
  });
  expect(await start('runner:9465', 'x')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('ws://'),
  });
});

test('a worker whose first attempt gets no answer dials again', async () => {
  const { started, token, url } = await invite();
  let attempts = 0;
  const firewall = await listen((socket) => {
    socket.on('error', () => undefined);
    return ++attempts === 1 ? socket.resume() : socket.pipe(connect(new URL(url).port, '127.0.0.1')).pipe(socket);
  });
  spawnCli(['worker', '--runner', `ws://127.0.0.1:${firewall.port}`], { env: { [TOKEN_VARIABLE]: token } });
  await started.finally(() => firewall.close());
  expect(attempts).toBe(2);
});

test('with TLS, a worker trusts only the runner that its certificates vouch for', async () => {
  const { cert, key, certFile } = makeCertificate(tempFolder());
  const { started, url, startWorker } = await invite({ tls: { cert, key, ca: cert } });
  expect(url).toMatch(/^wss:/);
  expect(await startWorker().done).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/self.signed/) });

  startWorker({}, '--ca-file', certFile);
  await started;
  const load = await generator.start(loadSpec(sink.bootstrap));
  await until(() => load.progress().acknowledgedMessages > 0);
  expect((await load.stop()).acknowledgedMessages).toBe(sink.receivedMessages);
});

test('a payload file reaches a worker that cannot read it', async () => {
  const { started, token, url } = await invite();
  const path = join(dataDir, 'samples.txt');
  writeFileSync(path, 'one sample\nanother\n');
  // A relative path names the file here, and nothing in the worker's folder.
  const payload = { ...(await readPayloadFile(path)), path: relative('.', path) };
  const cwd = join(dataDir, 'else/where/'.repeat(5));
  mkdirSync(cwd, { recursive: true });
  spawnCli(['worker', '--runner', url], { cwd, env: { [TOKEN_VARIABLE]: token } });
  await started;

  const load = await generator.start(loadSpec(sink.bootstrap, { workload: { payload } }));
  await until(() => sink.receivedMessages > 0);
  expect((await load.stop()).acknowledgedMessages).toBe(sink.receivedMessages);
});

test('workers that do not come are a failure by the deadline', async () => {
  const { started, startWorker } = await invite({ count: 2, mostCount: 2, startSeconds: 1, present: [1] });
  startWorker();
  await expect(started).rejects.toMatchObject({
    code: 'workers-missing',
    message: expect.stringMatching(/1 of 2.*runs invite run/),
  });
});

test('a run adds workers up to its maximum, and goes on with those that it has if no more come', async () => {
  const { started, startWorker } = await invite({ mostCount: 3, startSeconds: 1, present: [1, 2, 2] });
  const first = startWorker();
  await started;
  expect(fleet.growAfter({ causes: ['quota'] })).toBe(false);

  expect(fleet.growAfter(STRAINED)).toBe(true);
  const grown = fleet.readyWorkers();
  await until(() => launchCount === 2);
  startWorker();
  expect((await grown).map(({ pid }) => pid)).toEqual([first.child.pid, expect.any(Number)]);

  expect(fleet.growAfter(STRAINED)).toBe(true);
  expect(await fleet.readyWorkers()).toHaveLength(2);
  expect(logged.at(-1)).toContain('2 of 3');
  expect(fleet.growAfter(STRAINED)).toBe(false);
});

test('Ctrl-C ends a worker, and the runner misses it', async () => {
  const { started, startWorker } = await invite();
  const worker = startWorker();
  await started;
  const load = await generator.start(loadSpec(sink.bootstrap));
  worker.child.kill('SIGINT');
  expect((await worker.done).exitCode).toBe(0);
  expect((await observe(load, 0.3)).missingWorkers).toBe(1);
  expect(fleet.rows()).toMatchObject([{ state: 'missing' }]);
});
