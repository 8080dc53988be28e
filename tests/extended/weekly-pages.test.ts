/** The past, the safe hours and the rolling order in Chromium, on weeks of history in a real Prometheus. */
import { startPreview } from '../../src/preview/server';
import { launchBrowser } from '../support/browser';
import { writeConfig } from '../support/cli';
import { Tab } from '../support/journeys/tab';
import { startServe } from '../support/serve';
import { stageWeeks } from '../support/staged-weeks';

let stage, runner, preview, browser;
beforeAll(async () => {
  stage = await stageWeeks();
  runner = await startServe(writeConfig({ clusters: { main: stage.cluster } }));
  [preview, browser] = await Promise.all([startPreview({ runnerUrl: runner.url, role: 'Viewer' }), launchBrowser()]);
});
afterAll(async () => {
  await Promise.all([browser?.close(), preview?.close()]);
  await Promise.all([runner?.stop(), stage?.stop()]);
});

test.each([
  ['dark', 1280],
  ['light', 360],
] as const)('they have no barriers in the %s theme at %d px, and the keyboard reads the week', async (theme, width) => {
  const tab = await Tab.open(browser, preview.url, theme);
  const { page } = tab;
  await page.setViewportSize({ width, height: 900 });
  await tab.load();
  const faults = [];
  for (const [query, text] of [
    ['tab=history&from=now-7d', 'Highest: 120% on kafka-1:9404'],
    ['tab=brokers', '6 nodes can restart'],
    ['tab=outlook&safe=rack', 'The largest rack can go from now'],
  ]) {
    await tab.show(`/clusters/main?${query}`);
    await tab.see(text);
    faults.push(...(await tab.barriers()));
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
  await tab.tabTo(page.getByRole('gridcell', { selected: true }));
  // Six hours on is the middle of the busy ones.
  for (let hour = 0; hour < 6; hour++) {
    await page.keyboard.press('ArrowRight');
  }
  await tab.see(/would use 110%/, page.locator('[aria-live]', { hasText: ':00: No.' }));
  expect([faults, tab.takeErrors()]).toEqual([[], []]);
  await page.close();
});
