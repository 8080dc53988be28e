import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { startLab } from '../../src/lab/lab';
import { startPreview } from '../../src/preview/server';
import { launchBrowser, openPage } from '../support/browser';
import { readChart } from '../support/chart-reading';
import { writeConfig } from '../support/cli';
import { point } from '../support/cluster-status';
import { eventually } from '../support/eventually';
import { startServe } from '../support/serve';

const TOPIC = 'steady';
const TOKEN = 'token-for-the-page-test';
const MESSAGE_BYTES = 1000;
const MESSAGES_PER_SECOND = 500;
// 1 MB/s at both sizes, and so at every size between them: the traffic is half of it.
const LIMIT = { formatVersion: 1, brokerCount: 1, points: [point(200, 5000), point(5000, 200)] };

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) {
    await cleanUp();
  }
});

/** Paced by the clock, so that the rate holds on a busy machine. */
async function sendSteadily(brokers) {
  const kafka = new Kafka({ brokers, logLevel: logLevel.NOTHING });
  const [admin, producer] = [kafka.admin(), kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner })];
  await Promise.all([admin.connect(), producer.connect()]);
  await admin.createTopics({ topics: [{ topic: TOPIC }], waitForLeaders: false });
  await admin.disconnect();

  const send = (length) =>
    producer.send({ topic: TOPIC, messages: Array.from({ length }, () => ({ value: Buffer.alloc(MESSAGE_BYTES) })) });
  await send(1);
  let stopped = false;
  const sending = (async () => {
    const startMs = performance.now();
    for (let sent = 0; !stopped; await sleep(50)) {
      const due = Math.min(500, Math.ceil(((performance.now() - startMs) / 1000) * MESSAGES_PER_SECOND) - sent);
      await send(due);
      sent += due;
    }
  })();
  cleanUps.push(async () => {
    stopped = true;
    await sending;
    await producer.disconnect();
  });
}

test('traffic to a real broker becomes the dot on the page, which stops looking live with the runner', async () => {
  const lab = await startLab({ brokers: 1 });
  cleanUps.push(() => lab.stop());
  await sendSteadily(lab.bootstrap);

  const production = {
    metrics: { exporters: lab.exporters },
    limit: { file: 'typed-in.json' },
    watch: { interval: '1s', window: '6s' },
  };
  const config = writeConfig({ api: { token: TOKEN }, clusters: { production } });
  writeFileSync(path.join(path.dirname(config), 'typed-in.json'), JSON.stringify(LIMIT));
  const runner = await startServe(config);
  cleanUps.push(() => runner.stop());

  const preview = await startPreview({ runnerUrl: runner.url, runnerToken: TOKEN, role: 'Admin' });
  cleanUps.push(() => preview.close());
  const browser = await launchBrowser();
  cleanUps.push(() => browser.close());
  const { page, errors } = await openPage(browser);
  await page.goto(`${preview.url}?cluster=production&from=now-5m&unit=messages`);
  const chart = async () => readChart(await page.getByRole('img', { name: 'Safe region' }).innerHTML());
  const state = page.getByRole('region', { name: 'State' });

  await eventually(async () => {
    const [dot] = (await chart()).spots('dot-live');
    expect(dot.rate / MESSAGES_PER_SECOND).toBeCloseTo(1, 1);
    // Brokers also count about 10 bytes of framing.
    expect(dot.bytes / (MESSAGE_BYTES + 10)).toBeCloseTo(1, 1);
    const [, percent] = /(\d+)%/.exec(await page.getByTestId('dot-label').first().textContent());
    expect(Math.abs(percent - 50.5)).toBeLessThan(3);
    expect(await state.getByRole('heading').innerText()).toBe('OK');
    const graph = page.getByRole('slider', { name: 'Cluster utilization over time' });
    expect(await graph.getByTestId('series').getAttribute('d')).toMatch(/^M/);
    expect(await page.getByRole('region', { name: 'Top topics' }).innerText()).toContain(TOPIC);
    expect(await page.getByTestId('trail').locator('path').count()).toBeGreaterThan(0);
  }, 90_000);
  const onLine = (await chart()).lines('headroom-line')[1].spots.map(({ bytes, rate }) => (bytes * rate) / 1e6);
  expect([Math.min(...onLine), Math.max(...onLine)]).toEqual([expect.closeTo(0.8), expect.closeTo(0.8)]);
  await page.getByRole('tab', { name: 'Limit' }).click();
  expect(await page.getByRole('region', { name: 'Limit per broker' }).innerText()).toContain('typed-in.json');
  expect(errors).toEqual([]);

  const stranger = await startPreview({ runnerUrl: runner.url, runnerToken: 'another-token', role: 'Admin' });
  cleanUps.push(() => stranger.close());
  const { page: refused } = await openPage(browser);
  await refused.goto(stranger.url);
  expect(await refused.getByRole('alert').innerText()).toMatch(/token/);

  await runner.stop();
  await page.getByText('The runner cannot be reached').waitFor();
  expect(await state.getByRole('heading').innerText()).toBe('Not live');
  expect((await chart()).spots('dot-live')).toEqual([]);
  expect((await chart()).spots('dot-last-known')).toHaveLength(1);
  expect(errors.filter((error) => !error.includes('502'))).toEqual([]);
});
