import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { statusOf } from '../../src/core/cluster/status';
import { nowMs } from '../../src/system/clock';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { openSource } from '../../src/runner/metrics/open-source';
import { startRecorder } from '../../src/runner/testing/runs/recorder';
import { firstOf, watchBriefly } from '../../src/runner/watching/watch-briefly';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { refuseAsGoogle } from '../support/faults/gateway';
import { pinAfterSteadyScrapes, scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { LIMIT } from '../support/watched-cluster';

const FIXTURES = join(__dirname, '../fixtures/metrics');
const BROKER_FIXTURES = readdirSync(FIXTURES).filter((file) => !file.startsWith('controller'));
const ODD_LABEL = 'a"} or up{b="\\.*';
const about = (value) => ({ asymmetricMatch: (actual) => Math.abs(actual / value - 1) < 0.25 });

/** A real broker's page, set in motion: 10 MB/s in 1 kB messages, with the broker's handlers half idle. */
function animated(file) {
  const lines = readFileSync(join(FIXTURES, file), 'utf8')
    .replace(/^process_start.*\n/m, '')
    .split('\n');
  const aggregateIdle = { 'combined-3.9': 1.5e9, 'combined-4.4': 0.75e9 }[file.slice(0, 12)] ?? 0.5e9;
  const growth = [
    [/^#|rate|_percent|replication|clicks/i, 0],
    [/bytesin/i, 10e6],
    [/messagesin/i, 10e3],
    [/totalproducerequests/i, 100],
    [/brokerrequesthandler/i, 0.5e9],
    [/requesthandleravg/i, aggregateIdle],
  ];
  const moved = (line, seconds) => {
    const perSecond = growth.find(([pattern]) => pattern.test(line))?.[1];
    return perSecond ? line.replace(/\S+$/, (value) => Number(value) + perSecond * seconds) : line;
  };
  return { page: () => lines.map((line) => moved(line, performance.now() / 1000)).join('\n') };
}

/** 2,100 topics, of which `small-N` takes N kB/s in, and no messages. */
const smallTopics = () =>
  Array.from(
    { length: 2100 },
    (_, index) =>
      `kafka_server_brokertopicmetrics_bytesin_total{topic="small-${index}"} ${index * performance.now()}\n`,
  ).join('');

const ONE_MINUTE_RATES = [
  'bytesinpersec 58800000.5',
  'bytesinpersec{topic="orders"} 44100000.5',
  'messagesinpersec 58800.5',
]
  .map((line) => `kafka_server_brokertopicmetrics_${line}\n`)
  .join('');

const inTwoPartitions = (_, series, count) =>
  [0, 1].map((at) => `${series},partition="${at}"} ${count / 2}`).join('\n');

const servers = [];
const urlOf = async (source) => servers[servers.push(await servePage(source)) - 1].url;
const limit = { file: join(tempFolder(), 'limit.json') };
let prometheus;
let pinned;
let dying;
let fading;

beforeAll(async () => {
  writeFileSync(limit.file, JSON.stringify(LIMIT));
  const brokers = (count, behavior = {}) =>
    Promise.all(Array.from({ length: count }, () => urlOf(new ScriptedBroker(behavior))));
  // Kafka's counts are whole. A few samples with fractions could pass for a rate.
  const whole = (page) => page.replace(/^(.*brokertopicmetrics\S+ \d+)\.\d+$/gm, '$1');
  const edited = (edit, broker = new ScriptedBroker()) => urlOf({ page: () => edit(whole(broker.page())) });
  const three = await brokers(3);
  const controller = await urlOf({
    page: () => readFileSync(join(FIXTURES, 'controller-4.4.jmx-example.prom'), 'utf8'),
  });
  dying = await servePage(new ScriptedBroker());
  fading = { isGone: false };
  const [one, other] = await brokers(2);
  const behindCollector = [10e6, 70e6].map((bytesPerSecond) => new ScriptedBroker({ bytesPerSecond }));
  const labeledPage = (broker, index) =>
    broker.page().replace(/^(\w+)(?:\{(.*)\})? /gm, (_, name, own = '') => `${name}{host="h${index}",${own}} `);
  const scrape_configs = [
    scrapeJob('kafka', [...three, controller], { name: 'of-the-site', site: ODD_LABEL }),
    scrapeJob('kafka-again', three.slice(0, 1)),
    scrapeJob('many', await brokers(12)),
    scrapeJob('other', await brokers(1, { bytesPerSecond: 59e6 })),
    {
      job_name: 'shared',
      static_configs: [one, other].flatMap(
        (url, index) => scrapeJob('', [url], { kafka_cluster: `c${index}` }).static_configs,
      ),
    },
    scrapeJob('dying', [...(await brokers(1)), dying.url]),
    scrapeJob('fading', [await edited((page) => (fading.isGone ? '' : page))]),
    scrapeJob('topics-only', [await edited((page) => page.replace(/^\w+_(bytesin|messagesin)_total \S+$/gm, ''))]),
    scrapeJob('collector', [await urlOf({ page: () => behindCollector.map(labeledPage).join('') })]),
    scrapeJob('renamed', [await edited((page) => page.replaceAll('kafka_server_', 'acme_'))]),
    scrapeJob('totals-only', [
      await edited((page) => page.replace(/^.*topic=.*$/gm, '')),
      await edited((page) => page.replace(/^.*topic=.*$/gm, ''), new ScriptedBroker({ bytesPerSecond: 0 })),
      await edited((page) => page.replace(/^.*bytesout.*topic=.*$/gm, '')),
    ]),
    scrapeJob('rates', [await edited((page) => ONE_MINUTE_RATES + page.replace(/^.*brokertopic.*$/gm, ''))]),
    scrapeJob('partitions', [await edited((page) => page.replace(/^(.*"orders")\} (.*)$/gm, inTwoPartitions))]),
    scrapeJob('crowded', [await edited((page) => page + smallTopics())]),
    ...(await Promise.all(BROKER_FIXTURES.map(async (file) => scrapeJob(file, [await urlOf(animated(file))])))),
  ];
  prometheus = await startPrometheus({ scrape_configs });
  const targets = scrape_configs.flatMap((job) => job.static_configs).length;
  pinned = await pinAfterSteadyScrapes(prometheus, targets);
  fading.isGone = true;
});

afterAll(async () => {
  await prometheus?.stop();
  [...servers, dying, pinned].forEach((server) => server?.close());
});

function configFor(selector, source = {}, metrics = {}) {
  const cluster = {
    metrics: { prometheus: { url: pinned.url, selector, ...source }, ...metrics },
    limit,
    watch: { interval: '1s', window: '6s' },
  };
  return writeConfig({ clusters: { production: cluster } });
}

async function check(...args) {
  const config = loadConfig(configFor(...args));
  const store = openStore(config.dataDir);
  const checking = firstOf(watchBriefly(config, clusterConfig(config, 'production'), () => store, 5));
  return statusOf('production', await checking.finally(store.close), nowMs());
}

/** Stands before the real Prometheus, as a gateway does. */
async function gateway({ admit = () => true, rewrite = (body) => body, behind = pinned, isGoogle = false } = {}) {
  const queries = [];
  const server = await serveHttp(async (request, response) => {
    const body = new URLSearchParams(await text(request));
    if (!admit(request)) {
      return response.writeHead(401).end(JSON.stringify({ error: request.headers.authorization }));
    }
    if (isGoogle && refuseAsGoogle(body, response)) {
      return;
    }
    queries.push(body.get('query'));
    return response.end(rewrite(await (await fetch(`${behind.url}/api/v1/query`, { method: 'POST', body })).text()));
  });
  servers.push(server);
  return { url: `http://${server.host}`, queries };
}

const CALM_BROKER = { presence: 'up', bytesPerSecond: about(10e6), messagesPerSecond: about(10e3) };

// It comes first, because its target's last samples leave the range that is read after a few minutes.
it('does not take the last stored samples for fresh ones, unless the source is known to lag', async () => {
  const live = { url: prometheus.url };
  await eventually(async () =>
    expect(await check('{job="fading"}', live)).toMatchObject({
      utilization: null,
      problems: [{ code: 'metrics-old' }],
    }),
  );
  expect((await check('{job="fading"}', { ...live, delay: '5m' })).state).toBe('ok');
});

it.each(BROKER_FIXTURES)('reads the names of %s', async (file) => {
  expect(await check(`{job="${file}"}`)).toMatchObject({
    state: 'ok',
    brokers: [{ ...CALM_BROKER, handlerIdleRatio: about(0.5), underReplicatedPartitions: 0 }],
    topTopics: [{ topic: 'orders', bytesPerSecond: about(10e6) }],
  });
});

describe("behind Google's rules", () => {
  const bytesIn = 'acme_brokertopicmetrics_bytesin_total';
  it.each([
    ...BROKER_FIXTURES.map((file) => [file, {}]),
    ['kafka.*', {}],
    ['topics-only', { names: { bytesIn: bytesIn.replace('acme', 'kafka_server') } }],
    ['renamed', { names: { bytesIn, messagesIn: bytesIn.replace('bytes', 'messages') } }],
  ])('gives the same answer for %s', async (job, metrics) => {
    const { url } = await gateway({ isGoogle: true });
    const figuresOf = ({ state, problems, brokers, topTopics }) => ({
      state,
      codes: problems.map(({ code }) => code),
      brokers: brokers.map(({ name, bytesPerSecond, produceP99Ms }) => [
        name,
        Math.round(bytesPerSecond / 1e3),
        produceP99Ms,
      ]),
      topTopics: topTopics.map(({ share, ...rates }) => ({ ...rates, share: share.toFixed(2) })),
    });
    const [exact, byPattern] = await Promise.all(
      [{ url }, {}].map((source) => check(`{job=~"${job}"}`, source, metrics)),
    );
    expect(figuresOf(exact)).toEqual(figuresOf(byPattern));
  });

  it('lets init find a cluster', async () => {
    const { url } = await gateway({ isGoogle: true });
    const { json } = await runCli(['init', '--json', '--prometheus', url], { cwd: tempFolder() });
    expect(json.clusters.map(({ cluster }) => cluster)).toEqual(expect.arrayContaining(['other', 'many']));
  });
});

it('leaves out the controller, and counts a broker that two jobs scrape once', async () => {
  expect(await check('{job=~"kafka.*"}')).toMatchObject({
    state: 'ok',
    problems: [],
    brokers: [CALM_BROKER, CALM_BROKER, CALM_BROKER],
    topTopics: [{ topic: 'orders', bytesPerSecond: about(18e6) }, { topic: 'clicks' }],
  });
});

describe("each broker's rates by topic", () => {
  const ORDERS = {
    bytesPerSecond: about(6e6),
    messagesPerSecond: about(6e3),
    consumerBytesOutPerSecond: about(6e6),
    batchesPerSecond: null,
  };

  async function ratesOf(selector, metrics = {}, queryCount = 1) {
    const { url, queries } = await gateway();
    const cluster = clusterConfig(loadConfig(configFor(selector, { url }, metrics)), 'production');
    const source = openSource(cluster, { retention: { fineMs: 60_000, coarseMs: 60_000 }, allTopics: false });
    await source.poll();
    const before = queries.length;
    const rates = await source.topicRatesByBroker(4).finally(() => source.close());
    expect(queries).toHaveLength(before + queryCount);
    expect(source.nodes(0).map(({ name }) => name)).toEqual(expect.arrayContaining([...rates.keys()]));
    return [...rates.values()].map((topics) => Object.fromEntries(topics));
  }

  it.each(BROKER_FIXTURES)('are read under the names of %s', async (file) => {
    const [{ orders }] = await ratesOf(`{job="${file}"}`);
    expect(orders).toMatchObject({ bytesPerSecond: about(10e6), messagesPerSecond: about(10e3) });
  });

  it('count a broker that two jobs scrape once, and no controller', async () => {
    expect(await ratesOf('{job=~"kafka.*"}')).toEqual(Array(3).fill({ orders: ORDERS, clicks: expect.anything() }));
  });

  it('are read under custom names, also beside known ones', async () => {
    const bytesIn = 'acme_brokertopicmetrics_bytesin_total';
    const names = { bytesIn, messagesIn: 'acme_brokertopicmetrics_messagesin_total' };
    expect(await ratesOf('{job="renamed"}', { names })).toMatchObject([
      { orders: { ...ORDERS, consumerBytesOutPerSecond: null } },
    ]);
    const repeated = { bytesIn: bytesIn.replace('acme', 'kafka_server') };
    expect(await ratesOf('{job="topics-only"}', { names: repeated })).toMatchObject([{ orders: ORDERS }]);
  });

  it('are unknown, not zero, where only the totals show traffic', async () => {
    const brokers = await ratesOf('{job="totals-only"}');
    expect(brokers).toHaveLength(2);
    expect(brokers).toContainEqual({});
    expect(brokers.find(({ orders }) => orders).orders).toEqual({ ...ORDERS, consumerBytesOutPerSecond: null });
  });

  it('are those of the 2,000 busiest', async () => {
    // The second query asks by name for those that lead in any one rate.
    const [topics] = await ratesOf('{job="crowded"}', {}, 2);
    expect(Object.keys(topics)).toHaveLength(2000);
    expect([topics.orders, topics['small-50'], topics['small-2000']]).toEqual([
      ORDERS,
      undefined,
      { bytesPerSecond: about(2e6), messagesPerSecond: 0, consumerBytesOutPerSecond: 0, batchesPerSecond: null },
    ]);
  });
});

it('keeps a label value text', async () => {
  expect((await check(`{site=${JSON.stringify(ODD_LABEL)}}`)).brokers).toHaveLength(3);
});

it('adds up the topics where a site drops their total, and takes custom names', async () => {
  expect((await check('{job="topics-only"}')).brokers).toMatchObject([CALM_BROKER]);
  const names = {
    bytesIn: 'acme_brokertopicmetrics_bytesin_total',
    messagesIn: 'acme_brokertopicmetrics_messagesin_total',
    handlerIdleNanoseconds: 'acme_kafkarequesthandlerpool_requesthandleravgidlepercent_count_total',
  };
  expect(await check('{job="renamed"}', {}, { names })).toMatchObject({
    brokers: [{ ...CALM_BROKER, handlerIdleRatio: about(0.9) }],
    topTopics: [{ topic: 'orders' }, { topic: 'clicks' }],
  });
});

it('reads rates that are named as counts, and their topics', async () => {
  expect(await check('{job="rates"}')).toMatchObject({
    state: 'near-limit',
    brokers: [{ bytesPerSecond: 58800000.5 }],
    topTopics: [{ topic: 'orders', bytesPerSecond: 44100000.5 }],
  });
});

it("adds up a topic's partitions", async () => {
  expect((await check('{job="partitions"}')).topTopics[0]).toMatchObject({
    topic: 'orders',
    bytesPerSecond: about(6e6),
  });
});

it('counts a series once when a custom name repeats a known one', async () => {
  const names = { bytesIn: 'kafka_server_brokertopicmetrics_bytesin_total' };
  expect((await check('{job="topics-only"}', {}, { names })).brokers).toMatchObject([CALM_BROKER]);
});

it('tells the brokers behind one collector apart by their own label', async () => {
  const { state, brokers } = await check('{job="collector"}', { brokerLabel: 'host' });
  expect([state, brokers.map(({ name }) => name)]).toEqual(['near-limit', ['h0', 'h1']]);
});

it.each([
  ['series-ambiguous', '{job="collector"}', {}],
  ['selector-matches-nothing', '{job="kafak"}', {}],
  ['multiple-clusters', '{job=~"kafka|other"}', {}],
  ['multiple-clusters', '{job="shared"}', {}],
  ['broker-label-missing', '{job="kafka"}', { brokerLabel: 'pod' }],
  ['prometheus-query-failed', '{job=~"("}', {}],
])('names the problem %s for %s', async (code, selector, source) => {
  const { json, exitCode } = await runCli(['check', 'production', '--json', '--config', configFor(selector, source)]);
  expect([json.state, json.utilization, json.problems[0].code, exitCode]).toEqual(['unknown', null, code, 1]);
});

it('asks as many queries for twelve brokers as for one', async () => {
  const counts = [];
  for (const job of ['other', 'many']) {
    const { url, queries } = await gateway();
    await check(`{job="${job}"}`, { url });
    counts.push(queries.length);
  }
  expect(counts[0]).toBeGreaterThan(0);
  expect(counts[1]).toBe(counts[0]);
});

it('sends the token and the tenant under a path prefix, and shows neither', async () => {
  const admit = ({ url, headers }) =>
    url === '/prom/api/v1/query' &&
    headers.authorization === 'Bearer right-secret' &&
    headers['x-scope-orgid'] === '42';
  const source = { url: `${(await gateway({ admit })).url}/prom/`, bearerToken: '${TOKEN}', tenant: 42 };
  const args = ['check', 'production', '--json', '--config', configFor('{job="kafka"}', source)];
  expect((await runCli(args, { env: { TOKEN: 'right-secret' } })).json.state).toBe('ok');
  const refused = await runCli(args, { env: { TOKEN: 'wrong-secret' } });
  expect(refused.json.summary).toContain('401');
  expect(refused.stdout + refused.stderr).not.toContain('secret');
});

it("records a trial's window, though the server's clock is ten minutes off", async () => {
  const rewrite = (body) => body.replace(/\[(\d{10}(?:\.\d+)?),"/g, (_, seconds) => `[${Number(seconds) + 600},"`);
  const config = loadConfig(configFor('{job="kafka"}', { url: (await gateway({ rewrite })).url }));
  const recorder = await startRecorder(clusterConfig(config, 'production'));
  const toMs = nowMs();
  const window = await recorder.window(toMs - 6000, toMs).finally(() => recorder.stop());
  expect(recorder.sampleIntervalSeconds).toEqual(about(1));
  expect(window).toMatchObject({ problems: [], isrShrunkShare: 0, brokers: [{}, {}, {}] });
  expect(window.brokers[0].sampleCount).toBeGreaterThanOrEqual(3);
  expect(window.brokers[0].topics.get('orders').bytesPerSecond).toEqual(about(6e6));
});

it('refuses to record from a selector that matches nothing', async () => {
  const cluster = clusterConfig(loadConfig(configFor('{job="kafak"}')), 'production');
  await expect(startRecorder(cluster)).rejects.toMatchObject({ code: 'selector-matches-nothing' });
});

it('misses a broker that Prometheus has stopped seeing, after a restart of the runner too', async () => {
  let isHidden = false;
  const rewrite = (body) => {
    const answer = JSON.parse(body);
    answer.data.result = answer.data.result.filter(({ metric }) => !isHidden || metric.instance !== dying.host);
    return JSON.stringify(answer);
  };
  const config = configFor('{job="dying"}', { url: (await gateway({ rewrite, behind: prometheus })).url });
  const watchUntil = async (steps) => {
    const runner = await startServe(config);
    const expectProblems = (problems) =>
      eventually(async () => expect((await runner.status('production')).problems).toMatchObject(problems));
    await steps(expectProblems).finally(runner.stop);
  };
  await watchUntil(async (expectProblems) => {
    await expectProblems([]);
    dying.close();
    await expectProblems([{ code: 'target-down', state: 'unknown' }]);
  });
  isHidden = true;
  await watchUntil((expectProblems) =>
    expectProblems([{ code: 'broker-metrics-missing', message: expect.stringContaining(dying.host) }]),
  );
});
