/** The planning answers in Chromium, on the built bundle and a real runner. The brokers are scripted. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPreview } from '../../src/preview/server';
import { launchBrowser } from '../support/browser';
import { eventually } from '../support/eventually';
import { Tab } from '../support/journeys/tab';
import { PEAK_LIMIT } from '../support/peak-histories';
import { stagePlanning } from '../support/planning-stage';
import { startServe } from '../support/serve';

const TOKEN = 'token-for-the-answer-pages';

const cleanUps = [];
let browser, preview, runner, stage;

beforeAll(async () => {
  stage = await stagePlanning({ api: { token: TOKEN } });
  cleanUps.push(stage.close);
  runner = await startServe(stage.config, { token: TOKEN });
  cleanUps.push(() => runner.stop());
  preview = await startPreview({ runnerUrl: runner.url, runnerToken: TOKEN, role: 'Viewer' });
  cleanUps.push(() => preview.close());
  browser = await launchBrowser();
  cleanUps.push(() => browser.close());
});
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) {
    await cleanUp();
  }
});

async function faultsOf(tab, ...texts) {
  const { page } = tab;
  for (const text of texts) {
    await tab.see(text);
  }
  const faults = await tab.barriers();
  await page.setViewportSize({ width: 360, height: 740 });
  await page
    .waitForFunction('document.documentElement.scrollWidth === 360', null, { timeout: 15_000 })
    .catch(() => faults.push(`${page.url()} is too wide`));
  await page.setViewportSize({ width: 1280, height: 900 });
  return faults;
}

async function download(tab, item) {
  await tab.button('Download').click();
  const choosing = tab.page.getByRole('menuitem', { name: item }).click();
  const [file] = await Promise.all([tab.page.waitForEvent('download'), choosing]);
  const path = join(stage.folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

describe.each(['dark', 'light'])('in the %s theme', (theme) => {
  test('axe finds nothing serious on any screen, and none is wider than a phone', async () => {
    const tab = await Tab.open(browser, preview.url, theme);
    const faults = [];
    await tab.load();
    for (const [address, ...texts] of [
      ['/clusters/production?lose=1,2', 'Load fits', 'The chosen brokers'],
      ['/clusters/production?tab=outlook', 'most likely in'],
      ['/clusters/production?tab=limit', 'Drifted'],
      ['/new-test?like=production', 'Filled in from the traffic of production'],
      ['/plan?growth=50%25&racks=3', /needs 6 brokers/],
      ['/plan?traffic=topic&rate=50MB/s&size=1kB', 'Does not fit', 'Not enough data'],
      ['/plan?cluster=fresh', 'Not enough data'],
      ['/plan?rate=fast&size=1kB', 'is not a rate'],
      ['/runs/compare?limits=1,2,3', 'is lower at 100 B', '<script>'],
    ]) {
      await tab.show(address);
      faults.push(...(await faultsOf(tab, ...texts)));
    }
    expect([faults, tab.takeErrors()]).toEqual([[], []]);
    await tab.page.close();
  });

  test('the report stands alone, and names stay text in it', async () => {
    const tab = await Tab.open(browser, preview.url, theme);
    const { page } = tab;
    await tab.load('/runs/odd');
    expect(readFileSync(await download(tab, /CSV/), 'utf8')).toMatch(/^run,cluster,trial,/);
    const url = `file://${await download(tab, /HTML/)}`;
    const requests = [];
    await page.goto('about:blank');
    page.on('request', (request) => requests.push(request.url()));
    await page.emulateMedia({ colorScheme: theme });
    await page.goto(url);
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toContain('<img src=x');
    expect(await page.locator('script, img').count()).toBe(0);
    expect(
      await page
        .getByTestId('boundary')
        .first()
        .evaluate((path) => getComputedStyle(path).stroke),
    ).toMatch(/^rgb/);
    expect([await faultsOf(tab, 'Fingerprint'), requests, tab.takeErrors()]).toEqual([[], [url], []]);
    await page.close();
  });
});

test('the keyboard chooses a loss, plans for growth and compares limits', async () => {
  const tab = await Tab.open(browser, preview.url, 'dark');
  const { page } = tab;
  const press = async (target, key) => {
    await tab.tabTo(target);
    await page.keyboard.press(key);
  };
  const [one, two, three] = stage.brokerNames;
  await tab.load('/clusters/production');
  await press(page.getByRole('tab', { name: 'Brokers and loss' }), 'Enter');
  await press(page.getByRole('checkbox', { name: one }), 'Space');
  await tab.see(`Without ${one}:`);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await tab.see(new RegExp(`Without ${one} and ${two}: ${three} would use 1\\d\\d% of its limit`));

  await press(page.getByRole('tab', { name: 'Outlook' }), 'Enter');
  await press(tab.link('Plan brokers'), 'Enter');
  await tab.see(/needs 4 brokers/);
  await tab.tabTo(tab.field(/^Growth/));
  await page.keyboard.type('200%');
  await tab.see(/needs 9 brokers/);
  expect(page.url()).toMatch(/\/plan\?cluster=production&growth=200%25$/);

  await tab.show('/runs');
  await press(tab.link('Compare limits'), 'Enter');
  await tab.tabTo(page.getByRole('combobox', { name: 'Compared with' }));
  await page.keyboard.type('Limit 1');
  // The list is filtered a moment after the typing, and Enter takes whichever option is first by then.
  await page.getByRole('option').first().filter({ hasText: 'Limit 1' }).waitFor();
  await page.keyboard.press('Enter');
  await page.waitForURL(/limits=2%2C1$/);
  await tab.see('is higher at 100 B');
  expect(tab.takeErrors()).toEqual([]);
  await page.close();
});

test('the table of fits breaks no word, at any width', async () => {
  const tab = await Tab.open(browser, preview.url, 'dark');
  await tab.load('/plan?traffic=topic&rate=50MB/s&size=1kB');
  await tab.see('Does not fit');
  for (const width of [360, 930, 1200, 1440, 1900]) {
    await tab.page.setViewportSize({ width, height: 900 });
    const lines = await tab.page.locator('td[data-header]').evaluateAll((cells) =>
      cells.map((cell) => {
        const word = Object.assign(document.createElement('span'), { textContent: 'Connections' });
        cell.append(' ', word);
        const { length } = word.getClientRects();
        word.remove();
        return length;
      }),
    );
    expect([width, new Set(lines)]).toEqual([width, new Set([1])]);
  }
  await tab.page.close();
});

test('a refused limit file can be corrected and chosen again, and a double click stores it once', async () => {
  const tab = await Tab.open(browser, preview.url, 'dark');
  const path = join(stage.folder, 'typed.json');
  const choose = async (brokerCount) => {
    writeFileSync(path, JSON.stringify({ ...PEAK_LIMIT, brokerCount }));
    await tab.dialog().locator('input[type=file]').setInputFiles(path);
  };
  preview.signIn('Admin');
  await tab.load('/runs?cluster=fresh');
  await tab.button('Import a limit').click();
  await choose('three');
  await tab.button('Import').click();
  await tab.see('The limit was not imported');
  // Only then does a browser take the same path for a new choice.
  expect(await tab.dialog().locator('input[type=file]').inputValue()).toBe('');
  await choose(3);
  const imports = [];
  tab.page.on('response', (response) => response.url().endsWith('/runner/limits') && imports.push(response.status()));
  await tab.button('Import').evaluate((button: HTMLElement) => [1, 2].forEach(() => button.click()));
  await tab.region(/^Limit \d+ of fresh/).waitFor();
  expect([imports, (await runner.api.call('limits', { cluster: 'fresh' })).total]).toEqual([[200], 1]);
  preview.signIn('Viewer');
  await tab.page.close();
});

test('a name with & and # reaches New test, also after the session was renewed', async () => {
  const tab = await Tab.open(browser, preview.url, 'dark');
  const name = 'a&b #1 100%';
  await tab.load(`/runs?cluster=${encodeURIComponent(name)}`);
  await tab.link('Set up a test').waitFor();
  preview.expireSession();
  await tab.link('Set up a test').click();
  await tab.see(`The runner has no cluster “${name}”`);
  expect(tab.takeErrors(401)).toEqual([]);
  await tab.page.close();
});

test('a plan says that a limit file is broken, and not that there is no limit yet', async () => {
  const tab = await Tab.open(browser, preview.url, 'dark');
  writeFileSync(join(stage.folder, 'limit.json'), '{ "formatVersion": 1,');
  await eventually(async () => expect((await runner.status('production')).hasLimit).toBe(false));
  for (const query of ['cluster=production', 'traffic=topic&rate=1MB/s&size=1kB']) {
    await tab.load(`/plan?${query}`);
    await tab.see(/limit\.json/);
  }
  await tab.page.close();
});
