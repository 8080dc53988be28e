import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { backfilledPrometheus, daily } from '../support/backfill';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { pageOf, scriptedClusterOf } from '../support/incident-series';
import { PRICED_LIMIT, traffic, type World } from '../support/incidents';
import { serveHttp, servePage } from '../support/scripted-broker';
import { startServe, valueOn } from '../support/serve';

const endings: Array<() => unknown> = [];
afterAll(() => Promise.all(endings.map((end) => end())));

function configOf(cluster: object) {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify(PRICED_LIMIT));
  return writeConfig({ clusters: { production: { limit: { file }, ...cluster } } });
}

/** `orders` is large and innocent. `app.debug` is the smallest, also when its messages come one to a batch. */
const worldOf = (
  large: (atMs: number) => number,
  isFlooded: (atMs: number) => boolean,
  isReplayed = (_atMs: number) => false,
): World => ({
  brokers: 3,
  topics: [
    { name: 'orders', on: (_, atMs) => traffic(large(atMs)) },
    { name: 'clicks', on: () => traffic(4e6) },
    { name: 'audit', on: (_, atMs) => traffic(2e6, { readers: isReplayed(atMs) ? 90 : 1 }) },
    { name: 'app.debug', on: (_, atMs) => traffic(0.9e6, { messageBytes: 100, perBatch: isFlooded(atMs) ? 1 : 9 }) },
  ],
});

describe('through Prometheus', () => {
  const [floodMs, replayMs] = [Date.now() - 20 * MINUTE_MS, Date.now() - 6 * HOUR_MS];
  const missedMs = replayMs + HOUR_MS;
  const iso = (atMs: number) => new Date(atMs).toISOString();
  const minutesFrom = (atMs: number, since: string) => Math.abs(Date.parse(since) - atMs) / MINUTE_MS;
  let url: string;
  let config: string;
  const run = (...args: string[]) => runCli([...args, '--config', config]);

  beforeAll(async () => {
    const isReplayed = (atMs: number) => atMs > replayMs && atMs < replayMs + 2 * HOUR_MS;
    const world = worldOf(
      (atMs) => daily(atMs, 8e6, 24e6),
      (atMs) => atMs > floodMs,
      isReplayed,
    );
    // For two hours the scrapes were slower than they are now, and later one was missed.
    const intervalSeconds = (atMs: number) =>
      Math.abs(replayMs - 4 * HOUR_MS - atMs) < HOUR_MS
        ? 300
        : atMs >= missedMs && atMs < missedMs + MINUTE_MS
          ? 120
          : 60;
    const prometheus = await backfilledPrometheus([{ ...scriptedClusterOf(world), intervalSeconds }], { days: 1.5 });
    endings.push(() => prometheus.stop());
    url = prometheus.url;
    config = configOf({ metrics: { prometheus: { url, selector: '{job="kafka"}' } } });
  });

  test('a small topic that has lost its batching is the cause in explain, check, the API and the series', async () => {
    const runner = await startServe(config);
    endings.push(() => runner.stop());
    const [explained, checked] = await Promise.all([
      run('explain', 'production', '--json'),
      run('check', 'production'),
    ]);
    const { summary, since } = explained.json;
    expect(explained.json).toMatchObject({
      ...{ resource: 'batches', cause: 'lost-batching', remainder: expect.closeTo(0, 1) },
      topics: [{ name: 'app.debug', share: expect.closeTo(1, 1) }],
      clients: [{ clientId: 'app.debug-writer', quota: 'request_percentage', likelyTopic: 'app.debug', now: 90 }],
    });
    expect(explained.json.clients[0].brokers).toHaveLength(3);
    expect(explained.exitCode).toBe(0);
    expect(minutesFrom(floodMs, since)).toBeLessThan(2);
    expect(summary).toMatch(/^app\.debug: 9 times as many batches since \d\d:\d\d UTC, \d+% of the rise\./);
    // Each looks at its own moment, which can move a figure by one.
    const words = (text: string) => text.replace(/\d+/g, 'N');
    expect(words(checked.stdout)).toContain(`Cause: ${words(summary)}`);
    expect(checked.stdout).toMatch(/Top topics +Batches.*\napp\.debug /);

    await eventually(async () => {
      const [status, page] = [await runner.status('production'), await runner.metrics()];
      const sentence = status.explanation.summary;
      expect(words(sentence)).toBe(words(summary));
      expect(status).toMatchObject({ topTopicsBy: 'batches', topTopics: [{ topic: 'app.debug' }, {}, {}, {}] });
      expect(valueOn(page, 'kafka_headroom_cause_info', { sentence, topic: 'app.debug', short: 'true' })).toBe(1);
      expect(await runner.api.call('explain', { cluster: 'production' })).toEqual(status.explanation);
    });
    expect(await runner.api.call('explain', { cluster: 'production', at: '5h' })).toMatchObject({ cause: 'reader' });
  });

  test('advise holds back the client that explain names, in the command and the route', async () => {
    const runner = await startServe(config);
    endings.push(() => runner.stop());
    await eventually(async () => expect((await runner.status('production')).traffic).toBeTruthy());
    const answers = [
      (await run('advise', 'production', '--json')).json,
      await runner.api.call('advice', { cluster: 'production' }),
    ];
    const named = { summary: expect.stringContaining('without the rise'), quota: { clientId: 'app.debug-writer' } };
    expect(answers.map(({ steps }) => steps[0])).toMatchObject([named, named]);
  });

  test('a replay is named afterwards, with its user, and the hours after it are calm', async () => {
    const [replay, calm] = await Promise.all(
      [replayMs + 1.5 * HOUR_MS, replayMs + 4 * HOUR_MS].map((atMs) =>
        run('explain', 'production', '--at', iso(atMs), '--json'),
      ),
    );
    expect(replay.json).toMatchObject({
      ...{ resource: 'bytes-out', cause: 'reader', topics: [{ name: 'audit' }] },
      clients: [{ user: 'CN=audit', clientId: '', quota: 'consumer_byte_rate', likelyTopic: 'audit' }],
      notes: [{ code: 'groups-unread' }],
    });
    expect(minutesFrom(replayMs, replay.json.since)).toBeLessThan(5);
    expect(calm).toMatchObject({ exitCode: 0, json: { outcome: 'no-rise', cause: null, since: null, topics: [] } });
  });

  test('a missed scrape at either end of the window lowers no rate of a topic', async () => {
    const runner = await startServe(config);
    endings.push(() => runner.stop());
    await eventually(async () => expect((await runner.status('production')).traffic).toBeTruthy());
    const rates = [];
    for (let seconds = 60; seconds <= 360; seconds += 20) {
      const { topics } = await runner.api.call('explain', {
        cluster: 'production',
        at: iso(missedMs + seconds * 1000),
      });
      rates.push(topics[0]?.now.consumerBytesOutPerSecond / 180e6);
    }
    expect(rates).toEqual(rates.map(() => expect.closeTo(1, 1)));
  });

  test('a past time is seen on every broker, however long before it each was last scraped', async () => {
    const { json } = await run('explain', 'production', '--at', '10h', '--json');
    expect(json).toMatchObject({ outcome: 'no-rise' });
  });

  test('a time without metrics is unknown, and a time without its zone is refused', async () => {
    const [old, zoneless] = await Promise.all(
      ['30d', '2027-01-01 03:00'].map((at) => run('explain', 'production', '--at', at, '--json')),
    );
    expect(old).toMatchObject({ exitCode: 1, json: { outcome: 'unknown', cause: null } });
    expect(zoneless).toMatchObject({ exitCode: 2, json: { error: { code: 'bad-usage' } } });
  });

  test('where the topics cannot be read, the kind of cause is named and no topic is', async () => {
    const refusing = await serveHttp(async (request, response) => {
      const body = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
      const isRefused = request.url!.endsWith('_range') && body.get('query')!.startsWith('topk(');
      const answer = isRefused ? null : await fetch(url + request.url, { method: 'POST', body });
      response
        .writeHead(answer?.status ?? 422)
        .end((await answer?.text()) ?? '{"status":"error","error":"too many samples"}');
    });
    endings.push(refusing.close);
    const behind = configOf({ metrics: { prometheus: { url: `http://${refusing.host}`, selector: '{job="kafka"}' } } });
    const { json } = await runCli(['explain', 'production', '--json', '--config', behind]);
    expect(json).toMatchObject({
      cause: 'lost-batching',
      topics: [],
      remainder: 1,
      notes: [{ code: 'causes-unread' }],
    });
  });
});

