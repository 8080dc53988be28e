import { locationService } from '@grafana/runtime';
import { act, fireEvent, screen } from '@testing-library/react';
import { never, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import { fill, FLEET, isDisabled, ok, press, serve, textOf } from '../../../../tests/support/run-pages';
import { runDetail, simulatedSearch } from '../../../../tests/support/simulated-runs';
import { isIdempotentByDefault, toRunRequest } from '../../../core/testing/order/run-order';

const FIGURES = { seconds: 5400, diskBytesPerBroker: 8.2e9, budgetBytesPerBroker: 10e9, highestBytesPerSecond: 1e9 };
const plan = ({ body }) =>
  reply(200, {
    ...FIGURES,
    clusterId: 'MkU3',
    brokerCount: 3,
    request: toRunRequest(body.request, 3, { launcher: body.request.launcher ?? 'local', workers: 2 }),
  });

async function open(routes = {}, address = '', role = 'Editor') {
  const runner = serve({ 'POST plans': plan, 'POST runs': ok(runDetail()), ...routes });
  await openApp(`/new-test${address}`, { role });
  await pass(1);
  return runner;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('shows the plan of the defaults, and starts only once the name is typed', async () => {
  const { sent } = await open({
    'POST runs': () => new Promise((resolve) => setTimeout(resolve, 1500, reply(200, runDetail()))),
  });
  expect(textOf('Plan')).toMatch(/About 90 min.*Up to 8.2 GB.*MkU3 \(3 brokers\).*replication factor 3/);
  await fill(/to confirm/, 'Staging');
  await press('Start test');
  expect(textOf('Plan')).toContain('Type the name exactly');
  expect(sent('POST runs')).toEqual([]);

  await fill(/to confirm/, 'staging ');
  await press('Start test');
  expect(sent('POST runs')).toMatchObject([{ body: { ...sent('POST plans')[0].body, confirm: 'staging' } }]);
  expect(isDisabled('Starting…')).toBe(true);
  await pass(1);
  expect(sent('POST plans')).toHaveLength(1);
  expect(locationService.getLocation().pathname).toMatch(/\/runs\/4f2a$/);
});

test("offers the cluster's launchers, and leaves the choice to its config until one is made", async () => {
  const { sent } = await open();
  fireEvent.click(screen.getByText('Advanced'));
  expect(screen.queryByRole('radio', { name: 'Spark' })).toBeNull();
  fireEvent.click(screen.getByRole('radio', { name: 'Kubernetes' }));
  await pass(2);
  expect(sent('POST plans').map(({ body }) => body.request.launcher)).toEqual([undefined, 'kubernetes']);
  expect(textOf('Plan')).toContain('Workers2 (kubernetes)');
});

test("replays the period in the address from the cluster's history, and not one with a gap", async () => {
  const startMs = Date.parse('2026-03-01T02:40:00Z');
  const history = (...minutes) => ({
    points: minutes.map((minute) => ({ atMs: startMs + minute * 60_000, messagesPerSecond: 10, bytesPerSecond: 9000 })),
  });
  const { routes, sent } = await open(
    { 'GET history': ok(history(0, 1, 2)) },
    '?replay=production&start=2026-03-01T02:40Z&end=2026-03-01T02:43Z',
  );
  await fill(/^Multiply by/, '1.5');
  await pass(2);
  expect(textOf('Plan')).toContain('3 min of production from 2026-03-01 02:40:00 UTC, × 1.5');
  expect(sent('POST plans').at(-1).body.request.curve).toMatchObject({ brokerCount: 1, stepSeconds: 60 });

  routes['GET history'] = ok(history(0, 1, 2, 20));
  await fill(/^End/, '2026-03-01T03:01Z');
  await pass(1);
  expect(textOf('Plan')).toContain('Not enough data');
  expect(isDisabled('Start test')).toBe(true);
});

test('a file whose dates could be read in two ways waits for their order', async () => {
  const { sent } = await open();
  fireEvent.click(screen.getByRole('radio', { name: 'Replay' }));
  await pass(1);
  fireEvent.click(screen.getByRole('radio', { name: 'A CSV file' }));
  await pass(1);
  const file = new File(['3/4/2026 10:00,12.5K wr/s,8 Mb/s\n3/4/2026 10:01,12.5K wr/s,8 Mb/s'], 'incident.csv');
  fireEvent.change(document.querySelector('input[accept^=".csv"]'), { target: { files: [file] } });
  await pass(2);
  expect([textOf('Plan'), isDisabled('Start test')]).toEqual([expect.stringContaining('"3/4/2026 10:00"'), true]);

  fireEvent.click(screen.getByRole('radio', { name: 'Month first' }));
  await pass(2);
  await pass(2);
  expect(sent('POST plans').at(-1).body.request.curve).toMatchObject({
    startMs: Date.parse('2026-03-04T10:00Z'),
    rates: Array(2).fill([12_500, 1e6]),
  });
});

test('a changed order cannot start on the plan of the one before', async () => {
  const { routes, sent } = await open();
  await fill(/to confirm/, 'staging');
  routes['POST plans'] = never;
  await fill(/^Message sizes/, '5');
  await fill(/^Message sizes/, '5 kB');
  expect(textOf('Plan')).not.toContain('About 90 min');
  expect(isDisabled('Start test')).toBe(true);
  await pass(1);
  expect(sent('POST plans').map(({ body }) => body.request.sizesBytes)).toEqual([[100, 1000, 10_000], [5000]]);
});

test('a start whose answer was lost is repeated under the same key', async () => {
  const { sent } = await open({ 'POST runs': () => reply(504) });
  await fill(/to confirm/, 'staging');
  await press('Start test');
  expect(textOf('Plan')).toContain('The test may have started');
  await press('Start test');
  const [first, second] = sent('POST runs');
  expect(second.body).toEqual(first.body);
});

test('a mistake in a folded field is named beside the plan', async () => {
  await open();
  await fill(/^Consumer groups/, '11');
  expect(textOf('Plan')).toContain('Consumer groups: Give at most 10.');
  expect(isDisabled('Start test')).toBe(true);
});

test("a refused plan says why in the form's words, and can be asked for again", async () => {
  const { routes } = await open({
    'POST plans': () => refusal(422, 'too-short-for-metrics', 'Use a longer --profile.'),
  });
  expect(textOf('Plan')).toContain('Use a longer “Profile”.');
  expect(isDisabled('Start test')).toBe(true);
  routes['POST plans'] = plan;
  await press('Plan again');
  expect(isDisabled('Start test')).toBe(false);
});

const fleet = (changes) => ({ 'GET clusters': ok({ ...FLEET, ...changes }) });

test.each([
  ['a cluster that is not offered', {}, '?cluster=production', 'Editor', 'Cluster production is only watched.'],
  ['an unknown cluster', {}, '?cluster=gone', 'Editor', 'The runner has no cluster “gone”.'],
  ['a Viewer', {}, '', 'Viewer', 'This needs the Editor role'],
  [
    'a runner without tokens',
    { 'GET me': ok({ product: 'kafka-headroom', needsToken: false }) },
    '',
    'Admin',
    'api.tokenFile',
  ],
  ['a cluster under test', fleet({ running: [runDetail()] }), '', 'Editor', 'the one that editor started'],
  ['several offered clusters', fleet({ clusters: [{ name: 'a' }, { name: 'b' }] }), '', 'Editor', 'Choose a cluster'],
])('with %s, nothing is planned and the page says why', async (_, routes, address, role, reason) => {
  const { sent } = await open(routes, address, role);
  expect(textOf('Plan')).toContain(reason);
  expect(isDisabled('Start test')).toBe(true);
  expect(sent('POST plans')).toEqual([]);
});

test('"Run again" plans what the earlier run did', async () => {
  const earlier = runDetail({ status: 'completed' }, simulatedSearch({ sizesBytes: [512], workload: { acks: '1' } }));
  const { sent } = await open({ 'GET runs/4f2a': ok(earlier) }, '?from=4f2a');
  // It is left out where it is the default, as it is with acks=1.
  const { idempotent, ...workload } = earlier.request.workload;
  expect(sent('POST plans')).toMatchObject([
    { body: { cluster: 'staging', request: { ...earlier.request, workload } } },
  ]);
  expect(isIdempotentByDefault(workload)).toBe(idempotent);
});

test('Back from a run finds the form as it was, and the menu gives a new one', async () => {
  const { sent } = await open({ 'GET runs/4f2a': ok(runDetail()) });
  await fill(/^Message sizes/, '5 kB');
  await fill(/^Consumer groups/, '3');
  await fill(/to confirm/, 'staging');
  await pass(1);
  expect(locationService.getLocation().search).toBe('?cluster=staging&sizesBytes=5+kB&consumerGroups=3');
  await press('Start test');
  expect(locationService.getLocation().pathname).toMatch(/\/runs\/4f2a$/);
  act(() => locationService.getHistory().goBack());
  await pass(2);
  expect(sent('POST plans').at(-1).body.request).toEqual(sent('POST runs')[0].body.request);
  expect(screen.getByLabelText(/^Consumer groups/).closest('details').open).toBe(true);
  expect(screen.getByLabelText(/to confirm/).value).toBe('');

  act(() => locationService.push({ search: '' }));
  await pass(1);
  expect(screen.getByLabelText(/^Message sizes/).value).toBe('100 B, 1 kB, 10 kB');
});

test('a link can hold an emptied field and a switch, and a wrong choice in it breaks nothing', async () => {
  await open({}, '?kind=other&launcher=other&topics=&skipCeilings=true');
  expect(textOf('Plan')).toContain('Topics: Fill this in.');
  expect(screen.getByLabelText(/^Skip the ceilings/).checked).toBe(true);
});

test('what was typed outlasts a lost runner, and nothing can start meanwhile', async () => {
  const { loseRunner } = await open();
  await fill(/^Message sizes/, '5 kB');
  loseRunner();
  await pass(3);
  expect(screen.getByRole('alert').textContent).toContain('The runner cannot be reached');
  expect(screen.getByLabelText(/^Message sizes/).value).toBe('5 kB');
  expect(isDisabled('Start test')).toBe(true);
});

test.each([
  [never, 'Asking the runner'],
  [() => reply(502), 'The runner cannot be reached'],
  [() => reply(403), 'You may not see this'],
])('without the clusters there is no form (%#)', async (answer, text) => {
  await open({ 'GET clusters': answer });
  expect(document.body.textContent).toContain(text);
  expect(screen.queryByRole('button', { name: 'Start test' })).toBeNull();
});
