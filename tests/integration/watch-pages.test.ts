/** The pages that watch, in Chromium on the built bundle and a real runner. The brokers are scripted, to hold every state at once. */
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { startPreview } from '../../src/preview/server';
import { launchBrowser } from '../support/browser';
import { writeConfig } from '../support/cli';
import { LIMIT } from '../support/cluster-status';
import { Tab } from '../support/journeys/tab';
import { ScriptedBroker, servePage } from '../support/scripted-broker';
import { startServe } from '../support/serve';

const TOKEN = 'token-for-the-watch-pages';
const LONG_NAME = `<b>${'wide'.repeat(15)}</b>`;
const BROKERS = {
  calm: [{}, {}],
  hot: [{}, { bytesPerSecond: 70e6 }, {}],
  tight: [{ bytesPerSecond: 35e6 }, { bytesPerSecond: 35e6 }],
  [LONG_NAME]: [{ idle: 0.05 }],
  unmeasured: [{}],
};

const cleanUps = [];
let browser;
let runner;

beforeAll(async () => {
  const clusters = {};
  for (const [name, behaviors] of Object.entries(BROKERS)) {
    const pages = await Promise.all(behaviors.map((behavior) => servePage(new ScriptedBroker(behavior))));
    cleanUps.push(...pages.map(({ close }) => close));
    clusters[name] = {
      metrics: { exporters: pages.map(({ url }) => url) },
      watch: { interval: '2s', window: '20s' },
      limit: name === 'unmeasured' ? undefined : { file: 'limit.json' },
    };
  }
  const config = writeConfig({ api: { token: TOKEN }, clusters });
  writeFileSync(path.join(path.dirname(config), 'limit.json'), JSON.stringify({ ...LIMIT, provisional: true }));
  runner = await startServe(config, { token: TOKEN });
  cleanUps.push(() => runner.stop());
  browser = await launchBrowser();
  cleanUps.push(() => browser.close());
});
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) {
    await cleanUp();
  }
});

async function open(theme, options = {}) {
  const preview = await startPreview({ runnerUrl: runner.url, runnerToken: TOKEN, role: 'Admin', ...options });
  cleanUps.push(() => preview.close());
  return { preview, tab: await Tab.open(browser, preview.url, theme) };
}

describe.each(['dark', 'light'])('in the %s theme', (theme) => {
  test('axe finds nothing serious on any screen, and none is wider than a phone', async () => {
    const { tab } = await open(theme);
    const { page } = tab;
    const faults = [];
    const inspect = async (screen, ...texts) => {
      for (const text of texts) {
        await tab.see(text);
      }
      faults.push(...(await tab.barriers()).map((barrier) => `${screen}: ${barrier}`));
      await page.setViewportSize({ width: 360, height: 740 });
      await page
        .waitForFunction('document.documentElement.scrollWidth === 360', null, { timeout: 15_000 })
        .catch(() => faults.push(`${screen} is too wide`));
      await page.setViewportSize({ width: 1280, height: 900 });
    };

    await tab.load();
    await inspect('Clusters', 'Congested: 1', 'Near or over limit: 1', 'Low headroom: 1', 'OK: 1');
    for (const [name, text] of [
      [LONG_NAME, 'request handlers of'],
      ['tight', 'It may not be able to lose'],
      ['unmeasured', 'import a limit'],
      ['hot', /is using \d+% of its limit on incoming traffic/],
    ]) {
      await tab.show(`?cluster=${encodeURIComponent(name)}`);
      await inspect(name, text, 'History from');
    }
    for (const [name, text] of [
      ['What to do', 'Work it out again'],
      ['Outlook', 'Times are in'],
      ['Limit', 'limit.json'],
      ['Brokers and loss', 'At worst, without'],
    ]) {
      await page.getByRole('tab', { name }).click();
      await inspect(name, text);
    }
    await page.route('**/api/plugin-proxy/**', (route) => route.fulfill({ status: 502 }));
    await inspect('Lost runner', 'The runner cannot be reached');
    await page.unrouteAll();
    await tab.show('/clusters/nowhere');
    await inspect('Unknown cluster', 'has no cluster named');
    await tab.show('/alerts');
    await tab.button('Details of KafkaHeadroomHandlersBusy').click();
    await inspect('Alerts', 'What to do:');
    await tab.link('Configuration').click();
    await inspect('Configuration', 'Connected', 'Only watched');
    expect(faults).toEqual([]);
    expect(tab.takeErrors(502).filter((error) => !error.includes('cluster=nowhere'))).toEqual([]);
    await page.close();
  });

  test('set-up tells a wrong address from a wrong token, and no answer holds the token', async () => {
    const { tab } = await open(theme, { runnerUrl: undefined, runnerToken: undefined });
    const { page } = tab;
    const answers = [];
    page.on('response', (response) => {
      if (response.url().includes('/api/')) {
        response.text().then(
          (text) => answers.push(text),
          () => undefined,
        );
      }
    });
    const save = async (address, verdict) => {
      await tab.field(/^Address/).fill(address);
      await Promise.all([page.waitForEvent('load'), tab.button('Save and test').click()]);
      await tab.see(verdict);
    };

    await tab.load();
    await tab.see('No runner is set up');
    expect(await tab.barriers()).toEqual([]);
    await tab.link('Connect a runner').click();
    await page.locator('#runner-token').fill('outdated');
    await save(`${runner.url}/api/v1`, 'The address is wrong');
    expect(await tab.barriers()).toEqual([]);
    await save(`${runner.url}/`, 'The token is wrong');
    await tab.button('Reset').click();
    await page.locator('#runner-token').fill(` ${TOKEN} `);
    await save(runner.url, 'Connected');

    expect(answers.some((text) => text.includes('"secureJsonFields":{"runnerToken":true}'))).toBe(true);
    expect(answers.some((text) => text.includes(TOKEN))).toBe(false);
    await page.close();
  });
});

