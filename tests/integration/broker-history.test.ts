import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { PRESENCE, startOfStep, stepAt } from '../../src/core/capacity/history/cluster-history';
import { modelAt } from '../../src/core/cluster/history/model-at';
import { NAMINGS } from '../../src/core/metrics/namings';
import { configSchema } from '../../src/runner/config/schema';
import { openHistory } from '../../src/runner/watching/history/open-history';
import { backfilledPrometheus, daily, type Moment, type ScriptedCluster, writeBlocks } from '../support/backfill';
import { tempFolder } from '../support/cli';
import { eventually } from '../support/eventually';
import { type Prometheus, scrapeJob, startPrometheus } from '../support/prometheus';
import { serveHttp } from '../support/scripted-broker';

jest.setTimeout(240_000);

const TODAY_MS = Math.floor(Date.now() / DAY_MS) * DAY_MS;
/** Everything happens on the day before yesterday. */
const hour = (hours: number) => TODAY_MS - 2 * DAY_MS + hours * HOUR_MS;
const during = (atMs: number, from: number, to: number) => atMs >= hour(from) && atMs < hour(to);
const SPAN = { fromMs: hour(0), toMs: hour(30) };

const bytesAt = (atMs: number) => daily(atMs, 5e6, 20e6);
const busyAt = (atMs: number) => bytesAt(atMs) / 40e6;
const usual = (atMs: number): Moment => ({ bytesIn: bytesAt(atMs), busy: busyAt(atMs) });
const changed = (change: (broker: number, atMs: number) => Partial<Moment> | null | false, more = {}) => ({
  brokers: 3,
  ...more,
  at(broker: number, atMs: number) {
    const changes = change(broker, atMs);
    return changes === null ? null : { ...usual(atMs), ...changes };
  },
});
const zeros = (values: object) => Object.fromEntries(Object.keys(values).map((signal) => [signal, 0]));
/** The sample that a step of five minutes finds. */
const isSampleBefore = (atMs: number, hours: number) => atMs > hour(hours) - MINUTE_MS && atMs <= hour(hours);

let frozenPage;

const CLUSTERS: Record<string, ScriptedCluster | ScriptedCluster[]> = {
  ...Object.fromEntries(NAMINGS.map(({ id }) => [id, changed(() => false, { naming: id, brokers: 2 })])),
  'seldom-scraped': changed(() => false, { intervalSeconds: 120 }),
  'thinned-out': changed(() => false, { brokers: 40, intervalSeconds: 1800 }),
  'new-naming': [
    changed((_, atMs) => ({ isUnscraped: atMs >= hour(10) }), { naming: 'bitnami' }),
    changed((_, atMs) => ({ isUnscraped: atMs < hour(10) }), { naming: 'strimzi-reporter' }),
  ],
  'rates-as-counts': changed((_, atMs) => ({
    spoil: (values) => ({
      ...values,
      bytesIn: bytesAt(atMs),
      messagesIn: bytesAt(atMs) / 1000,
      ...{ bytesOut: undefined, replicationBytesOut: undefined, replicationBytesIn: undefined, batchesIn: undefined },
    }),
  })),
  combined: changed((_, atMs) => ({ handlerIdleNanoseconds: (2 - busyAt(atMs)) * 1e9 })),
  'with-controller': changed(
    (broker) =>
      broker === 3 && {
        bytesIn: 0,
        underReplicatedPartitions: undefined,
        underMinIsrPartitions: undefined,
        kraftControllerOffset: 5,
      },
    { brokers: 4 },
  ),
  'two-replicas': [
    changed((_, atMs) => ({ isUnscraped: during(atMs, 4, 6) }), { labels: { replica: 'a' } }),
    changed((_, atMs) => ({ isUnscraped: during(atMs, 9, 12) }), { labels: { replica: 'b' } }),
  ],
  'bad-samples': changed((broker, atMs) => ({
    spoil: (values) => {
      const spoiled = [
        isSampleBefore(atMs, 3) && zeros(values),
        isSampleBefore(atMs, 7) && { bytesIn: values.bytesIn! * 1000 },
        isSampleBefore(atMs, 11) && { bytesIn: values.bytesIn! + 200 * bytesAt(atMs) },
        isSampleBefore(atMs, 15) && { handlerIdleNanoseconds: 7, underReplicatedPartitions: 90 },
        isSampleBefore(atMs, 24) && { messagesIn: Math.floor(values.messagesIn! / 100) },
      ];
      return { ...values, ...(broker === 1 && spoiled.find(Boolean)) };
    },
  })),
  'new-addresses': changed((broker, atMs) => {
    const restartMs = hour(5 + broker);
    const instance = `10.0.${atMs < restartMs ? 0 : 1}.${broker}:9404`;
    return atMs >= restartMs && atMs < restartMs + 2 * MINUTE_MS
      ? null
      : { labels: { instance }, version: atMs < restartMs ? '3.9.0' : '4.0.0' };
  }),
  outage: changed(
    (broker, atMs) =>
      during(atMs, 8, 11) && (broker === 0 ? null : { bytesIn: 1.5 * bytesAt(atMs), underReplicatedPartitions: 100 }),
  ),
  unscraped: changed((broker, atMs) => ({ isUnscraped: broker === 0 && during(atMs, 8, 11) })),
  frozen: changed((broker, atMs) => ({
    spoil: (values) => (broker === 0 && during(atMs, 8, 11) ? (frozenPage ??= values) : values),
  })),
  resized: changed((broker, atMs) => (during(atMs, 8, 20) ? { bytesIn: 0.75 * bytesAt(atMs) } : broker === 3 && null), {
    brokers: 4,
  }),
  mixed: [
    changed(() => false, { labels: { namespace: 'a' } }),
    changed(
      (broker) => ({ labels: { instance: `other-${broker}` }, bytesIn: 1e6, processStartSeconds: 1e9 + broker * 50 }),
      { labels: { namespace: 'b' } },
    ),
  ],
};

