import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { connect } from 'node:tls';
import { stringify } from 'yaml';
import { SERIES } from '../../src/core/cluster/series';
import { openStore } from '../../src/runner/store/store';
import { apiAt, asGrafanaUser } from '../support/api';
import { makeCertificate } from '../support/certificate';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { having, limitFile } from '../support/faults/watching';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { API_WITH_TOKEN, startServe, valueOn } from '../support/serve';
import { newRun } from '../support/stored-samples';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function cluster(more = {}) {
  const page = await servePage(new ScriptedBroker());
  cleanUps.push(page.close);
  return {
    metrics: { exporters: [page.url] },
    limit: limitFile(),
    watch: { interval: '500ms', window: '5m' },
    ...more,
  };
}

async function serve(path, options?) {
  const runner = await startServe(path, options);
  cleanUps.push(runner.stop);
  const exported = async (key, labels = {}) => valueOn(await runner.metrics(), SERIES[key].name, labels);
  const reloads = () => runner.output.stderr.match(/The (new )?config was/g)?.length ?? 0;
  return {
    ...runner,
    exported,
    reaches: (name, expected) => eventually(async () => expect(await runner.status(name)).toMatchObject(expected)),
    /** Makes the change, and waits until the runner has taken it up or refused it. */
    async after(change) {
      const before = reloads();
      change();
      await eventually(() => expect(reloads()).toBeGreaterThan(before));
    },
    hangUpWith(config) {
      return this.after(() => {
        writeFileSync(path, typeof config === 'string' ? config : stringify(config));
        runner.child.kill('SIGHUP');
      });
    },
  };
}

/** As the kubelet does it: each name is a link through `..data`, and that one link is swapped. */
function mountedVolume(first) {
  const folder = tempFolder();
  let version = 0;
  const update = (files) => {
    const next = `..${++version}`;
    mkdirSync(join(folder, next));
    Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, next, name), text));
    symlinkSync(next, join(folder, '..data_tmp'));
    renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
  };
  update(first);
  Object.keys(first).forEach((name) => symlinkSync(join('..data', name), join(folder, name)));
  return { update, pathOf: (name) => join(folder, name) };
}

test('clusters come, go and change, and no scrape finds one that stays missing or unknown', async () => {
  const [same, stricter, moved, gone, added] = await Promise.all(Array.from({ length: 5 }, () => cluster()));
  const runner = await serve(writeConfig({ clusters: { same, stricter, moved, gone } }));
  const staying = ['same', 'stricter', 'moved'];
  await Promise.all(staying.map((name) => runner.reaches(name, { state: 'ok' })));
  const observed = (kafka_cluster) => runner.exported('observed', { kafka_cluster });
  await eventually(async () => expect(await observed('stricter')).toBeGreaterThan(3));
  const before = await Promise.all(staying.map(observed));

  const seen = new Set();
  let isScraping = true;
  const scraping = (async () => {
    while (isScraping) {
      const page = await runner.metrics();
      staying.forEach((kafka_cluster) => seen.add(valueOn(page, SERIES.state.name, { kafka_cluster, state: 'ok' })));
      seen.add((await runner.get('/api/v1/ready')).status);
    }
  })();
  const clusters = {
    same: { ...same, labels: { team: 'payments' } },
    stricter: { ...stricter, thresholds: { nearLimitRatio: 0.9 } },
    moved: { ...moved, metrics: gone.metrics },
    added,
  };
  await runner.hangUpWith({ clusters });
  await eventually(async () => {
    expect(await runner.exported('nearLimitThreshold', { kafka_cluster: 'stricter' })).toBe(0.9);
    expect((await runner.status('moved')).brokers[0].name).toContain(new URL(gone.metrics.exporters[0]).port);
  });
  expect(await observed('same')).toBeGreaterThanOrEqual(before[0]);
  expect(await observed('stricter')).toBeGreaterThanOrEqual(before[1]);
  await runner.reaches('added', { state: 'ok' });
  isScraping = false;
  await scraping;

  expect([...seen]).toEqual([1, 200]);
  expect(await runner.exported('clusterInfo', { team: 'payments' })).toBe(1);
  expect(await runner.metrics()).not.toContain('"gone"');
  expect(await runner.api.refusal('cluster', { cluster: 'gone' })).toMatchObject({ code: 'unknown-cluster' });
});

