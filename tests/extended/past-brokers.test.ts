import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promtool } from '../support/alerts/promtool';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { pinAfterSteadyScrapes, scrapeJob, startPrometheus } from '../support/prometheus';
import { ScriptedBroker, serveHttp, servePage } from '../support/scripted-broker';
import { LIMIT } from '../support/watched-cluster';

// Each job is a cluster of two live brokers, with a past of its own in a real Prometheus.

const GAUGES = 'kafka_server_replicamanager';
const limit = { file: join(tempFolder(), 'limit.json') };
const servers = [];
const kept = async (starting) => servers[servers.push(await starting) - 1];
let prometheus, pinned;

beforeAll(async () => {
  writeFileSync(limit.file, JSON.stringify(LIMIT));
  const pair = (behavior) => Promise.all([0, 1].map(() => kept(servePage(new ScriptedBroker(behavior)))));
  const [calm, shrunk] = [await pair({}), await pair({ underReplicated: 3 })];
  const dead = await kept(serveHttp((_, response) => response.writeHead(503).end()));

  const lines = [];
  const nowSeconds = Math.floor(Date.now() / 1000);
  /** The times are minutes before now. */
  const lived = (job, instance, from, to, { replicas = 9, shrunkFrom = 0, lateSeconds = 0 } = {}) => {
    for (const gauge of ['underreplicatedpartitions', 'partitioncount']) {
      for (let ago = from; ago > to; ago--) {
        const value = gauge === 'partitioncount' ? replicas : Number(ago < shrunkFrom);
        lines.push(
          `${GAUGES}_${gauge}{job="${job}",instance="${instance}"} ${value} ${nowSeconds - ago * 60 + lateSeconds}`,
        );
      }
    }
  };
  const jobs = {
    died: [shrunk, { shrunkFrom: 40 }],
    'shrunk-later': [shrunk, { shrunkFrom: 20 }],
    unscraped: [calm],
    emptied: [calm],
    'long-gone': [calm],
    'with-exporter': [calm],
    'shrunk-with-exporter': [shrunk, { shrunkFrom: 20 }],
  };
  for (const [job, [brokers, more]] of Object.entries(jobs)) {
    // Only the first leads partitions that are behind, and the second is scraped half a minute after it.
    brokers.forEach(({ host }, at) => lived(job, host, 120, 10, at === 0 ? more : { lateSeconds: 30 }));
  }
  ['died', 'shrunk-later', 'unscraped'].forEach((job) => lived(job, 'gone:9404', 120, 40));
  lived('emptied', 'gone:9404', 120, 40, { replicas: 0 });
  lived('long-gone', 'gone:9404', 26 * 60, 25 * 60);
  calm.forEach(({ host }, at) => {
    lived('moved', `old-${at}:9404`, 120, 60 - 10 * at);
    lived('moved', host, 58 - 10 * at, 10);
  });
  const [file, blocks] = [join(tempFolder(), 'series.txt'), tempFolder()];
  writeFileSync(file, `${lines.join('\n')}\n# EOF\n`);
  promtool('tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=200h', file, blocks);

  const scrape_configs = Object.entries({ ...jobs, moved: [calm] }).map(([job, [brokers]]) =>
    scrapeJob(
      job,
      [...brokers, ...(job.endsWith('exporter') ? [dead] : [])].map(({ url }) => url),
    ),
  );
  prometheus = await startPrometheus({ scrape_configs }, blocks);
  pinned = await kept(pinAfterSteadyScrapes(prometheus, 2 * scrape_configs.length));
});

afterAll(async () => {
  await prometheus?.stop();
  servers.forEach((server) => server.close());
});

async function check(job, url = pinned.url) {
  const metrics = { prometheus: { url, selector: `{job="${job}"}` } };
  const config = writeConfig({ clusters: { production: { metrics, limit } } });
  const { json } = await runCli(['check', 'production', '--window', '5s', '--config', config, '--json']);
  const away = json.brokers.flatMap(({ name, presence }) => (presence === 'up' ? [] : `${name} ${presence}`));
  return { state: json.state, away, codes: json.problems.map(({ code }) => code) };
}

test.each([
  ['died', 'degraded', ['gone:9404 down']],
  ['shrunk-later', 'congested', ['gone:9404 metrics-missing']],
  ['unscraped', 'unknown', ['gone:9404 metrics-missing']],
  ['emptied', 'ok', []],
  ['long-gone', 'ok', []],
  ['moved', 'ok', []],
  ['with-exporter', 'ok', []],
  ['shrunk-with-exporter', 'congested', []],
])('check finds the cluster %s %s, with these brokers away: %j', async (job, state, away) => {
  expect(await check(job)).toMatchObject({ state, away });
});

test('a server that refuses a day is asked for an hour, and one that refuses both leaves the state unknown', async () => {
  const refusing = async (pattern) => {
    const { host } = await kept(
      serveHttp(async (request, response) => {
        const body = new URLSearchParams(await text(request));
        const answer = pattern.test(body.get('query'))
          ? Response.json({ status: 'error', error: 'the query time range exceeds the limit' }, { status: 422 })
          : await fetch(pinned.url + request.url, { method: 'POST', body });
        response.writeHead(answer.status).end(await answer.text());
      }),
    );
    return `http://${host}`;
  };
  expect(await check('died', await refusing(/\[86400s/))).toMatchObject({ away: ['gone:9404 down'] });
  expect(await check('moved', await refusing(/s:30s\]/))).toMatchObject({
    state: 'unknown',
    codes: ['brokers-forgotten'],
  });
});
