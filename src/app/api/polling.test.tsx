import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, refusal, reply } from '../../../tests/support/app';
import { clusterRow, clusterStatus, historyOf } from '../../../tests/support/cluster-status';
import { runDetail } from '../../../tests/support/simulated-runs';

const REASON = 'One user or script may make 1 request a second.';
const limited = () => refusal(429, 'too-many-requests', REASON);

function healthy({ path }) {
  const replies = {
    clusters: { clusters: [clusterRow({ headroomRatio: 0.5 })], sparklineSeconds: 3600, running: [] },
    status: clusterStatus(),
    history: historyOf([0.5], Date.now()),
    running: { running: [] },
    'runs/4f2a': runDetail({ status: 'completed', cluster: 'production' }),
  };
  return replies[path] ? reply(200, replies[path]) : refusal(500, 'internal', 'Not scripted.');
}

let answer;
let sent;
const text = () => document.body.textContent;

async function countRequests(seconds) {
  const before = sent.length;
  await pass(seconds);
  return sent.length - before;
}

beforeEach(() => {
  jest.useFakeTimers();
  answer = healthy;
  sent = answerWith((request) => answer(request));
});
afterEach(() => jest.useRealTimers());

test.each([
  ['the runner', limited, REASON],
  ['a proxy', () => reply(429, 'Slow down'), 'a proxy on the way'],
])('while %s limits requests, a cluster is not live and says why, until it recovers', async (_who, refuse, reason) => {
  await openApp('/clusters/production');
  answer = refuse;
  await pass(3);
  expect(screen.getByRole('alert').textContent).toMatch(new RegExp(`Too many requests.*${reason}.*is from \\d s ago`));
  expect(screen.getByLabelText('State').textContent).toMatch(/^Not live/);
  expect(screen.queryByTestId('dot-live')).toBeNull();
  answer = healthy;
  await pass(9);
  expect([screen.queryByRole('alert'), screen.getByLabelText('State').textContent.slice(0, 2)]).toEqual([null, 'OK']);
});

test('a page that is refused from the start shows no state', async () => {
  answer = limited;
  await openApp();
  expect(screen.getByRole('alert').textContent).toContain(REASON);
  expect(screen.queryByRole('table')).toBeNull();
});

test('the busiest page makes under two requests a second, and fewer while they are refused', async () => {
  await openApp('/clusters/production?from=now-5m');
  const usual = await countRequests(60);
  answer = limited;
  const refused = await countRequests(60);
  expect(usual).toBeLessThan(120);
  expect(refused).toBeLessThan(usual);
  expect(refused).toBeGreaterThan(20);
});

test('what is asked only once is asked again after a rate limit, and then no more', async () => {
  answer = (request) => (request.path === 'runs/4f2a' ? limited() : healthy(request));
  await openApp('/new-test?from=4f2a');
  expect(text()).toContain(REASON);
  answer = healthy;
  await pass(20);
  expect(screen.getByLabelText(/^Message sizes/)).toBeTruthy();
  expect(sent.filter(({ path }) => path === 'runs/4f2a')).toHaveLength(2);
});

test.each([
  ['/clusters/production', 'history'],
  ['/new-test?from=4f2a', 'runs/4f2a'],
  ['/runs/4f2a', 'clusters'],
])('on %s, %s is asked for again as soon as the runner is back', async (address, route) => {
  answer = (request) => (request.path === route ? reply(502) : healthy(request));
  await openApp(address);
  await pass(5);
  answer = healthy;
  sent.length = 0;
  await pass(2.5);
  expect(sent.map(({ path }) => path)).toContain(route);
  expect(text()).not.toContain('Check that it is running');
});

test("a run's chart does not pass the default headroom line off as the cluster's", async () => {
  answer = (request) => (request.path === 'clusters' ? limited() : healthy(request));
  await openApp('/runs/4f2a');
  expect(text()).toContain(`the cluster's own is not known. ${REASON}`);
  answer = healthy;
  await pass(9);
  expect(text()).toContain('Headroom line, 50%');
  expect(text()).not.toContain(REASON);
});

test('typing makes one request, and not one for each key', async () => {
  await openApp('/plan');
  for (const value of ['1%', '12%', '123%']) {
    fireEvent.change(screen.getByLabelText(/^Growth/), { target: { value } });
    await pass(0.5);
  }
  await pass(1);
  expect(sent.filter(({ query }) => query.growthRatio).map(({ query }) => query.growthRatio)).toEqual(['1.23']);
});
