import { readFile } from 'node:fs/promises';
import { readChart } from '../chart-reading';
import type { Tab } from './tab';

export const configurationPage = (tab: Tab) => ({
  async save(runnerUrl: string, token: string) {
    await tab.field(/^Address/).fill(runnerUrl);
    if (await tab.button('Reset').isVisible()) {
      await tab.button('Reset').click();
    }
    await tab.page.getByLabel(/^Token/).fill(token);
    await Promise.all([tab.page.waitForEvent('load'), tab.button('Save and test').click()]);
  },
});

export const clusterPage = (tab: Tab) => ({
  show: (name: string) => tab.show(`?cluster=${encodeURIComponent(name)}`),
  seeState: (name: string) => tab.region('State').getByRole('heading', { name, exact: true }).waitFor(),
  chart: async () => readChart(await tab.page.getByRole('img', { name: /^Safe region/ }).innerHTML()),
});

export const newTestPage = (tab: Tab) => ({
  confirmation: tab.field(/to confirm$/),
  start: tab.button('Start test'),
  seePlan: (text: string | RegExp) => tab.see(text, tab.region('Plan')),
  /** Both go out before the page can disable its button. */
  submitTwice: () =>
    tab.button('Start test').evaluate(({ form }: HTMLButtonElement) => [1, 2].forEach(() => form!.requestSubmit())),
});

export const runPage = (tab: Tab) => ({
  id: () => /\/runs\/(\w+)/.exec(tab.page.url())![1]!,
  status: tab.region('Status'),
  seeStatus: (name: string) => tab.region('Status').getByRole('heading', { name, exact: true }).waitFor(),
  evidenceButton: (trial: number) => tab.button(`Evidence of trial ${trial}`),
  async download() {
    await tab.button('Download').click();
    const item = tab.page.getByRole('menuitem', { name: /JSON/ });
    const [file] = await Promise.all([tab.page.waitForEvent('download'), item.click()]);
    return JSON.parse(await readFile(await file.path(), 'utf8'));
  },
});

export const runsPage = (tab: Tab) => ({
  limit: (id: number) => tab.region(new RegExp(`^Limit ${id} of`)),
  /** In the open dialog. */
  async importFile(name: string, buffer: Buffer) {
    await tab.dialog().locator('input[type=file]').setInputFiles({ name, mimeType: 'application/json', buffer });
    await tab.button('Import').click();
  },
});
