import { never, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import { locationService } from '@grafana/runtime';
import { fireEvent, screen } from '@testing-library/react';
import { isDisabled, ok, press, serve, textOf } from '../../../../tests/support/run-pages';
import { limitRow, runDetail, STARTED_AT } from '../../../../tests/support/simulated-runs';

const pageOf = (items, more = {}) => ok({ items, total: items.length, page: 1, pageSize: 20, ...more });
const event = {
  at: STARTED_AT,
  by: 'ada',
  action: 'activate',
  cluster: 'staging',
  runId: null,
  limitId: 7,
  detail: 'in place of limit 3',
};
const pageText = () => document.body.textContent;

async function open(query, routes, role = 'Admin') {
  const runner = serve(routes);
  await openApp(`/runs${query}`, { role });
  return runner;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('pages through the runs of the cluster in the address', async () => {
  const runs = [runDetail(), runDetail({ id: 'b', status: 'completed' })];
  const { sent } = await open('?cluster=staging', { 'GET runs': pageOf(runs, { total: 5, pageSize: 2 }) });
  expect(pageText()).toMatch(/Search on staging.*Running.*editorAbout 5 min left.*CompletedLimit 7.*1 to 2 of 5/);
  await press('3');
  expect(locationService.getLocation().search).toBe('?cluster=staging&page=3');
  expect(sent('GET runs').at(-1).query).toEqual({ cluster: 'staging', page: '3' });
});

test.each(['0', '-1', 'x', '1e99'])('page=%s is the first page', async (page) => {
  const { sent } = await open(`?page=${page}&tab=nonsense`, { 'GET runs': pageOf([]) });
  expect(sent('GET runs')[0].query).toEqual({ page: '1' });
});

test('without the runner, no run is shown as running', async () => {
  const { loseRunner } = await open('', { 'GET runs': pageOf([runDetail()]) });
  loseRunner();
  await pass(3);
  expect(screen.getByRole('table').textContent).toMatch(/Not live.*unknown$/);
});

describe.each([
  ['runs', '', 'No runs yet'],
  ['limits', '?tab=limits', 'No stored limits yet'],
  ['events', '?tab=record', 'No record yet'],
])('the list of %s', (path, query, whenEmpty) =>
  test.each([
    ['loading', never, 'Asking the runner'],
    ['empty', pageOf([]), whenEmpty],
    ['past its end', pageOf([], { total: 3, page: 9 }), 'There is no page 9'],
    ['unreachable', () => reply(502), 'The runner cannot be reached'],
    ['forbidden', () => reply(403), 'You may not see this'],
  ])('%s', async (_, answer, text) => {
    await open(query, { [`GET ${path}`]: answer });
    expect(pageText()).toContain(text);
  }),
);

test('the record says who did what', async () => {
  await open('?tab=record', { 'GET events': pageOf([event]) });
  expect(pageText()).toContain('Activated limit 7 (in place of limit 3)stagingada');
});

test.each([
  ['Activate', 'activate', 'judged by it at once'],
  ['Dismiss', 'dismiss', 'stays stored'],
  ['Accept', 'accept', 'its alerts can page'],
])('%s first says what follows', async (name, path, consequence) => {
  const post = `POST limits/7/${path}`;
  const { routes, sent } = await open('?tab=limits', {
    'GET limits': pageOf([limitRow({ pendingReason: 'It differs.' })]),
    [post]: ok({}),
  });
  await press(name);
  expect(screen.getByRole('dialog').textContent).toContain(consequence);
  expect(sent(post)).toEqual([]);
  routes['GET limits'] = pageOf([limitRow({ active: true, usedBy: ['production'], events: [event] })]);
  await press(name);
  expect(sent(post)).toHaveLength(1);
  expect(textOf(/^Limit 7/)).toMatch(/Active.*In use forproduction.*Activated by ada/);
});

test("a limit in use gives Cruise Control's file for its cluster", async () => {
  const saved = jest.spyOn(HTMLAnchorElement.prototype, 'click').mockImplementation(() => undefined);
  URL.createObjectURL = () => 'blob:capacity';
  const limits = pageOf([limitRow({ active: true, usedBy: ['production'] })]);
  const file = ok({ fileName: 'capacity-production.json', text: '{}' });
  await open('?tab=limits', { 'GET limits': limits, 'GET capacity-file': file }, 'Viewer');
  await press('For Cruise Control');
  expect(saved.mock.contexts).toMatchObject([{ download: 'capacity-production.json' }]);
  saved.mockRestore();
});

test('an Editor can export a limit, and not change one', async () => {
  const saved = jest.spyOn(HTMLAnchorElement.prototype, 'click').mockImplementation(() => undefined);
  URL.createObjectURL = () => 'blob:limit';
  const file = ok({ fileName: 'limit-7.json', text: '{}' });
  await open('?tab=limits', { 'GET limits': pageOf([limitRow()]), 'GET limits/7/file': file }, 'Editor');
  expect(['Activate', 'Accept', 'Import a limit', 'Export'].map(isDisabled)).toEqual([true, true, true, false]);
  await press('Export');
  expect(saved.mock.contexts).toMatchObject([{ download: 'limit-7.json' }]);
});

test.each(
  [
    ['a wrong file', '{"points":', 1, 'a.json is not JSON.'],
    ['a huge file', ' '.repeat(5_000_001), 0, 'a.json is larger than 5 MB.'],
  ].map(([what, text, posts, message]) => ({ what, text, posts, message })),
)('importing $what names the cause', async ({ text, posts, message }) => {
  const { sent } = await open('?cluster=staging', { 'POST limits': () => refusal(400, 'bad-limit-file', message) });
  await press('Import a limit');
  expect(isDisabled('Import')).toBe(true);
  fireEvent.change(document.querySelector('input[type=file]'), { target: { files: [new File([text], 'a.json')] } });
  await press('Import');
  expect((await screen.findByRole('alert')).textContent).toContain(message);
  expect(sent('POST limits')).toHaveLength(posts);
});
