import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { DAY_MS, HOUR_MS } from '../../src/core/base/units';
import { modelAt } from '../../src/core/cluster/history/model-at';
import { ratiosOf } from '../../src/core/capacity/utilization';
import { loadConfig } from '../../src/runner/config/load';
import { openHistory } from '../../src/runner/watching/history/open-history';
import { backfilledPrometheus } from '../support/backfill';
import { tempFolder, writeConfig } from '../support/cli';
import { serveHttp } from '../support/scripted-broker';
import { kubeletPage, machinePage } from '../support/scripted-hosts';
import { scrapeOf } from '../support/written-scrapes';

jest.setTimeout(120_000);

const hour = (hours) => (Math.floor(Date.now() / DAY_MS) - 1) * DAY_MS + hours * HOUR_MS;
const SPAN = { fromMs: hour(0), toMs: hour(24) };
const GBIT = 125e6;

const linesOf = (page, labels) =>
  scrapeOf(page, labels, 0).flatMap(([series, value]) => (series.startsWith('up{') ? [] : `${series} ${value}`));
const secondsAt = (atMs) => (atMs - hour(-48)) / 1000;

/** At noon it is given twice the cores and the disk, which takes a reboot. */
function onMachine(broker, atMs) {
  const isLarge = atMs >= hour(12);
  const scripted = {
    cores: isLarge ? 4 : 2,
    busy: (isLarge ? 0.3 : 0.6) + broker / 10,
    cards: { eth0: { received: 50e6, sent: 100e6, speed: GBIT }, lo: { sent: 1e9 } },
    mounts: { '/data': { device: '/dev/sdb', size: isLarge ? 2e12 : 1e12, full: isLarge ? 0.4 : 0.8 } },
  };
  const page = machinePage(scripted, isLarge ? (atMs - hour(12)) / 1000 - 1e5 : secondsAt(atMs));
  return { bytesIn: 10e6, extra: linesOf(page, `job="node",instance="kafka-${broker}:9100"`) };
}

/** At half past twelve the pod moves from a quiet node to a busy one. Both nodes go on. */
function inPod(_broker, atMs) {
  const node = atMs < hour(12.5) ? 'quiet' : 'busy';
  const pod = { namespace: 'main', pod: 'kafka-0', busyCores: 1, quotaCores: 4 };
  const ofNode = (name, sent) =>
    linesOf(
      machinePage({ cores: 8, busy: 0.1, cards: { eth0: { sent, speed: GBIT } } }, secondsAt(atMs)),
      `instance="${name}:9100"`,
    );
  const ofKubelet = linesOf(kubeletPage([pod], 16, secondsAt(atMs)), `instance="${node}:10250",node="${node}"`);
  return { bytesIn: 10e6, extra: [...ofKubelet, ...ofNode('quiet', 50e6), ...ofNode('busy', 100e6)] };
}

let prometheus;
beforeAll(async () => {
  prometheus = await backfilledPrometheus(
    [
      { brokers: 2, at: onMachine },
      { brokers: 1, at: inPod, labels: { job: 'pods', instance: '10.0.0.9:9404', namespace: 'main', pod: 'kafka-0' } },
    ],
    { days: 2.1 },
  );
});
afterAll(() => prometheus?.stop());

async function read(job, url = prometheus.url, dataDir = tempFolder()) {
  const metrics = { prometheus: { url, selector: `{job="${job}"}` } };
  const config = loadConfig(writeConfig({ dataDir, clusters: { main: { metrics } } }));
  const cluster = config.clusters.get('main');
  const history = await openHistory(config, cluster, null).read(SPAN);
  const at = (hours, broker = 0) => {
    const { load, capacities } = modelAt(history, hour(hours), null, cluster).brokers[broker];
    const ratios = ratiosOf(load.most, { limit: null, capacities });
    const rounded = ratios.map(({ kind, value }) => [kind, Number(value.toFixed(2))]);
    return { ...Object.fromEntries(rounded), cores: capacities.cores?.value };
  };
  return { at, codes: history.problems.map(({ code }) => code) };
}

test("each step has its broker's machine, as that was at the time", async () => {
  const { at, codes } = await read('kafka');
  expect(codes).toEqual([]);
  expect(at(6)).toMatchObject({ cpu: 0.6, cores: 2, 'network-in': 0.4, 'network-out': 0.8, 'disk-space': 0.8 });
  expect(at(6, 1)).toMatchObject({ cpu: 0.7 });
  expect(at(18)).toMatchObject({ cpu: 0.3, cores: 4, 'network-out': 0.8, 'disk-space': 0.4 });
});

test('a pod that moves has the node that it ran on, and none while that is not known', async () => {
  const { at } = await read('pods');
  expect([11.9, 12.8, 13.1].map((hours) => at(hours)['network-out'])).toEqual([0.4, undefined, 0.8]);
  expect([at(6), at(18)]).toMatchObject([
    { cpu: 0.25, cores: 4 },
    { cpu: 0.25, cores: 4 },
  ]);
});

test('a history whose hosts could not be read says so, and is not kept', async () => {
  const gateway = await serveHttp(async (request, response) => {
    const body = new URLSearchParams(await text(request));
    const answer = /node_/.test(body.get('query'))
      ? new Response('', { status: 500 })
      : await fetch(prometheus.url + request.url, { method: 'POST', body });
    response.writeHead(answer.status).end(await answer.text());
  });
  const folder = tempFolder();
  try {
    const { at, codes } = await read('kafka', `http://${gateway.host}`, folder);
    expect([codes, at(6).cpu]).toEqual([['hosts-unread'], undefined]);
    expect(readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.gz'))).toEqual([]);
  } finally {
    gateway.close();
  }
});
