import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { wander } from '../../src/lab/demo/wander';
import { id } from '../../src/plugin.json';
import { startPreview } from '../../src/preview/server';
import { COARSE } from '../../src/runner/store/history';
import { openStore } from '../../src/runner/store/store';
import { launchBrowser, openPage } from '../support/browser';
import { tempFolder, writeConfig } from '../support/cli';
import { LIMIT } from '../support/cluster-status';
import { eventually } from '../support/eventually';
import { openPanel } from '../support/panel';
import { longRangeData } from '../support/panel-data';
import { ScriptedBroker, serveHttp } from '../support/scripted-broker';
import { startServe } from '../support/serve';
import { type Figure, median, plain, under } from './figures';

const PLUGIN_DIR = path.join(__dirname, '../../dist', id);
const CLUSTERS = 200;
const BROKERS = 100;
const WEEK_MINUTES = 7 * 24 * 60;
const REPEATS = 5;

/** Each with its address, the routes that it needs, and what shows that it is drawn. */
const OTHER_PAGES = [
  ['New test', '/new-test', 'clusters', `count('main input') > 5`],
  ['Runs and limits', '/runs', 'runs|clusters', `document.body?.textContent.includes('No runs yet')`],
  [
    'Plan',
    '/plan?cluster=cluster-1&traffic=rate&rate=50MB/s&size=1kB',
    'clusters',
    `count('[data-testid=boundary]') > 0`,
  ],
  ['Alerts', '/alerts', 'alerts', `count('[aria-label^=KafkaHeadroom]') > 20`],
] as const;

function sizes(): Figure[] {
  const kB = (file: string) => gzipSync(readFileSync(path.join(PLUGIN_DIR, file))).length / 1000;
  // Only a browser's developer tools ask for source maps.
  const files = readdirSync(PLUGIN_DIR, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.(js|json|svg)$/.test(file),
  );
  return [
    under(
      'Plugin, gzipped, without source maps',
      files.map(kB).reduce((a, b) => a + b),
      200,
      ' kB',
    ),
    plain("  the app's module", kB('module.js'), ' kB'),
    plain("  the panel's module", kB('panel/module.js'), ' kB'),
  ];
}

/** A week for the big cluster, and for the others enough to fill a sparkline. */
function recordHistory(dataDir: string, names: string[]): void {
  const { db, history, close } = openStore(dataDir);
  db.transaction(() => {
    names.forEach((name, index) => {
      for (let age = index === 0 ? WEEK_MINUTES : 180; age > 0; age--) {
        const { messageBytes, shareOfLimit } = wander(age / 16 + index);
        const messagesPerSecond = (shareOfLimit * 50e6) / (messageBytes + 150);
        history.record(name, {
          atMs: Date.now() - age * COARSE.slotMs,
          messagesPerSecond,
          bytesPerSecond: messagesPerSecond * messageBytes,
          brokerCount: index === 0 ? BROKERS : 1,
          utilization: shareOfLimit,
          handlerIdleRatio: 1 - shareOfLimit,
          isrShrunkShare: 0,
          resources: { boundary: shareOfLimit },
        });
      }
    });
  })();
  close();
}

/** A real runner on scripted brokers. The first cluster is the big one. */
async function startRunner(defer: (undo: () => unknown) => void) {
  const brokers = Array.from({ length: BROKERS }, (_, at) => new ScriptedBroker({ bytesPerSecond: 15e6 + at * 2e5 }));
  const exporters = await Promise.all(brokers.map((broker) => serveHttp((_, response) => response.end(broker.page()))));
  defer(() => exporters.forEach(({ close }) => close()));
  const dataDir = tempFolder();
  const file = path.join(dataDir, 'limit.json');
  writeFileSync(file, JSON.stringify(LIMIT));
  const names = Array.from({ length: CLUSTERS }, (_, at) => `cluster-${at}`);
  recordHistory(dataDir, names);
  const clusterOf = (at: number) => ({
    metrics: { exporters: (at === 0 ? exporters : [exporters[at % BROKERS]!]).map(({ url }) => url) },
    limit: { file },
    watch: { interval: '5s', window: '1m' },
  });
  const runner = await startServe(
    writeConfig({ dataDir, clusters: Object.fromEntries(names.map((name, at) => [name, clusterOf(at)])) }),
  );
  defer(runner.stop);
  await eventually(async () => {
    if ((await runner.metrics()).match(/^kafka_headroom_state.*"ok"\} 1$/gm)?.length !== CLUSTERS) {
      throw new Error('The runner does not know every cluster yet.');
    }
  });
  return runner;
}