let prometheus: Prometheus;
beforeAll(async () => {
  const clusters = Object.entries(CLUSTERS).flatMap(([job, some]) =>
    [some].flat().map((one) => ({ ...one, labels: { ...one.labels, job } })),
  );
  prometheus = await startPrometheus({}, await writeBlocks(clusters, { days: 1.4, toMs: hour(32) }));
});
afterAll(() => prometheus?.stop());

function open(job: string, url = prometheus.url, folder = tempFolder()) {
  const config = configSchema(folder).parse({
    clusters: { main: { metrics: { prometheus: { url, selector: `{job="${job}"}` } } } },
  });
  const cluster = config.clusters.get('main')!;
  return { history: openHistory(config, cluster, null), cluster, cache: join(config.dataDir, 'history-cache') };
}
const read = (job: string, span = SPAN) => open(job).history.read(span);
const codesOf = ({ problems }) => problems.map(({ code }) => code);

/** The largest error of any step that is known, and how many are not. */
function errorsOf(history, measure, truthAt) {
  const errors = history.brokers.flatMap(({ columns }) =>
    [...columns[measure]].map((value, step) => Math.abs(value / truthAt(startOfStep(history, step + 0.5)) - 1)),
  );
  return { worst: Math.max(...errors.filter((error) => error >= 0)), unknown: errors.filter(Number.isNaN).length };
}

function expectUsual(history, brokers: number, mostUnknown = 0, tolerance = 0.03) {
  expect(history).toMatchObject({ source: 'brokers', stepMs: 5 * MINUTE_MS, steps: 360, unread: [], problems: [] });
  expect(history.brokers).toHaveLength(brokers);
  const truths = { bytesIn: bytesAt, messagesIn: (atMs) => bytesAt(atMs) / 1000, handlerBusyRatio: busyAt };
  for (const measure of Object.keys(truths).filter(
    (each) => each !== 'handlerBusyRatio' || history.brokers[0].columns[each],
  )) {
    const { worst, unknown } = errorsOf(history, measure, truths[measure]);
    expect({ measure, isRight: worst < tolerance, worst }).toMatchObject({ measure, isRight: true });
    expect(unknown).toBeLessThanOrEqual(mostUnknown);
  }
}

const presenceAt = (history, hours: number) =>
  history.brokers.map(({ presence }) => presence[stepAt(history, hour(hours))]);

