import { never, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import { locationService } from '@grafana/runtime';
import { screen, within } from '@testing-library/react';
import { fill, isDisabled, ok, press, serve, textOf } from '../../../../tests/support/run-pages';
import { runDetail, simulatedSearch } from '../../../../tests/support/simulated-runs';
import { replayOutcome } from '../../../core/testing/replay/outcome';

async function open(run, { routes = {}, query = '', role = 'Editor' } = {}) {
  const runner = serve({ 'GET runs/4f2a': ok(run), ...routes });
  await openApp(`/runs/4f2a${query}`, { role });
  return runner;
}

const trialRows = () =>
  within(screen.getByRole('table', { name: 'Trials' }))
    .getAllByRole('row')
    .slice(1);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('while it runs', () => {
  test('shows who started it, the time left, the bracket, and each trial with its cause', async () => {
    await open(runDetail());
    expect(textOf('Status')).toMatch(/^RunningAbout 5 min leftObserving 40 producers\..*Started by editor/);
    expect(textOf('Brackets')).toMatch(
      /100 B messages5% wideCongested at 65 MB\/sSafe at 61.9 MB\/s.*1 kB messagesWaiting/,
    );
    expect(trialRows().at(-1).textContent).toMatch(/65 MB\/s62.5 MB\/s96%Congestedfalling behind$/);
    expect(screen.getByTestId('step-next')).toBeTruthy();
  });

  test('lists the workers, missing ones first, and none as live once the runner is lost', async () => {
    const figures = { bytesPerSecond: 30e6, cpuRatio: 0.42, lagMs: 12.4 };
    const workers = Array.from({ length: 12 }, (_, pid) => ({ host: 'node-a', pid, state: 'loading', ...figures }));
    const lost = { host: '<b>z', pid: 99, state: 'missing', bytesPerSecond: null, cpuRatio: null, lagMs: null };
    const { loseRunner } = await open(runDetail({ workers: [...workers, lost] }));
    expect(textOf('Workers')).toMatch(/<b>z process 99Missing(unknown){3}node-a process 0Loading30 MB\/s42%12 ms/);
    expect(textOf('Workers')).not.toContain('process 11');
    await press('Show all 13');
    expect(textOf('Workers')).toContain('process 11');
    loseRunner();
    await pass(10);
    expect(textOf('Workers')).not.toContain('Loading');
  });

  test('draws higher rates higher, in a band that narrows', async () => {
    await open(
      runDetail(
        { status: 'completed' },
        simulatedSearch({ sizesBytes: [1000], strategy: 'bisect', skipCeilings: true }),
      ),
    );
    const spans = [
      ...screen
        .getByTestId('band')
        .getAttribute('d')
        .matchAll(/,([\d.]+)H[\d.]+V([\d.]+)/g),
    ];
    const heights = spans.map(([, top, bottom]) => bottom - top);
    expect(heights).toEqual(heights.toSorted((a, b) => b - a));
    expect(heights.at(-1)).toBeGreaterThan(0);
    expect(heights.at(-1)).toBeLessThan(heights[0] / 10);
  });

  test('stops on one press, and follows the runner to the end', async () => {
    const { routes, sent } = await open(runDetail(), { routes: { 'POST runs/4f2a/stop': ok({}) } });
    routes['GET runs/4f2a'] = ok(runDetail({ isStopping: true }));
    await press('Stop');
    expect(sent('POST runs/4f2a/stop')).toHaveLength(1);
    expect(textOf('Status')).toMatch(/^Stopping/);
    routes['GET runs/4f2a'] = ok(runDetail({ status: 'stopped', reason: 'It was asked to stop.' }));
    await pass(3);
    expect(textOf('Status')).toMatch(/^StoppedIt was asked to stop. Its trials are kept/);
  });

  test('without the runner it is not live, and a failed stop says what else to do', async () => {
    const { loseRunner } = await open(runDetail(), { routes: { 'POST runs/4f2a/stop': never } });
    loseRunner();
    await pass(3);
    expect(textOf('Status')).toMatch(/^Not liveIt may still be loading the cluster/);
    expect([screen.queryByRole('progressbar'), screen.queryByTestId('step-next')]).toEqual([null, null]);
    await press('Stop');
    expect(document.body.textContent).toMatch(/The test was not stopped.*kafka-headroom runs stop 4f2a/);
  });
});

describe('afterwards', () => {
  test("shows the limit and its boundary, and the address holds the trial's evidence that is open", async () => {
    await open(runDetail({ status: 'completed' }), { query: '?trial=1' });
    expect(textOf('Status')).toContain('That limit is not active');
    expect(textOf(/^Limit 7/)).toContain('At 100 B619,000 msg/s, 61.9 MB/s');
    expect(screen.getAllByTestId('mark-measured')).toHaveLength(3);
    expect(textOf('Boundary')).not.toContain('Traffic unknown');
    expect(textOf('Trials')).toMatch(/acknowledged 96% of the offered rate.*Producers' p99unknown/);
    await press('Evidence of trial 2');
    expect(locationService.getLocation().search).toBe('?trial=2');
    await press('Run again');
    expect(locationService.getLocation()).toMatchObject({
      pathname: expect.stringMatching(/new-test$/),
      search: expect.stringMatching(/^\?from=4f2a/),
    });
  });

  test("the generator's ceiling is not shown as the cluster's", async () => {
    const search = simulatedSearch({ sizesBytes: [100], skipCeilings: true }, { generatorRate: 400_000 });
    await open(runDetail({ status: 'completed' }, search));
    expect(textOf('Status')).toContain('did not reach the limit');
    expect(textOf('Brackets')).toContain('Limit not reachedInconclusive at');
    expect(screen.getByTestId('band').getAttribute('d')).toMatch(/^(M[\d.]+,0H[^M]+)+$/);
    expect(textOf(/^Limit 7/)).toContain('At 100 Bat least');
  });

  test.each([
    ['at-least', (trials) => trials, /Limit not reachedHeld back by something else at/],
    ['measured', (trials) => trials, /Closed to \d%Congested at/],
    ['measured', (trials) => trials.filter(({ verdict }) => verdict === 'safe'), /As in the last limit/],
  ])('the bracket of a point that is %s says the same as the limit (%#)', async (bound, kept, words) => {
    const { limit, trials, request } = simulatedSearch({ sizesBytes: [100], skipCeilings: true });
    const search = { request, trials: kept(trials), limit: { ...limit, points: [{ ...limit.points[0], bound }] } };
    await open(runDetail({ status: 'completed' }, search));
    expect(textOf('Brackets')).toMatch(words);
  });

  test('a fixed load leads with its verdict', async () => {
    const { request, trials } = runDetail();
    const load = {
      kind: 'load',
      messageBytes: 100,
      bytesPerSecond: 'max',
      durationSeconds: 30,
      workload: request.workload,
    };
    await open(
      runDetail({ status: 'completed', request: load, trials: [trials[0]], verdict: 'congested', limit: null }),
    );
    expect(textOf('Status')).toMatch(/^CongestedEach broker was offered 65 MB\/s, and delivery was 62.5 MB\/s/);
    expect(textOf('Evidence')).toContain('acknowledged 96%');
    expect(screen.queryByRole('region', { name: 'Brackets' })).toBeNull();
  });

  test("resuming asks for the cluster's name, and shows a refusal", async () => {
    const routes = { 'POST runs/4f2a/resume': () => refusal(409, 'not-resumable', 'It has 4 brokers now.') };
    const { sent } = await open(runDetail({ status: 'interrupted' }), { routes });
    await press('Resume');
    await press('Resume search');
    expect(sent('POST runs/4f2a/resume')).toEqual([]);
    await fill(/to confirm/, 'staging');
    await press('Resume search');
    expect(sent('POST runs/4f2a/resume')).toMatchObject([{ body: { confirm: 'staging' } }]);
    expect(screen.getByRole('dialog').textContent).toContain('It has 4 brokers now.');
  });

  test('a failure is shown whole', async () => {
    const reason = 'Set-up failed.\nTopic a has no leader.';
    await open(runDetail({ status: 'failed', reason, trials: [] }));
    expect(textOf('Status')).toMatch(/^FailedSet-up failed.\nTopic a has no leader.Started by/);
    expect(textOf('Trials')).toContain('It ended before any trial did.');
  });
});

test.each([
  ['running', ['Stop']],
  ['stopped', ['Resume', 'Run again']],
])('a Viewer cannot act on a %s run', async (status, names) => {
  await open(runDetail({ status }), { role: 'Viewer' });
  expect(names.filter(isDisabled)).toEqual(names);
});

test.each([
  [never, 'Asking the runner'],
  [() => refusal(404, 'unknown-run', 'No.'), 'There is no run “4f2a”'],
  [() => reply(502), 'The runner cannot be reached'],
  [() => reply(403), 'You may not see this'],
])('without the run, the page says why (%#)', async (answer, text) => {
  await open(null, { routes: { 'GET runs/4f2a': answer } });
  expect(document.body.textContent).toContain(text);
  expect(screen.queryByRole('region', { name: 'Status' })).toBeNull();
});

test('a replay says when it congested, and draws what was delivered beside the input', async () => {
  const { request: search, trials } = simulatedSearch();
  const curve = {
    source: 'production',
    startMs: 0,
    isUtc: false,
    stepSeconds: 60,
    brokerCount: 1,
    rates: [
      [1, 6e7],
      [1, 7e7],
    ],
  };
  const request = { kind: 'replay', curve, multiplier: 1, workload: search.workload, launcher: 'local', workers: 1 };
  const steps = ['safe', 'congested'].map((verdict, index) => ({
    ...trials.find((trial) => trial.verdict === verdict),
    ...{ purpose: 'replay', atSeconds: 60 * index },
  }));
  const run = { request, trials: steps, status: 'completed' };
  await open({ ...runDetail(run), limit: null, verdict: 'congested', replay: replayOutcome(request, run) });
  expect(textOf('Status')).toMatch(/^CongestedIt first congested at 00:01:00, 60 s in/);
  expect(screen.getAllByTestId('replay-congested')).toHaveLength(1);
  expect(screen.getByTestId('delivered').getAttribute('d')).toMatch(/^M[\d.,]+H[\d.]+L[\d.,]+H[\d.]+$/);
});

test('a study draws the limit against its factor, and links its other runs', async () => {
  const point = (rate, bound) => [{ messageBytes: 100, payloadBytesPerSecond: rate, bound }];
  const rows = [
    { value: '1', runId: 'aaaa', status: 'completed', points: point(60e6, 'at-least') },
    { value: '3', runId: '4f2a', status: 'completed', points: point(30e6, 'measured') },
    { value: '5', runId: null, status: null, points: [] },
  ];
  await open(
    runDetail({ status: 'completed', study: { factor: 'topics', rows, findings: ['It matters.'], assumptions: [] } }),
  );
  expect(textOf('The limit against topics')).toMatch(
    /It matters.*1At least 60 MB\/s.*3 \(this run\)30 MB\/s.*5not begun/,
  );
  expect(screen.getByRole('link', { name: '1' }).getAttribute('href')).toMatch(/runs\/aaaa$/);
});