test('a config that is bad, or needs a restart, leaves the old one running and says so until it is mended', async () => {
  const clusters = { production: await cluster() };
  const runner = await serve(writeConfig({ clusters }));
  const withSecret = { ...clusters.production.metrics, exporterAccess: { bearerToken: '${NEVER_SET}' } };
  for (const [config, code, cause] of [
    ['clusters:\n  production:\n    metrcs: {}', 'config-refused', /line 3: Unknown key "metrcs"/],
    [{ clusters: { production: { metrics: withSecret } } }, 'config-refused', /NEVER_SET/],
    [{ api: { tokenFile: 'absent' }, clusters: { other: clusters.production } }, 'config-refused', /api\.tokenFile/],
    [{ clusters: { production: { ...clusters.production, limit: { file: 'typo.json' } } } }, 'config-refused', /typo/],
    [{ dataDir: 'elsewhere', clusters }, 'restart-needed', /dataDir/],
    [{ api: { tls: { certFile: 'a', keyFile: 'b' } }, clusters }, 'restart-needed', /adding api\.tls/],
  ]) {
    await runner.hangUpWith(config);
    await runner.reaches('production', { state: 'ok', problems: having(code, cause) });
    expect([await runner.exported('configApplied'), await runner.exported('problem', { code })]).toEqual([0, 1]);
  }
  expect((await runner.api.call('findings')).clusters[0].problems).toEqual(having('restart-needed', /restarted/));
  expect((await runner.api.call('me')).problems).toEqual([failure('restart-needed')]);
  await runner.hangUpWith({ clusters });
  await runner.reaches('production', { state: 'ok', problems: [] });
  expect(await runner.exported('configApplied')).toBe(1);
});

test('without a signal, it takes up a mounted volume that is swapped and a file that an editor renames', async () => {
  const secret = mountedVolume({ token: 'first' });
  const config = { api: { tokenFile: secret.pathOf('token') }, clusters: { production: await cluster() } };
  const path = writeConfig(config);
  const runner = await serve(path);
  const me = async (token) => (await apiAt(`${runner.url}/api/v1`, asGrafanaUser(token, 'Admin')).send('me')).status;
  await runner.after(() => secret.update({ token: 'second' }));
  expect([await me('first'), await me('second')]).toEqual([403, 200]);
  await runner.after(() => {
    writeFileSync(`${path}~`, stringify({ ...config, grafanaUrl: 'https://grafana.example.com' }));
    renameSync(`${path}~`, path);
  });
  expect(await runner.exported('linksInfo', { grafana_url: 'https://grafana.example.com' })).toBe(1);
});

test('the API speaks TLS, and takes a renewed certificate without dropping a connection, but not a bad one', async () => {
  const [first, second] = [makeCertificate(tempFolder()), makeCertificate(tempFolder())];
  const secret = mountedVolume({ cert: first.cert, key: first.key });
  const tls = { certFile: secret.pathOf('cert'), keyFile: secret.pathOf('key') };
  const ca = [first.cert, second.cert];
  const runner = await serve(writeConfig({ api: { tls }, clusters: { production: await cluster() } }), { ca });
  const dial = async () => {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(runner.url).port), ca });
    cleanUps.push(() => socket.destroy());
    await once(socket, 'secureConnect');
    return socket;
  };
  const shown = async () => (await dial()).getPeerCertificate().fingerprint256;
  await expect(fetch(`${runner.url.replace('https', 'http')}/metrics`)).rejects.toThrow();
  const open = await dial();

  await runner.after(() => secret.update({ cert: second.cert, key: first.key }));
  await runner.reaches('production', { problems: having('config-refused', /does not belong/) });
  expect(await shown()).toBe(new X509Certificate(first.cert).fingerprint256);

  await runner.after(() => secret.update({ cert: second.cert, key: second.key }));
  const renewed = new X509Certificate(second.cert);
  expect(await shown()).toBe(renewed.fingerprint256);
  expect(await runner.exported('certificateExpiry')).toBe(Date.parse(renewed.validTo) / 1000);
  open.write('GET /api/v1/health HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n');
  expect(String(await once(open, 'data'))).toMatch(/^HTTP\/1.1 200/);
});