it.each(NAMINGS.map(({ id, names }) => [id, names]))('reads the naming %s', async (id, names) => {
  const history = await read(id);
  expectUsual(history, 2);
  const { columns } = history.brokers[0];
  expect(columns.underReplicatedPartitions[100]).toBe(0);
  expect('handlerBusyRatio' in columns).toBe(Boolean(names.handlerIdleNanoseconds));
  expect(columns.fetchRequests?.[100]).toBe(names.fetchRequests && 500);
});

it.each(['seldom-scraped', 'rates-as-counts', 'combined', 'with-controller', 'two-replicas'])(
  'sees through %s',
  async (job) => {
    const history = await read(job);
    expectUsual(history, 3);
    expect(history.brokers[0].columns.handlerBusyRatio).toBeDefined();
  },
);

it('finds samples that are half an hour apart, whichever steps they fall between', async () => {
  const history = await read('thinned-out');
  expect([history.stepMs, history.brokers.length, history.problems]).toEqual([10 * MINUTE_MS, 40, []]);
  const { worst, unknown } = errorsOf(history, 'bytesIn', bytesAt);
  // In the morning, the traffic itself changes by this much from one sample to the next.
  expect(worst).toBeLessThan(0.13);
  expect(unknown).toBe(0);
});

it('follows a change of naming', async () => expectUsual(await read('new-naming'), 3, 6));

it('takes no single bad sample for traffic, congestion or a restart', async () => {
  const history = await read('bad-samples');
  expectUsual(history, 3, 0, 0.05);
  expect(new Set(history.brokers[1].presence)).toEqual(new Set([PRESENCE.up]));
  expect(Math.max(...history.brokers[1].columns.underReplicatedPartitions)).toBe(0);
});

it('follows brokers to new addresses, with their restarts and versions', async () => {
  const history = await read('new-addresses');
  expectUsual(history, 3, 6);
  history.brokers.forEach(({ name, presence, versions }, broker) => {
    expect(name).toBe(`10.0.1.${broker}:9404`);
    expect(presence.indexOf(PRESENCE.started)).toBe(stepAt(history, hour(5 + broker)));
    expect(versions.map(({ version }) => version)).toEqual(['3.9.0', '4.0.0']);
  });
});

it.each([
  ['outage', PRESENCE.down, 2],
  ['unscraped', PRESENCE.unseen, 3],
  ['frozen', PRESENCE.unseen, 3],
])('tells why a broker has no figures: %s', async (job, presence, running) => {
  const { history: source, cluster } = open(job);
  const history = await source.read(SPAN);
  expect(presenceAt(history, 9.5)).toEqual([presence, PRESENCE.up, PRESENCE.up]);
  expect(history.brokers[0].columns.bytesIn[stepAt(history, hour(9.5))]).toBeNaN();
  expect(history.brokers[0].presence.includes(PRESENCE.started)).toBe(job === 'outage');
  expect(modelAt(history, hour(9.5), null, cluster).brokers).toHaveLength(running);
  expect(modelAt(history, hour(14), null, cluster).brokers[0].load.most.bytesIn / 20e6).toBeCloseTo(1, 2);
  expect(modelAt(history, hour(-5), null, cluster)).toBeNull();
});

it('counts a broker only while it is part of the cluster', async () => {
  const history = await read('resized');
  expect([4, 12, 22].map((hours) => presenceAt(history, hours)[3])).toEqual([
    PRESENCE.absent,
    PRESENCE.up,
    PRESENCE.absent,
  ]);
});

it('refuses a mean over two clusters', async () => {
  const history = await read('mixed');
  expect([codesOf(history), history.brokers]).toEqual([['multiple-clusters'], []]);
});

