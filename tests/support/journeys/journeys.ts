import { apiAt } from '../api';
import { point } from '../cluster-status';
import { eventually } from '../eventually';
import { clusterPage, configurationPage, newTestPage, runPage, runsPage } from './pages';
import { HOSTILE_TOPIC, setStage, STAGING, TOKEN } from './stage';
import type { Tab } from './tab';

// 1 MB/s at every size between the two.
const LIMIT = { formatVersion: 1, brokerCount: 1, points: [point(200, 5000), point(5000, 200)] };
const LOAD = { kind: 'load', bytesPerSecond: 1.5e6, durationSeconds: 200, workers: 1 } as const;

/** What people do, in order, in Chromium on the built bundle. `prepareHost` gives another dist folder than the usual. */
export function describeJourneys(prepareHost?: () => Promise<string>): void {
  const cleanUps: Array<() => unknown> = [];
  let stage: Awaited<ReturnType<typeof setStage>>;
  let tab: Tab;
  let loadId: string;

  beforeAll(async () => {
    stage = await setStage(await prepareHost?.(), cleanUps);
    [tab] = stage.tabs;
  });
  afterEach(() => expect(stage.tabs.flatMap((each) => each.takeErrors())).toEqual([]));
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) {
      await cleanUp();
    }
  });

  /** Brings up a screen in both themes, and has axe look at it. */
  async function audit(bringUp: (each: Tab) => Promise<unknown>) {
    const found = await Promise.all(stage.tabs.map((each) => bringUp(each).then(() => each.barriers())));
    expect(found.flat()).toEqual([]);
  }
  const auditAt = (address: string, text: string | RegExp) =>
    audit((each) => each.show(address).then(() => each.see(text)));

  test('a first visit leads through set-up, which tells a wrong token', async () => {
    await tab.load();
    await tab.link('Connect a runner').click();
    await configurationPage(tab).save(stage.runner.url, 'another-token');
    await tab.see('The token is wrong');
    await configurationPage(tab).save(stage.runner.url, TOKEN);
    await tab.see('watches 3 clusters');
    expect(await tab.page.content()).not.toContain(TOKEN);
    expect(tab.takeErrors(403)).toEqual([]);

    stage.preview.signIn('Editor', 'eve');
    await Promise.all(stage.tabs.map((each) => each.load('/runs')));
    await audit((each) => each.see('No runs yet'));
  });

  test('an Editor starts a search, watches it across a reload, and stops it', async () => {
    const [form, run] = [newTestPage(tab), runPage(tab)];
    await auditAt('/new-test?cluster=production', 'is only watched');
    await audit(async (each) => {
      await each.show('/new-test');
      await each.choice('Quick').check();
      await each.page.locator('summary', { hasText: 'Workload' }).click();
      await newTestPage(each).seePlan(stage.lab.clusterId);
    });
    await form.confirmation.fill('production');
    await form.start.click();
    await tab.see('Type the name exactly');
    await form.confirmation.fill(STAGING);
    await form.submitTwice();
    await run.seeStatus('Running');
    const id = run.id();

    await auditAt('/runs', `A test is loading ${STAGING}.`);
    await tab.link('Watch it').click();
    await tab.page.reload();
    await tab.see(/Started by eve/, run.status);
    await tab.see(/About \d+ min left/, run.status);
    await run.evidenceButton(1).click({ timeout: 120_000 });
    await tab.page.getByRole('img', { name: 'Bracket for 100 B messages' }).waitFor();
    await auditAt(`/runs/${id}?trial=1`, 'Lowest handler idle');

    await tab.button('Stop').click();
    await run.seeStatus('Stopped');
    const saved = await run.download();
    expect(saved).toMatchObject({ id, cluster: STAGING, events: [{ action: 'stop', by: 'eve' }, { action: 'start' }] });
    expect(saved.trials[0].evidence.kafkaVersion).toMatch(/^\d+\.\d+/);
    expect((await stage.runner.api.call('runs')).total).toBe(1);
    const range = { cluster: STAGING, fromMs: Date.parse(saved.startedAt), toMs: Date.now() };
    const marked = { kind: 'load-test', runId: id, fromMs: range.fromMs, toMs: Date.parse(saved.endedAt) };
    expect((await stage.runner.api.call('history', range)).marks).toContainEqual(expect.objectContaining(marked));

    await audit((each) =>
      each
        .button('Resume')
        .click()
        .then(() => each.see('Resume the search')),
    );
    await Promise.all(stage.tabs.map((each) => each.button('Cancel').click()));
  });

  test('hostile cluster and topic names stay text', async () => {
    await tab.link('Open the cluster').click();
    await tab.page.getByRole('heading', { level: 1, name: STAGING }).waitFor();
    await clusterPage(tab).show('scripted');
    await tab.see(HOSTILE_TOPIC, tab.region('Top topics'));
    await tab.link('Clusters').click();
    await tab.link(STAGING).waitFor();
    expect(await tab.page.locator('img[src=x]').count()).toBe(0);
  });

  test('a fixed load is started and stopped by keyboard alone', async () => {
    const [form, { keyboard }] = [newTestPage(tab), tab.page];
    await tab.tabTo(tab.link('New test'));
    await keyboard.press('Enter');
    await tab.tabTo(tab.choice('Search'));
    await keyboard.press('ArrowRight');
    for (const [label, text] of [
      [/^Rate/, '500 kB/s'],
      [/^Duration/, '3 min'],
    ] as const) {
      await tab.tabTo(tab.field(label));
      await keyboard.type(text);
    }
    await form.seePlan('About 3 min');
    await tab.tabTo(form.confirmation);
    await keyboard.type(STAGING);
    await keyboard.press('Enter');
    await runPage(tab).seeStatus('Running');
    await tab.see('500 kB/s of 1 kB for 3 min');
    await tab.tabTo(tab.button('Stop'));
    await keyboard.press('Enter');
    await runPage(tab).seeStatus('Stopped');
    await tab.page.goBack();
    expect(await tab.field(/^Rate/).inputValue()).toBe('500 kB/s');
  });

  test('an Admin imports a limit and activates it, on the record', async () => {
    stage.preview.signIn('Admin', 'ada');
    await Promise.all(stage.tabs.map((each) => each.load('/runs?cluster=production')));
    await audit((each) =>
      each
        .button('Import a limit')
        .click()
        .then(() => each.see('Limit file')),
    );
    await stage.tabs[1].button('Cancel').click();
    // As PowerShell saves it.
    const text = `\uFEFF${JSON.stringify(LIMIT, null, 2).replaceAll('\n', '\r\n')}`;
    await runsPage(tab).importFile('typed.json', Buffer.from(text, 'utf16le'));
    await runsPage(tab).limit(1).getByRole('button', { name: 'Activate' }).click();
    await tab.dialog().getByRole('button', { name: 'Activate' }).click();
    await tab.dialog().waitFor({ state: 'detached' });
    await auditAt('/runs?tab=limits', 'Activated by ada');
    await auditAt('/runs?tab=record', 'Imported limit 1 (typed.json)');
  });

  test('traffic crosses the line', async () => {
    const production = clusterPage(tab);
    await production.show('production');
    await production.seeState('OK');
    // A run silences only the name that it loads, so to `production` this is traffic like any other.
    const order = { cluster: STAGING, confirm: STAGING, idempotencyKey: 'over-the-line', request: LOAD };
    loadId = (await stage.runner.api.call('startRun', order)).id;
    await production.seeState('Over limit');
    await eventually(async () => {
      const [dot] = (await production.chart()).spots('dot-live');
      // In MB/s.
      expect(dot!.rate).toBeGreaterThan(1);
    });
    await tab.see(STAGING, tab.region('Running tests'));
  });

  test('a Viewer can watch, and is refused everything else', async () => {
    stage.preview.signIn('Viewer');
    // The page was loaded by an Admin and still offers Stop, so this refusal is the server's.
    await tab.show(`/runs/${loadId}`);
    await tab.button('Stop').click();
    await tab.see('The test was not stopped');
    const proxy = apiAt(new URL('/api/plugin-proxy/headroom-kafka-app/runner', stage.preview.url).href);
    expect(await proxy.refusal('activateLimit', { id: 1 })).toMatchObject({ status: 403 });

    await Promise.all(stage.tabs.map((each) => each.load('/new-test')));
    await audit((each) => each.see('You may not start a test'));
    expect(await newTestPage(tab).start.isDisabled()).toBe(true);
    await tab.link('Watch it').click();
    await runPage(tab).seeStatus('Running');
    await tab.tabTo(tab.button('Stop'));
    await tab.see('This needs the Editor role');
    await tab.page.keyboard.press('Enter');
    expect(await stage.runner.api.call('run', { id: loadId })).toMatchObject({ status: 'running', isStopping: false });
    expect(stage.tabs.flatMap((each) => each.takeErrors(403))).toEqual([]);
  });

  test('nothing looks live once the runner is lost', async () => {
    const other = stage.tabs[1];
    await clusterPage(other).show('production');
    await clusterPage(other).seeState('Over limit');
    await stage.runner.stop('SIGKILL');

    await runPage(tab).seeStatus('Not live');
    expect(await tab.page.getByRole('progressbar').count()).toBe(0);
    await clusterPage(other).seeState('Not live');
    expect((await clusterPage(other).chart()).spots('dot-live')).toEqual([]);
    await other.see('It may still be running.');
    await auditAt(`/runs/${loadId}`, 'The runner cannot be reached');
    await Promise.all(stage.tabs.map((each) => each.page.close()));
    expect(stage.tabs.flatMap((each) => each.takeErrors(502))).toEqual([]);
  });
}
