/**
 * The nine causes, one after another on real brokers. One runner watches them through Prometheus and straight from the
 * exporters. KEEP_RECORDING names a folder in which Prometheus's data, the journal and the answers are left.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Explanation } from '../../src/core/capacity/explanation';
import { startLab } from '../../src/lab/lab';
import { CAUSE_LAB_LIMIT, startClients } from '../support/cause-lab';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { scrapeJob, startPrometheus } from '../support/prometheus';
import { startServe } from '../support/serve';

const CLUSTERS = ['by-prometheus', 'by-exporters'];
const [WARM_UP_MS, CALM_MS, STAGED_MS] = [10_000, 16_000, 13_000];

const endings: Array<() => unknown> = [];
afterAll(async () => {
  for (const end of endings.reverse()) {
    await end();
  }
}, 120_000);

test('names each cause first, now and afterwards, and none while the cluster is calm', async () => {
  const folder = process.env.KEEP_RECORDING ?? tempFolder();
  const lab = await startLab({ brokerSettings: { 'auto.leader.rebalance.enable': 'false' } });
  endings.push(() => lab.stop());
  const clients = await startClients(lab);
  endings.push(() => clients.stop());
  await sleep(WARM_UP_MS);
  const prometheus = await startPrometheus(
    { scrape_configs: [scrapeJob('kafka', lab.exporters)] },
    join(folder, 'prometheus'),
  );
  endings.push(() => prometheus.stop());
  writeFileSync(join(folder, 'limit.json'), JSON.stringify(CAUSE_LAB_LIMIT));
  const common = {
    bootstrap: lab.bootstrap,
    brokerIds: Object.fromEntries(lab.brokers.map(({ id, exporterUrl }) => [new URL(exporterUrl).host, id])),
    limit: { file: join(folder, 'limit.json') },
    hardware: { sharedDisk: true },
    watch: { interval: '1s', window: '10s' },
  };
  const config = writeConfig({
    dataDir: join(folder, 'data'),
    clusters: {
      'by-prometheus': { ...common, metrics: { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } } },
      'by-exporters': { ...common, metrics: { exporters: lab.exporters } },
    },
  });
  const runner = await startServe(config);
  endings.push(() => runner.stop());

  const asked: Array<{ wanted: object; at: string; answers: Explanation[] }> = [];
  const ask = async (wanted: object) => {
    const at = new Date().toISOString();
    asked.push({
      wanted,
      at,
      answers: await Promise.all(CLUSTERS.map((cluster) => runner.api.call('explain', { cluster }))),
    });
    writeFileSync(join(folder, 'answers.json'), JSON.stringify(asked, null, 1));
  };
  // One staging that fails must not cost the answers about the others.
  const failures: string[] = [];
  const attempt = async (step: () => unknown) =>
    Promise.resolve()
      .then(step)
      .catch((error) => failures.push(String(error)));
  await sleep(2 * CALM_MS);
  await ask({ cause: null });
  for (const { cause, topic, client, group, begin, end } of clients.stagings) {
    await attempt(begin);
    await sleep(STAGED_MS);
    await ask({ cause, topic, client, group });
    await attempt(end);
    if (cause !== 'lost-broker') {
      await sleep(CALM_MS);
      await ask({ cause: null });
    }
  }

  const named = (wanted: object, { cause, topics, clients, groups }: Explanation) => {
    const client = clients.find(({ likelyTopic }) => likelyTopic)?.clientId;
    const found = { cause, topic: topics[0]?.name, client, group: groups[0]?.name };
    return Object.fromEntries(Object.entries(found).filter(([key]) => wanted[key] !== undefined));
  };
  expect(failures).toEqual([]);
  expect(asked.map(({ wanted, answers }) => answers.map((answer) => named(wanted, answer)))).toEqual(
    asked.map(({ wanted }) => CLUSTERS.map(() => wanted)),
  );

  const { wanted, at } = asked.find((each) => each.wanted['cause'] === 'lost-batching')!;
  const past = await Promise.all(
    CLUSTERS.map((cluster) => runCli(['explain', cluster, '--at', at, '--config', config, '--json'])),
  );
  expect(past.map(({ json }) => named(wanted, json))).toEqual([wanted, wanted]);
}, 900_000);
