import { loadableCluster } from '../../../src/lab/lasting-lab';
import { startLab } from '../../../src/lab/lab';
import { startPreview } from '../../../src/preview/server';
import { launchBrowser } from '../browser';
import { writeConfig } from '../cli';
import { ScriptedBroker, servePage } from '../scripted-broker';
import { startServe } from '../serve';
import { Tab } from './tab';

export const TOKEN = 'token-for-the-journeys';
/** The cluster that may be loaded. */
export const STAGING = '<img src=x onerror=alert(1)> 5%/"&#';
/** Kafka allows no such name, but an exporter's page can hold one. */
export const HOSTILE_TOPIC = '<img src=x onerror=alert(2)>{{x}}';

type CleanUp = () => unknown;

/**
 * One real broker, listed twice: as STAGING, and as `production`, which is only watched. The plugin is not set up yet.
 * Whatever has started is in `cleanUps`, also if a later part fails to.
 */
export async function setStage(distDir: string | undefined, cleanUps: CleanUp[]) {
  const lab = await startLab({ brokers: 1, capBytesPerSecond: 4e6 });
  cleanUps.push(() => lab.stop());
  const scripted = new ScriptedBroker();
  const exporter = await servePage({ page: () => scripted.page().replaceAll('orders', HOSTILE_TOPIC) });
  cleanUps.push(exporter.close);

  const watch = { interval: '1s', window: '5s' };
  const metrics = { exporters: lab.exporters };
  const clusters = {
    [STAGING]: { ...loadableCluster(lab), metrics, watch, caps: { rate: '20MB/s' } },
    production: { metrics, watch },
    scripted: { metrics: { exporters: [exporter.url] }, watch },
  };
  const runner = await startServe(writeConfig({ api: { token: TOKEN }, clusters }), { token: TOKEN });
  cleanUps.push(() => runner.stop());

  const preview = await startPreview({ distDir, role: 'Admin' });
  cleanUps.push(() => preview.close());
  const browser = await launchBrowser();
  cleanUps.push(() => browser.close());
  const tabs = [await Tab.open(browser, preview.url, 'dark'), await Tab.open(browser, preview.url, 'light')] as const;
  return { lab, runner, preview, tabs };
}