test("straight from exporters, the runner's journal is the past, for its own answers and for a command beside it", async () => {
  let isFlooded = false;
  const world = worldOf(
    () => 15e6,
    () => isFlooded,
  );
  const exporters = await Promise.all([0, 1, 2].map((broker) => servePage(pageOf(world, broker))));
  endings.push(...exporters.map(({ close }) => close));
  const config = configOf({
    metrics: { exporters: exporters.map(({ url }) => url) },
    watch: { interval: '500ms', window: '2s' },
  });
  const explain = (path: string) => runCli(['explain', 'production', '--window', '2s', '--json', '--config', path]);
  const runner = await startServe(config);
  endings.push(() => runner.stop());
  await eventually(async () => {
    const files = readdirSync(dirname(config), { recursive: true }).filter((file) =>
      /traffic-journal.*\.gz$/.test(String(file)),
    );
    expect(files.length).toBeGreaterThan(12);
    expect(await runner.api.call('explain', { cluster: 'production' })).toMatchObject({ cause: null });
  });

  isFlooded = true;
  const named = {
    cause: 'lost-batching',
    topics: [{ name: 'app.debug' }],
    clients: [{ clientId: 'app.debug-writer' }],
  };
  await eventually(async () => expect((await runner.status('production')).explanation).toMatchObject(named));
  const [beside, alone] = await Promise.all([
    explain(config),
    explain(configOf({ metrics: { exporters: exporters.map(({ url }) => url) } })),
  ]);
  expect(beside.json).toMatchObject(named);
  expect(alone).toMatchObject({
    exitCode: 1,
    json: { outcome: 'unknown', cause: null, notes: [{ code: 'history-empty' }] },
  });
  expect(alone.json.topics[0].name).toBe('app.debug');

  isFlooded = false;
  await eventually(async () => expect(await runner.metrics()).not.toContain('kafka_headroom_cause_info{'));
});
