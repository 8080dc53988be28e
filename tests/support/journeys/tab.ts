import { source as axeSource, type AxeResults } from 'axe-core';
import type { Browser, Locator, Page } from 'playwright-core';
import { openPage } from '../browser';

const MOST_TAB_STOPS = 80;

/** One browser tab with the app in it. Things are found as a user finds them, by role and by name. */
export class Tab {
  private constructor(
    readonly page: Page,
    private readonly errors: string[],
    private readonly appUrl: string,
    readonly theme: string,
  ) {}

  static async open(browser: Browser, appUrl: string, theme: 'dark' | 'light'): Promise<Tab> {
    const { page, errors } = await openPage(browser);
    page.on('dialog', (dialog) => errors.push(`A name ran as a script: ${dialog.message()}`) && dialog.dismiss());
    return new Tab(page, errors, appUrl, theme);
  }

  /** Loads the whole page, as a shared link does. */
  async load(address = ''): Promise<void> {
    await this.page.goto(`${this.appUrl}${address}${address.includes('?') ? '&' : '?'}theme=${this.theme}`);
  }

  /** Moves within the app, which is much quicker than loading it. */
  async show(address: string): Promise<void> {
    await this.page.evaluate((url) => {
      history.pushState(null, '', url);
      dispatchEvent(new PopStateEvent('popstate', { state: null }));
    }, this.appUrl + address);
  }

  region = (name: string | RegExp) => this.page.getByRole('region', { name });
  button = (name: string) => this.page.getByRole('button', { name, exact: true });
  link = (name: string) => this.page.getByRole('link', { name, exact: true }).first();
  field = (label: RegExp) => this.page.getByRole('textbox', { name: label });
  choice = (name: string) => this.page.getByRole('radio', { name });
  dialog = () => this.page.getByRole('dialog');
  see = (text: string | RegExp, within: Locator | Page = this.page) => within.getByText(text).first().waitFor();

  /** Presses Tab until the element has the focus. */
  async tabTo(target: Locator): Promise<void> {
    for (let stops = 0; stops < MOST_TAB_STOPS; stops++) {
      if (await target.evaluate((element) => element === document.activeElement)) {
        return;
      }
      await this.page.keyboard.press('Tab');
    }
    throw new Error(`The keyboard does not reach ${target}.`);
  }

  /** What axe finds serious or critical, apart from the host's stand-in for Grafana's own navigation. */
  async barriers(): Promise<string[]> {
    await this.page.evaluate(`void (window.axe || (0, eval)(${JSON.stringify(axeSource)}))`);
    // Colors are not yet their own while something fades in.
    await this.page.evaluate('Promise.allSettled(document.getAnimations().map(({ finished }) => finished))');
    const { violations } = await this.page.evaluate<AxeResults>(
      `axe.run('main, [role=dialog]', { resultTypes: ['violations'] })`,
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${this.theme}, ${id}: ${node.html} ${node.failureSummary}`));
  }

  /** The console errors since the last call. Chromium logs one for each request that is refused. */
  takeErrors(expectedStatus?: number): string[] {
    return this.errors.splice(0).filter((error) => !error.includes(`status of ${expectedStatus}`));
  }
}
