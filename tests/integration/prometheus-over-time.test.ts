/** Real servers hold half an hour of samples. The runner's clock is stepped through it, and a proxy asks as of that time. */
import { statusOf } from '../../src/core/cluster/status';
import { findMetricsGap } from '../../src/core/testing/trial/doubts';
import { clusterConfig, loadConfig } from '../../src/runner/config/load';
import { openEmptyStore } from '../../src/runner/store/store';
import { startRecorder } from '../../src/runner/testing/runs/recorder';
import { ClusterWatcher } from '../../src/runner/watching/cluster-watcher';
import { nowMs } from '../../src/system/clock';
import { writeConfig } from '../support/cli';
import { refuseAsGoogle, startGateway } from '../support/faults/gateway';
import { limitFile } from '../support/faults/watching';
import { ScriptedBroker } from '../support/scripted-broker';
import { prometheusWith, scrapeOf, victoriaMetricsWith } from '../support/written-scrapes';

const START_MS = Math.floor(Date.now() / 3_600_000 - 2) * 3_600_000;
const CHANGE = 540;
const near = (value, ratio = 0.03) => ({ asymmetricMatch: (actual) => Math.abs(actual / value - 1) < ratio });
const every = (step, from = 0, to = 1800) => Array.from({ length: (to - from) / step }, (_, n) => from + n * step);
const replica = (offset, more = {}, seconds = every(60)) => seconds.map((at) => ({ at: at + offset, ...more }));
const jittered = (scrapes, seed) => scrapes.map(({ at }, index) => ({ at: at + 2 * Math.sin(seed * (index + 1)) }));

/** By job, when each broker is scraped, in seconds. */
const STEADY = {
  pair: [replica(0), replica(4)],
  'pair-20s-apart': [replica(0), replica(20)],
  'pair-30s-apart': [replica(0), replica(30)],
  'pair-with-labels': [replica(0, { label: 'a' }), replica(4, { label: 'b' })],
  'pair-with-jitter': [jittered(replica(2), 7), jittered(replica(7), 11)],
  'pair-whose-clocks-differ': [replica(0), replica(4, { readEarlier: 6 })],
  'pair-of-which-one-stops': [replica(0, {}, every(60, 0, CHANGE)), replica(4)],
  'labeled-pair-of-which-one-stops': [replica(0, { label: 'a' }), replica(4, { label: 'b' }, every(60, 0, CHANGE))],
  'pair-of-which-one-starts': [replica(0, {}, every(60, CHANGE)), replica(4)],
  'pair-of-which-one-is-refused': [replica(0), replica(30, { isDown: true })],
  'pair-that-speeds-up': [0, 4].map((at) => replica(at, {}, [...every(60, 0, CHANGE), ...every(15, CHANGE)])),
  'pair-every-two-minutes': [0, 4].map((at) => replica(at, {}, every(120))),
  three: [replica(0), replica(4), replica(9)],
};
const OTHERS = {
  'slows-down': [replica(0, {}, [...every(15, 0, CHANGE), ...every(60, CHANGE)])],
  'pair-that-stops': [0, 4].map((at) => replica(at, {}, every(60, 0, CHANGE))),
  'pair-behind': [replica(0), replica(4)],
  'one-died': [replica(0, {}, every(15))],
  plain: [replica(0, {}, every(15))],
  'with-a-hole': [replica(0, {}, [...every(15, 0, 600), ...every(15, 900)])],
  'labeled-pair-with-a-hole': [
    replica(0, { label: 'a' }),
    replica(4, { label: 'b' }, [...every(60, 0, 600), ...every(60, 900)]),
  ],
  'new-signal': [replica(0, {}, every(15))],
};
const EDITS = {
  'pair-behind': (page, at) => page.replace(/(underreplicatedpartitions) 0/, `$1 ${at >= 480 ? 3 : 0}`),
  'new-signal': (page, at) => (at < CHANGE ? page.replace(/^.*totaltimems.*$/m, '') : page),
};

function samplesOf([job, replicas]) {
  return [0, 1].flatMap((index) =>
    replicas.flatMap((scrapes) => {
      let seconds = -10;
      const broker = new ScriptedBroker({}, () => seconds * 1000);
      const lived = job === 'one-died' && index === 1 ? scrapes.slice(0, 20) : scrapes;
      return lived.flatMap(({ at, label, readEarlier = 0, isDown }) => {
        const labels = `job="${job}",instance="kafka-${index}"${label ? `,replica="${label}"` : ''}`;
        const atMs = START_MS + (at + 7 * index) * 1000;
        seconds = at + 7 * index - readEarlier;
        const page = EDITS[job]?.(broker.page(), at) ?? broker.page();
        return isDown ? [[`up{${labels}}`, 0, atMs]] : scrapeOf(page, labels, atMs);
      });
    }),
  );
}