test("a new authority for an exporter's certificate is taken up", async () => {
  const [wrong, right] = [makeCertificate(tempFolder()), makeCertificate(tempFolder())];
  const broker = new ScriptedBroker();
  const server = createServer(right, (_request, response) => response.end(broker.page())).listen(0, '127.0.0.1');
  cleanUps.push(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const metrics = {
    exporters: [`https://127.0.0.1:${server.address().port}`],
    exporterAccess: { caFile: wrong.certFile },
  };
  const runner = await serve(writeConfig({ clusters: { production: await cluster({ metrics }) } }));
  await runner.reaches('production', { problems: having('exporter-unreachable', /caFile/) });
  await runner.after(() => writeFileSync(wrong.certFile, right.cert));
  await runner.reaches('production', { state: 'ok' });
});

describe('an offer for load tests', () => {
  const mistake = { grafanaUrl: 'grafana' };
  const order = { cluster: 'staging', request: { kind: 'load', bytesPerSecond: 1e6 } };

  /** Its broker's port is closed, so a run that is let through fails for that. */
  async function offering() {
    const page = await servePage(new ScriptedBroker());
    page.close();
    const staging = await cluster({ bootstrap: new URL(page.url).host, allowLoadTests: 'id' });
    const configWith = (changes = {}, more = {}) => ({
      api: API_WITH_TOKEN,
      clusters: { staging: { ...staging, ...changes } },
      ...more,
    });
    const path = writeConfig(configWith());
    const runner = await serve(path);
    const { runs, close } = openStore(join(dirname(path), 'data'));
    cleanUps.push(close);
    const start = () => runner.api.refusal('startRun', { ...order, confirm: 'staging', idempotencyKey: 'some-key' });
    return { runner, runs, configWith, start };
  }

  test.each([
    ['is withdrawn', (configWith) => configWith({ allowLoadTests: undefined })],
    ['is withdrawn beside a mistake', (configWith) => configWith({ allowLoadTests: undefined }, mistake)],
    ['cannot be read', (configWith) => `${stringify(configWith())}\t}`],
  ])("that %s stops another process's run too, and lets none start", async (_, edit) => {
    const { runner, runs, configWith, start } = await offering();
    runs.create(newRun('4f2a', 'staging'));
    await runner.hangUpWith(configWith({ caps: { rate: '2MB/s' } }));
    await runner.hangUpWith(configWith({ caps: { rate: '1MB/s' } }, mistake));
    expect(runs.heartbeat('4f2a').stopRequested).toBe(false);
    await runner.hangUpWith(edit(configWith));
    await eventually(() => expect(runs.course('4f2a').stopRequested).toBe(true));
    runs.finish('4f2a', 'stopped', null);
    expect(await start()).toMatchObject({ code: 'not-offered' });
    expect((await runner.status('staging')).loadRefusal).toContain('staging');
    await runner.hangUpWith(configWith());
    expect((await runner.status('staging')).loadRefusal).toBeNull();
  });

  test("outlasts a mistake elsewhere, but no run starts while a change to the cluster's own keys is refused", async () => {
    const { runner, configWith, start } = await offering();
    await runner.hangUpWith(configWith({}, mistake));
    expect(await start()).toMatchObject({ code: 'broker-unreachable' });
    await runner.hangUpWith(configWith({ caps: { rate: '1kB/s' } }, mistake));
    expect(await start()).toMatchObject({ code: 'not-offered' });
  });
});

test('a file that never stands still does not hide a change of the config', async () => {
  const tokenFile = join(tempFolder(), 'token');
  writeFileSync(tokenFile, 'token');
  const config = { api: { tokenFile }, clusters: { production: await cluster() } };
  const path = writeConfig(config);
  const runner = await serve(path);
  const touching = setInterval(() => utimesSync(tokenFile, new Date(), new Date()), 50);
  cleanUps.push(() => clearInterval(touching));
  writeFileSync(path, stringify({ ...config, grafanaUrl: 'https://grafana.example.com' }));
  await eventually(async () =>
    expect(await runner.exported('linksInfo', { grafana_url: 'https://grafana.example.com' })).toBe(1),
  );
});

test("one cluster's unset secret stops no command for the others, and shows as unknown", async () => {
  const [good, bad] = await Promise.all([cluster(), cluster()]);
  bad.metrics.exporterAccess = { bearerToken: '${NEVER_SET}' };
  const path = writeConfig({ api: { token: '${ALSO_UNSET}' }, clusters: { good, bad } });
  const cli = (line) => runCli([...line.split(' '), '--config', path, '--json']);
  const unknown = { state: 'unknown', problems: having('bad-config', /NEVER_SET/) };
  expect(
    await Promise.all(
      [
        'check good --window 2s',
        'check bad',
        'check --all --window 2s',
        'limits list',
        'serve --listen 127.0.0.1:0',
      ].map(cli),
    ),
  ).toMatchObject([
    { exitCode: 0, json: { state: 'ok' } },
    { exitCode: 2, json: { error: failure('bad-config', 'NEVER_SET') } },
    { exitCode: 1, json: { clusters: [unknown, { state: 'ok' }] } },
    { exitCode: 0 },
    { exitCode: 2, json: { error: failure('bad-config', 'ALSO_UNSET') } },
  ]);
  const runner = await serve(path, { env: { ALSO_UNSET: 'token' }, token: 'token' });
  await runner.reaches('good', { state: 'ok' });
  await runner.reaches('bad', unknown);
  expect(await runner.exported('metricsMissing', { kafka_cluster: 'bad' })).toBe(1);
});
