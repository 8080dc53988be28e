/** The planning answers in Chromium, on the built bundle and a real runner. The brokers are scripted. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPreview } from '../../src/preview/server';
import { launchBrowser } from '../support/browser';
import { Tab } from '../support/journeys/tab';
import { stagePlanning } from '../support/planning-stage';
import { startServe } from '../support/serve';

const TOKEN = 'token-for-the-answer-pages';

const cleanUps = [];
let browser, preview, stage;

beforeAll(async () => {
  stage = await stagePlanning({ api: { token: TOKEN } });
  cleanUps.push(stage.close);
  const runner = await startServe(stage.config, { token: TOKEN });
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
      ['/clusters/production?lose=1,2', 'Load fits', 'The chosen brokers', 'most likely in', 'Drifted'],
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
  const box = (id) => page.getByRole('checkbox', { name: `broker ${id}` });
  await tab.load('/clusters/production');
  await press(box(1), 'Space');
  await tab.see('Without broker 1:');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await tab.see(/Without broker 1 and broker 2: Broker 3 would use 1\d\d% of its limit/);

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