const realDate = Date.now;
const servers = {};
const closing = [];
let aheadMs = 0;
let zeroMs = 0;

/** The time on the servers' clock, in seconds of the story. */
const storySeconds = () => (nowMs() - zeroMs) / 1000;
const goTo = (seconds) => (aheadMs += Math.max(0, seconds - storySeconds()) * 1000);

beforeAll(async () => {
  const samples = Object.entries({ ...STEADY, ...OTHERS }).flatMap(samplesOf);
  servers.Prometheus = await prometheusWith(samples);
  servers.VictoriaMetrics = await victoriaMetricsWith(samples);
  const realNow = performance.now.bind(performance);
  performance.now = () => realNow() + aheadMs;
  Date.now = () => Math.round(nowMs());
});
afterAll(async () => {
  delete performance.now;
  Date.now = realDate;
  await Promise.all(Object.values(servers).map((server) => server.stop()));
});
beforeEach(() => void (zeroMs = nowMs()));
afterEach(() => Promise.all(closing.splice(0).map((close) => close())));

async function connect(server, always = {}) {
  const gateway = await startGateway(() => servers[server].url);
  closing.push(gateway.close);
  const cutMs = server === 'Prometheus' ? 1 : 1000;
  const clockMs = () => START_MS + Math.floor((storySeconds() * 1000) / cutMs) * cutMs;
  const setFaults = (faults) => gateway.setFaults({ clockMs, ...always, ...faults });
  setFaults({});
  const open = (job, keys) => {
    const metrics = { prometheus: { url: gateway.url, selector: `{job="${job}"}` } };
    const config = loadConfig(writeConfig({ clusters: { a: { metrics, limit: limitFile(), ...keys } } }));
    return [config, clusterConfig(config, 'a')];
  };
  return {
    setFaults,
    watch(job, keys = {}) {
      const [config, cluster] = open(job, keys);
      const store = openEmptyStore(config.dataDir);
      const watcher = new ClusterWatcher(config, cluster, () => store);
      closing.push(() => (watcher.close(), store.close()));
      const judge = async () => statusOf('a', await watcher.judge(), nowMs());
      const turn = async () => {
        await watcher.collector.pollMetrics();
        await Promise.all([watcher.collector.queryTopics(), watcher.collector.queryHosts()]);
        return judge();
      };
      return { judge, turn, watcher };
    },
    async record(job) {
      // The recorder polls on a timer, which the test fires itself.
      const timers = jest.spyOn(global, 'setInterval').mockReturnValueOnce({ unref() {} });
      const recorder = await startRecorder(open(job)[1]).finally(() => timers.mockRestore());
      closing.push(() => recorder.stop());
      return {
        recorder,
        async until(seconds) {
          while (storySeconds() < seconds) {
            goTo(storySeconds() + 30.37);
            await recorder.source.poll();
          }
        },
        window: (from, to) => recorder.window(zeroMs + from * 1000, zeroMs + to * 1000),
      };
    },
  };
}

/** The status after each poll, and just before the next. */
async function follow({ judge, turn }, from, to) {
  const statuses = [];
  for (let seconds = from; seconds < to; seconds += 15.37) {
    goTo(seconds);
    statuses.push(await turn());
    goTo(seconds + 15);
    statuses.push(await judge());
  }
  return statuses;
}

const BROKER = { presence: 'up', bytesPerSecond: near(10e6), handlerIdleRatio: near(0.9) };
const CALM = { state: 'ok', brokers: [BROKER, BROKER] };
const expectAll = (statuses, expected) => statuses.forEach((status) => expect(status).toMatchObject(expected));