test('the keyboard finds a cluster and reads its history, and the address keeps the view', async () => {
  const { tab } = await open('dark');
  const { page } = tab;
  const press = async (target, key) => {
    await tab.tabTo(target);
    await page.keyboard.press(key);
  };
  await tab.load();
  await tab.tabTo(tab.field(/^Search/));
  await page.keyboard.type('hot');
  await press(tab.link('hot'), 'Enter');
  await press(tab.button('Zoom out time range'), 'Enter');
  await press(tab.choice('Linear'), 'ArrowRight');
  const graph = page.getByRole('slider', { name: 'Cluster utilization over time' });
  await press(graph, 'Home');
  expect(await graph.getAttribute('aria-valuetext')).toMatch(/^No data at/);
  expect(page.url()).toMatch(/\/clusters\/hot\?from=now-2h&to=now&axis=log$/);

  await page.getByRole('combobox', { name: 'Cluster' }).click();
  await page.getByRole('option', { name: 'calm' }).click();
  await page.waitForURL(/\/clusters\/calm\?from=now-2h&to=now&axis=log$/);
  await page.goBack();
  await page.getByRole('heading', { name: 'hot', exact: true }).waitFor();

  await graph.dragTo(graph, { sourcePosition: { x: 100, y: 50 }, targetPosition: { x: 200, y: 50 } });
  await tab.see('The trail shows the chosen time range');
  expect(tab.takeErrors()).toEqual([]);
  await page.close();
});

test('the first screen of a laptop holds the state, the region, what runs out, the cause and the first step', async () => {
  const { tab } = await open('dark');
  const { page } = tab;
  await page.setViewportSize({ width: 1366, height: 768 });
  await tab.load('/clusters/hot');
  // Grafana's own menu is wider than the preview's, and its page starts lower.
  await page.addStyleTag({ content: 'main { padding: 32px 32px 32px 112px !important }' });
  await tab.see(/is using \d+% of its limit/, tab.region('State'));
  await tab.see(/If only one broker is hot/, tab.region('First step'));
  const cutOff = [];
  for (const name of ['State', 'Safe region', 'What runs out first', 'Cause', 'First step']) {
    const { y, height } = await tab.region(name).boundingBox();
    cutOff.push(...(y + height > 768 ? [name] : []));
  }
  expect(cutOff).toEqual([]);
  await page.close();
});

test('another cluster opens on the same tab, without the brokers that were chosen to lose', async () => {
  const { tab } = await open('dark');
  const { page } = tab;
  await tab.load('/clusters/tight?tab=brokers&unit=messages');
  await page.getByRole('checkbox').first().check({ force: true });
  await tab.see('The chosen brokers');
  await page.getByRole('combobox', { name: 'Cluster' }).click();
  await page.getByRole('option', { name: 'hot' }).click();
  await page.waitForURL(/\/clusters\/hot\?tab=brokers&unit=messages$/);
  await tab.see('At worst, without', tab.region('Can it lose a broker now?'));
  await page.close();
});

test('one button installs the rules, twice is the same as once, and they can be downloaded', async () => {
  const { tab, preview } = await open('dark');
  const { page } = tab;
  for (const button of ['Install in Grafana', 'Install again']) {
    await tab.load('/alerts');
    await Promise.all([page.waitForResponse('**/rule-groups/*'), tab.button(button).click()]);
    await tab.see(/Installed \d+ rules just now/);
    await tab.see(/^They are in the folder "Kafka Headroom", and query Prometheus/);
  }
  await tab.button('Download').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Prometheus rule file' }).click(),
  ]);
  const { groups } = parse(readFileSync(await download.path(), 'utf8'));
  const alerts = groups.flatMap(({ rules }) => rules).flatMap(({ alert }) => alert ?? []);

  expect(preview.grafana.ruleGroups).toMatchObject([{ isEditable: true, rules: alerts.map((title) => ({ title })) }]);
  expect(preview.grafana.folders).toHaveLength(1);
  await page.close();
});
