import type { Page } from 'playwright-core';

/** Opens the preview's panel view. The function that it gives hands the built panel a dashboard's data. */
export async function openPanel(page: Page, previewUrl: string, theme = 'dark') {
  await page.goto(new URL(`/panel?theme=${theme}`, previewUrl).href);
  await page.getByText('The panel waits for data.').waitFor();
  return async (showing: object) => {
    const detail = JSON.stringify({ width: 760, height: 520, ...showing });
    await page.evaluate(`
      dispatchEvent(new CustomEvent('show-panel', { detail: ${detail} }));
      new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))`);
    return page.getByTestId('panel');
  };
}