describe.each(['Prometheus', 'VictoriaMetrics'])('%s', (server) => {
  test.each(Object.keys(STEADY))('%s is ok all the time, with the true rates', async (job) => {
    const topTopics = [
      { topic: 'orders', bytesPerSecond: near(12e6, job.includes('clocks') ? 0.06 : 0.03) },
      { topic: 'clicks' },
    ];
    const statuses = await follow((await connect(server)).watch(job), 482, 780);
    expectAll(statuses, { ...CALM, topTopics });
  });

  test('a slower interval is unknown until its first sample, and no more', async () => {
    const watching = (await connect(server)).watch('slows-down');
    await follow(watching, 500, CHANGE + 60);
    expectAll(await follow(watching, CHANGE + 68, 900), CALM);
  });

  test('a pair that stops is unknown within three minutes', async () => {
    const statuses = await follow((await connect(server)).watch('pair-that-stops'), 482, 480 + 170);
    expect(statuses.at(-1)).toMatchObject({ state: 'unknown', problems: [{ code: 'metrics-old' }] });
  });

  test('a broker that died before the runner started is missed', async () => {
    goTo(1500);
    expect(await (await connect(server)).watch('one-died').turn()).toMatchObject({
      state: 'unknown',
      brokers: [BROKER, { name: 'kafka-1', presence: 'metrics-missing' }],
    });
  });

  test("under-replication counts for all the time between a pair's bursts", async () => {
    goTo(672);
    // Since halfway from 420 to 480, in a window that begins 315 s before the sample at 667.
    const { turn, watcher } = (await connect(server)).watch('pair-behind');
    const { state } = await turn();
    expect([state, watcher.latest.judgment.isrShrunkShare]).toEqual(['congested', near((672 - 450) / (672 - 352))]);
  });

  test("a long trial on a pair's samples has them from its first minute to its last", async () => {
    goTo(300);
    const { recorder, until, window } = await (await connect(server)).record('pair');
    await until(1600);
    const seen = await window(310, 1510);
    expect([recorder.sampleIntervalSeconds, findMetricsGap(seen, 2)]).toEqual([near(60), null]);
    expect(seen.brokers).toMatchObject(Array(2).fill({ sampleCount: 20, bytesPerSecond: near(10e6) }));
  });
});

const lacking = (isLost, flag = { warnings: ['a store is down'] }) => ({
  rewrite(body) {
    const answer = JSON.parse(body);
    answer.data.result = answer.data.result.filter(({ metric }) => !isLost(metric));
    return JSON.stringify({ ...answer, ...flag });
  },
});