describe('less than was asked for', () => {
  it('names a short retention, and a gap', async () => {
    expect(codesOf(await read('aiven', { fromMs: hour(-100), toMs: hour(30) }))).toEqual(['history-short']);
    expect(codesOf(await read('aiven', { fromMs: hour(0), toMs: hour(44) }))).toEqual(['history-gaps']);
  });

  it('tells an empty server from a selector that matches nothing, and from one that matches no Kafka', async () => {
    const page = await serveHttp((_, response) => response.setHeader('content-type', 'text/plain').end('other 1\n'));
    const [empty, busy] = await Promise.all([
      startPrometheus({}),
      startPrometheus({ scrape_configs: [scrapeJob('web', [page.url])] }),
    ]);
    try {
      await eventually(async () => expect(await busy.query('other')).toHaveLength(1));
      const codes = async (job, { url }) => codesOf(await open(job, url).history.read(SPAN));
      expect(await codes('kafka', empty)).toEqual(['history-empty']);
      expect(await codes('kafka', busy)).toEqual(['selector-matches-nothing']);
      expect(await codes('web', busy)).toEqual(['no-kafka-metrics']);
    } finally {
      page.close();
      await Promise.all([empty.stop(), busy.stop()]);
    }
  });

  it.each([
    ['--query.max-samples=2000', []],
    ['--query.max-samples=5', ['history-over-limit']],
    ['--query.timeout=0ms', ['history-timeout']],
  ])('under %s', async (flag, codes) => {
    const limited = await backfilledPrometheus([changed(() => false)], { days: 1.4, toMs: hour(32) }, [flag]);
    const history = await open('kafka', limited.url).history.read(SPAN);
    await limited.stop();
    expect(codesOf(history)).toEqual(codes);
    return codes.length === 0
      ? expectUsual(history, 3)
      : expect(history).toMatchObject({ brokers: [], unread: [SPAN] });
  });
});

describe('behind a gateway', () => {
  const gate = { queries: [] as string[], refusesPatterns: false, isPartial: false };
  let gateway;
  beforeAll(async () => {
    gateway = await serveHttp(async (request, response) => {
      const body = new URLSearchParams(await text(request));
      gate.queries.push(body.get('query'));
      if (gate.refusesPatterns && body.get('query').includes('__name__=~')) {
        return response.writeHead(400).end('{"error":"=~ is an unsupported matchtype for the __name__ label"}');
      }
      const answer = await (await fetch(prometheus.url + request.url, { method: 'POST', body })).json();
      response.end(JSON.stringify({ ...answer, warnings: gate.isPartial ? ['a store is down'] : [] }));
    });
  });
  beforeEach(() => Object.assign(gate, { queries: [], refusesPatterns: false, isPartial: false }));
  afterAll(() => gateway.close());
  const through = (folder = tempFolder()) => open('no-rules', `http://${gateway.host}`, folder);

  it('asks nothing a second time, but for a file that is damaged', async () => {
    const [folder, span] = [tempFolder(), { fromMs: hour(0), toMs: hour(24) }];
    const first = await through(folder).history.read(span);
    gate.queries = [];
    expect(await through(folder).history.read(span)).toEqual(first);
    expect(gate.queries).toEqual([]);

    const { cache } = through(folder);
    const files = readdirSync(cache, { recursive: true }).filter((file) => file.endsWith('.gz'));
    expect(files).toHaveLength(1);
    writeFileSync(join(cache, files[0]), 'damaged');
    expect(await through(folder).history.read(span)).toEqual(first);
  });

  it('shares no day between clusters that the server tells apart only by their logins', async () => {
    const login = (access) => ({
      metrics: { prometheus: { url: `http://${gateway.host}`, selector: '{job="no-rules"}', ...access } },
    });
    const folder = tempFolder();
    for (const [name, access] of [
      ['main', { bearerToken: 'a'.repeat(32) }],
      ['other', { bearerToken: 'b'.repeat(32) }],
      ['other', { basicAuth: { username: 'second', password: 'secret' } }],
    ] as const) {
      const config = configSchema(folder).parse({ clusters: { [name]: login(access) } });
      gate.queries = [];
      await openHistory(config, config.clusters.get(name)!, null).read({ fromMs: hour(0), toMs: hour(24) });
      expect(gate.queries).not.toEqual([]);
    }
  });

  it('asks by exact names where patterns are refused', async () => {
    gate.refusesPatterns = true;
    expectUsual(await through().history.read(SPAN), 2);
  });

  it('neither uses nor keeps a partial answer', async () => {
    const { history } = through();
    gate.isPartial = true;
    const partial = await history.read(SPAN);
    expect([codesOf(partial), partial.brokers, partial.unread]).toEqual([['prometheus-partial'], [], [SPAN]]);
    gate.isPartial = false;
    expectUsual(await history.read(SPAN), 2);
  });
});