/** In the page: the time after the first frame in which `isDrawn`, a script's expression, holds. */
const whenDrawn = (isDrawn: string) => `new Promise((resolve) => {
  const count = (selector) => document.querySelectorAll(selector).length;
  const look = () => (${isDrawn} ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
  requestAnimationFrame(look);
})`;

/** From the arrival of the first of the replies that a page needs, so waiting for a later one counts against it too. */
async function pageMs(page: Page, route: string, url: string): Promise<number> {
  await page.goto(url, { waitUntil: 'commit' });
  return page.evaluate(`window.drawn.then((drawnMs) => {
    const replies = performance.getEntriesByType('resource').filter(({ name }) => /runner\\/(${route})\\b/.test(name));
    return drawnMs - replies[0].responseEnd;
  })`);
}

async function repeated(measure: () => Promise<number>): Promise<number> {
  const times = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    times.push(await measure());
  }
  return median(times);
}

export async function benchPlugin(): Promise<Figure[]> {
  const undos: Array<() => unknown> = [];
  try {
    const runner = await startRunner((undo) => undos.unshift(undo));
    const preview = await startPreview({ runnerUrl: runner.url, role: 'Admin' });
    undos.unshift(preview.close);
    const browser = await launchBrowser();
    undos.unshift(() => browser.close());

    // Each repeat has a new page, with nothing cached or compiled.
    const inNewPage = (measure: (page: Page) => Promise<number>) =>
      repeated(async () => {
        const { page } = await openPage(browser);
        const hang = page.waitForEvent('close').then(() => NaN);
        return Promise.race([measure(page), hang]).finally(() => page.close());
      });
    const appPage = (query: string, routes: string, isDrawn: string) =>
      inNewPage(async (page) => {
        await page.addInitScript(`window.drawn = ${whenDrawn(isDrawn)}`);
        return pageMs(page, routes, preview.url + query);
      });
    const hasChart = `count('[data-testid=dot-broker]') === ${BROKERS} && count('[data-testid=trail] path') > 0`;
    const hasWeek = `count('[data-testid=series]') >= 3 && performance.getEntriesByType('resource').some(({ name }) => name.includes('history'))`;

    const listMs = await appPage('', 'clusters', `count('tbody tr') >= ${CLUSTERS}`);
    const clusterMs = await appPage(
      '?cluster=cluster-0&from=now-7d&to=now',
      'status|history',
      `${hasChart} && ${hasWeek}`,
    );
    const others = [];
    for (const [name, address, routes, isDrawn] of OTHER_PAGES) {
      others.push(under(`${name} page, ${CLUSTERS} clusters`, await appPage(address, routes, isDrawn), 1000, ' ms'));
    }
    const panelMs = await inNewPage(async (page) => {
      const show = await openPanel(page, preview.url);
      await page.evaluate(`addEventListener('show-panel', () => {
        const startMs = performance.now();
        window.drawn = ${whenDrawn(hasChart)}.then((drawnMs) => drawnMs - startMs);
      }, { capture: true })`);
      await show(longRangeData({ brokerCount: BROKERS, seconds: WEEK_MINUTES * 60, steps: 1008 }));
      return page.evaluate('window.drawn');
    });
    return [
      ...sizes(),
      under(`Clusters page, ${CLUSTERS} clusters`, listMs, 1000, ' ms'),
      under(`Cluster page, ${BROKERS} brokers, 7 days`, clusterMs, 1000, ' ms'),
      ...others,
      under(`Panel, ${BROKERS} brokers, 7 days, two runners`, panelMs, 1000, ' ms'),
    ];
  } finally {
    for (const undo of undos) {
      await undo();
    }
  }
}