describe('a trial', () => {
  let gateway, trial;
  const start = async (job) => {
    goTo(300);
    gateway = await connect('Prometheus');
    trial = await gateway.record(job);
    await trial.until(600);
  };
  /** Why it cannot be judged, or else a topic's rate on one broker. */
  const outcome = async () => {
    const window = await trial.window(305, 1505);
    return findMetricsGap(window, 2)?.code ?? window.brokers[0].topics.get('orders').bytesPerSecond;
  };
  const shifted = (seconds) => ({
    rewrite: (body) => body.replace(/\[(\d{10}[.\d]*),"/g, (_, at) => `[${Number(at) + seconds},"`),
  });

  test.each([
    ['is not judged with five minutes missing', 'with-a-hole', {}, 'metrics-missing'],
    ['is judged by the replica that was there all the time', 'labeled-pair-with-a-hole', {}, undefined],
    ["is not judged on what came after a jump of the server's clock", 'plain', shifted(20), 'metrics-missing'],
    ["keeps its samples when the server's clock is corrected", 'plain', shifted(2), undefined],
  ])('%s', async (_, job, faults, code) => {
    await start(job);
    gateway.setFaults(faults);
    await trial.until(1600);
    expect(await outcome()).toEqual(code ?? near(6e6));
  });

  test('reads again what partial answers lacked, and counts no topic twice', async () => {
    await start('plain');
    gateway.setFaults(lacking(({ instance }) => instance === 'kafka-1'));
    await trial.until(1000);
    gateway.setFaults({});
    await trial.until(1600);
    expect(await outcome()).toEqual(near(6e6));
  });

  test.each([
    [1000, undefined],
    [1450, 'metrics-missing'],
  ])('reads again what it missed while the server failed until second %d', async (seconds, code) => {
    await start('plain');
    gateway.setFaults({ answer: (_request, response) => response.writeHead(502).end() });
    await trial.until(seconds);
    gateway.setFaults({});
    await trial.until(1600);
    expect(await outcome()).toEqual(code ?? near(6e6));
  });
});

describe('a partial answer', () => {
  const ofBroker = ({ instance }) => instance === 'kafka-1';
  const codesOf = ({ problems }) => problems.map(({ code }) => code);

  test.each([
    ['a broker', lacking(ofBroker)],
    ['a broker, as VictoriaMetrics flags it', lacking(ofBroker, { isPartial: true })],
    ["a broker's idle time", lacking((metric) => ofBroker(metric) && /idle/.test(metric.__name__))],
  ])('that lacks %s is unknown, and what it lacked is read again', async (_, faults) => {
    const gateway = await connect('Prometheus');
    const watching = gateway.watch('plain', { expectedBrokers: 2 });
    await follow(watching, 400, 420);
    gateway.setFaults(faults);
    const last = (await follow(watching, 430, 600)).at(-1);
    expect([last.state, codesOf(last)]).toEqual(['unknown', expect.arrayContaining(['prometheus-partial'])]);
    gateway.setFaults({});
    expect(await watching.turn()).toMatchObject(CALM);
    const counts = watching.watcher.collector.source
      .nodes(0)
      .map(({ samples }) => samples.filter(({ values }) => values.handlerIdleNanoseconds).length);
    expect(Math.min(...counts)).toBeGreaterThanOrEqual(21);
  });

  test('is not ok with every broker in it, if it never had their idle time', async () => {
    const gateway = await connect(
      'Prometheus',
      lacking(({ __name__ }) => /idle/.test(__name__)),
    );
    goTo(400);
    expect((await gateway.watch('plain', { expectedBrokers: 2 }).turn()).state).toBe('unknown');
  });

  test('does not make a broker look down, and so excuse under-replication', async () => {
    const gateway = await connect('Prometheus');
    const watching = gateway.watch('pair-behind');
    await follow(watching, 400, 420);
    gateway.setFaults(lacking(ofBroker));
    const statuses = await follow(watching, 430, 800);
    expect(statuses.flatMap(codesOf)).not.toContain('broker-down');
    expect(statuses.at(-1)).toMatchObject({ state: 'congested', brokers: [{}, { presence: 'metrics-missing' }] });
  });

  test.each([
    { warnings: ['PromQL info: metric might not be a counter'] },
    { warnings: ['receive series from Addr: a:1: PromQL warning: encountered a mix of histograms and floats'] },
    { infos: ['anything'], warnings: [], isPartial: false },
  ])('is not one with %j', async (flag) => {
    goTo(400);
    const gateway = await connect(
      'Prometheus',
      lacking(() => false, flag),
    );
    expect(await gateway.watch('plain').turn()).toMatchObject({ ...CALM, problems: [] });
  });
});

describe.each(['Prometheus', 'VictoriaMetrics'])("behind Google's rules, %s", (server) => {
  test('is asked for the names that exist, and a new one is found in five polls', async () => {
    let queries = [];
    const intercept = (fields, response) => (queries.push(fields.get('query')), refuseAsGoogle(fields, response));
    const watching = (await connect(server, { intercept })).watch('new-signal');
    const before = await follow(watching, 480, 520);
    expectAll(before, { ...CALM, problems: [{ code: 'produce-p99-missing' }], topTopics: [{}, {}] });
    queries = [];
    await watching.watcher.collector.pollMetrics();
    await watching.watcher.collector.queryTopics();
    // The clock, the topics, the clients, the threads, one search, `up`, and a scripted broker's nine names. Logs have turns.
    expect(queries.filter((query) => !query.includes('kafka_log'))).toHaveLength(15);
    const after = await follow(watching, CHANGE + 8, CHANGE + 8 + 5 * 15);
    expectAll(after, CALM);
    expect(after.at(-1).problems).toEqual([]);
  });
});

describe('Retry-After', () => {
  test.each([
    [429, () => '60', 60],
    [503, () => new Date(Date.now() + 60_000).toUTCString(), 60],
    [429, () => '86400', 300],
  ])('with %d keeps every cluster from asking, and they are unknown meanwhile', async (status, header, seconds) => {
    const gateway = await connect('Prometheus');
    const clusters = [gateway.watch('plain'), gateway.watch('pair')];
    const asked = jest.fn(() => false);
    goTo(400);
    await Promise.all(clusters.map(({ turn }) => turn()));
    gateway.setFaults({
      answer: (_request, response) =>
        response.writeHead(status, { 'retry-after': header(), date: new Date(Date.now()).toUTCString() }).end(),
    });
    await clusters[0].turn();
    const untilSeconds = storySeconds() + seconds;
    gateway.setFaults({ intercept: asked });
    goTo(untilSeconds - 20);
    for (const { turn } of clusters) {
      expect(await turn()).toMatchObject({ state: 'unknown', problems: [{ code: 'prometheus-unreachable' }] });
    }
    expect(asked).not.toHaveBeenCalled();
    goTo(untilSeconds + 1);
    expectAll([await clusters[0].turn(), await clusters[1].turn()], CALM);
  });
});
