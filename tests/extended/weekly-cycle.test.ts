/** Weeks of three brokers in a real Prometheus: when they can go, and what the chart shows of their past. */
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { gapAt } from '../../src/core/planning/history/points';
import { openStore } from '../../src/runner/store/store';
import { runCli, tempFolder, writeConfig } from '../support/cli';
import { eventually } from '../support/eventually';
import { failure } from '../support/failure';
import { startServe } from '../support/serve';
import { NOON_MS, PAST, stageWeeks } from '../support/staged-weeks';

jest.setTimeout(180_000);

let stage, runner, config;
beforeAll(async () => {
  stage = await stageWeeks();
  const dataDir = tempFolder();
  const store = openStore(dataDir);
  // Prometheus has nothing of this time.
  const traffic = { messagesPerSecond: 90_000, bytesPerSecond: 90e6, brokerCount: 3, utilization: 0.9 };
  const recorded = { ...traffic, busiestBroker: 'kafka-2:9404', resources: { boundary: 1.1 } };
  store.history.record('main', { ...gapAt(PAST.unscraped + 10 * MINUTE_MS), ...recorded });
  store.close();
  config = writeConfig({ dataDir, clusters: { main: stage.cluster } });
  runner = await startServe(config);
  await eventually(async () => expect((await runner.status('main')).canLoseBroker.verdict).toBe('yes'), 90_000);
});
afterAll(() => Promise.all([runner?.stop(), stage?.stop()]));

const run = (flags: string) => runCli(['can-lose', 'main', '--window', '2s', '--config', config, ...flags.split(' ')]);
const iso = (atMs: number) => new Date(atMs).toISOString();

describe('a cluster that can lose a rack at 60% now, and would be at 110% at its noon', () => {
  const rack = '--scenario largest-rack --json';
  const shareIn = ({ survivors }) => survivors[0].after.value;

  it('says no at the peak, in the command and the route', async () => {
    const { exitCode, json } = await run(`${rack} --at peak`);
    expect([exitCode, json.verdict, shareIn(json)]).toEqual([1, 'no', expect.closeTo(1.1, 1)]);
    expect((Date.parse(json.at) - NOON_MS) % DAY_MS).toBeLessThan(3 * HOUR_MS);
    const { outcomes } = await runner.api.call('canLose', { cluster: 'main', rack: 'a', at: 'peak' });
    expect([outcomes[0].verdict, shareIn(outcomes[0])]).toEqual(['no', expect.closeTo(1.1, 1)]);
  });

  it('says yes for now, and when the cycle ends that', async () => {
    const until = { at: iso(NOON_MS), verdict: 'no' };
    // It does not wait long for the history, which a slow machine may not have read by then.
    await eventually(async () => {
      const { exitCode, json } = await run(rack);
      expect([exitCode, shareIn(json), json.until]).toMatchObject([0, expect.closeTo(0.6, 1), until]);
      expect((await runner.api.call('canLose', { cluster: 'main' })).outcomes[0].until).toMatchObject(until);
    });
  });

  it('has a window open until then, and the next for longer work after it', async () => {
    const { exitCode, json } = await run(`${rack} --hours --timezone Asia/Tokyo`);
    expect([exitCode, json]).toMatchObject([0, { timeZone: 'Asia/Tokyo', isOpen: true, next: { to: iso(NOON_MS) } }]);
    const longer = await runner.api.call('safeHours', { cluster: 'main', forSeconds: 8 * 3600 });
    expect(longer).toMatchObject({ isOpen: false, next: { from: iso(NOON_MS + 3 * HOUR_MS) } });
  });

  it('draws the week in the terminal', async () => {
    const { exitCode, stdout } = await run('--hours --for 8h --timezone UTC');
    expect([exitCode, stdout.match(/^\w{3} \w{3} \d+ .*[+x]$/gm).length >= 7]).toEqual([1, true]);
  });

  it('can be restarted now, and not throughout the day', async () => {
    const { exitCode, json } = await run('--rolling --json');
    expect([exitCode, json.steps.map(({ brokers }) => brokers).join(' ')]).toEqual([0, '1002 1003 1 2 3 1001']);
    expect((await runner.api.call('rolling', { cluster: 'main', forSeconds: 86_400 })).verdict).toBe('no');
  });
});

it('refuses a time or a zone that it cannot read', async () => {
  const answers = await Promise.all(
    ['--at noon', '--hours --timezone Mars/Olympus', '--together 2', '--for 8d'].map(run),
  );
  expect(answers.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 2]);
  for (const wrong of [{ at: '12:00' }, { timeZone: 'Mars/Olympus' }, { at: '2001-01-01T00:00Z' }]) {
    await expect(runner.api.call('canLose', { cluster: 'main', ...wrong })).rejects.toThrow(/zone|7 days/);
  }
  expect((await run('--hours --rack z --json')).json.error).toEqual(failure('unknown-broker', 'z'));
});

describe.each([1, 24, 24 * 7, 24 * 90])('a chart of %d hours', (hours) => {
  /** Once it is read whole. */
  const around = (atMs: number) =>
    eventually(async () => {
      const range = { fromMs: atMs - (hours * HOUR_MS) / 2, toMs: atMs + (hours * HOUR_MS) / 2, points: 400 };
      const chart = await runner.api.call('history', { cluster: 'main', ...range });
      expect(chart.note ?? '').not.toMatch(/still/);
      const near = chart.points.filter((point) => Math.abs(point.atMs - atMs) <= chart.stepMs + 5 * MINUTE_MS);
      return { ...chart, peak: near.reduce((a, b) => (b.busiestUtilization > a.busiestUtilization ? b : a)) };
    });

  it('shows two minutes of one broker at 120%, which only its own series hold', async () => {
    const { peak } = await around(PAST.spike);
    expect(peak).toMatchObject({ busiestUtilization: expect.closeTo(1.2, 1), busiestBroker: 'kafka-1:9404' });
    expect(peak.utilization).toBeLessThan(0.75);
  });

  it('shows a peak that only the store holds', async () => {
    const { peak } = await around(PAST.unscraped + 10 * MINUTE_MS);
    expect(peak).toMatchObject({
      utilization: expect.closeTo(0.9),
      busiestUtilization: expect.closeTo(1.1),
      busiestBroker: 'kafka-2:9404',
    });
  });

  it("shows a peak that only the runner's series hold, by today's limit", async () => {
    const { peak } = await around(PAST.runnerOnly);
    expect(peak).toMatchObject({ utilization: expect.closeTo(0.8), busiestUtilization: expect.closeTo(1) });
  });

  it('marks a restart', async () => {
    const { marks, stepMs } = await around(PAST.restart);
    const restarts = marks.filter(({ kind }) => kind === 'restart');
    expect(restarts).toMatchObject([{ text: 'kafka-0:9404 restarted' }]);
    expect(Math.abs(restarts[0].fromMs - PAST.restart)).toBeLessThanOrEqual(stepMs + 5 * MINUTE_MS);
  });
});
