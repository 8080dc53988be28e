import { locationService } from '@grafana/runtime';
import { screen } from '@testing-library/react';
import { answerWith, openApp, pass, refusal, reply } from '../../tests/support/app';
import { clusterRow, clusterStatus, historyOf } from '../../tests/support/cluster-status';
import { callRunner } from './api/call-runner';
import { links } from './navigation/links';

const RULE = { name: 'Rule', severity: 'critical', meaning: 'It is production.', holdSeconds: 60, comparison: null };

function healthy({ path, query }) {
  const replies = {
    clusters: { clusters: [clusterRow()], sparklineSeconds: 3600, running: [] },
    status: clusterStatus({ name: query.cluster }),
    history: historyOf([0.5], Date.now()),
    alerts: {
      rules: [{ ...RULE, readings: [{ cluster: 'a', broker: null, value: null, threshold: null, holds: false }] }],
    },
    running: { running: [] },
  };
  return replies[path] && reply(200, replies[path]);
}

let answer;
let sent;
const alertText = () => screen.getByRole('alert').textContent;

beforeEach(() => {
  jest.useFakeTimers();
  answer = healthy;
  sent = answerWith((request) => answer(request));
});
afterEach(() => jest.useRealTimers());

describe.each([
  ['Clusters', '', 'It can lose a broker.'],
  ['Cluster', '/clusters/production', 'Traffic in on kafka-1'],
  ['Alerts', '/alerts', 'It is production.'],
])('%s', (_page, address, content) => {
  const open = () => openApp(address, { role: 'Viewer' });

  test('says that it is waiting', async () => {
    answer = () => undefined;
    await open();
    expect(screen.getByRole('status').textContent).toBe('Asking the runner…');
  });

  test('keeps old data but not as live while the runner is lost, and recovers', async () => {
    await open();
    expect(screen.queryByText('Not live')).toBeNull();
    answer = () => reply(502);
    await pass(4);
    expect(alertText()).toMatch(/The runner cannot be reached.*What you see is from [3-5] s ago/);
    expect(screen.getAllByText('Not live').length).toBeGreaterThan(0);
    expect(document.body.textContent).toContain(content);
    answer = healthy;
    await pass(10);
    expect([screen.queryByRole('alert'), screen.queryByText('Not live')]).toEqual([null, null]);
  });

  test('is not live after the computer has slept', async () => {
    await open();
    answer = () => undefined;
    jest.setSystemTime(Date.now() + 40_000);
    await pass(1);
    expect(alertText()).toContain('Waiting for the runner');
    expect(screen.getAllByText('Not live').length).toBeGreaterThan(0);
  });

  test('takes its data away from a user who loses the role', async () => {
    await open();
    answer = () => reply(403, { message: 'Access denied', accessErrorId: 'ACE0123456789' });
    await pass(3);
    expect(alertText()).toMatch(/You may not see this.*Access denied/);
    expect(document.body.textContent).not.toContain(content);
  });
});

test.each([
  ['an unreachable runner', () => reply(502), 'The runner cannot be reached'],
  ['a wrong token', () => refusal(403, 'bad-token', 'Wrong token.'), /refused the token.*Open configuration/],
  ['a wrong address', () => reply(404), 'No runner answers at that address'],
  ['a login page at the address', () => reply(200, '<html>Sign in</html>'), 'Something else answers'],
  ['another API at the address', () => reply(200, { status: 'ok' }), 'Something else answers'],
  ['a web server that forbids', () => reply(403, '<html>Forbidden</html>'), /No runner.*refuses the request. Check/],
  ['an API that forbids', () => reply(403, { message: 'Access denied' }), /No runner answers.*Open configuration/],
  ['an API that takes no such request', () => reply(400, 'Bad request'), 'Something else answers'],
  ['a service with a login', ({ path }) => reply(path.endsWith('rotate') ? 200 : 401), /No runner.*a login of its own/],
  ['a session that has ended', () => reply(401, { messageId: 'session.token.rotate' }), 'Sign in to Grafana again'],
  ['a fault in the runner', () => refusal(500, 'internal', 'Disk full.'), /The runner failed.*Disk full\./],
  ['a lost network', () => Promise.reject(new TypeError('Failed to fetch')), 'Grafana cannot be reached'],
])('names %s, and goes on doing so during the next attempt', async (_name, fail, words) => {
  answer = fail;
  await openApp();
  answer = () => undefined;
  await pass(3);
  expect(alertText()).toMatch(words);
});

test('gives up on a poll that hangs', async () => {
  answer = () => undefined;
  await openApp();
  await pass(8);
  expect(alertText()).toContain('did not answer within 8 s');
});

test.each(['safeHours', 'rolling', 'estimate', 'fit', 'drift'])(
  'waits for %s, which reads weeks of history, and does not call the runner lost',
  async (route) => {
    answer = () => undefined;
    const failed = jest.fn();
    callRunner(route, { cluster: 'production' }).catch(failed);
    await pass(30);
    expect(failed).not.toHaveBeenCalled();
    await pass(61);
    expect(failed).toHaveBeenCalledWith(expect.objectContaining({ kind: 'unreachable' }));
  },
);

test('sends a POST once, whatever becomes of it', async () => {
  answer = () => reply(502);
  await expect(callRunner('stopRun', { id: '7' })).rejects.toMatchObject({ kind: 'unreachable' });
  await pass(10);
  expect(sent).toMatchObject([{ method: 'POST', path: 'runs/7/stop' }]);
});

test('a write goes through once Grafana has renewed the session', async () => {
  answer = () => reply(sent.length === 1 ? 401 : 200, {});
  await callRunner('stopRun', { id: '7' });
  expect(sent.map(({ path }) => path)).toEqual(['runs/7/stop', '/api/user/auth-tokens/rotate', 'runs/7/stop']);
});

test.each(['production', 'eu.1-a', '..', '100%', 'a/b?c#d&e=+', '<img src=x onerror=alert(1)>', 'größe'])(
  'the link to a cluster named %s opens it, and the name stays text',
  async (name) => {
    await openApp(links.cluster(name).replace('/a/headroom-kafka-app', ''));
    expect(screen.getByRole('heading', { level: 1 }).textContent).toBe(name);
    expect(sent).toContainEqual(expect.objectContaining({ path: 'status', query: { cluster: name } }));
    expect(document.querySelector('img')).toBeNull();
  },
);

test("the app's own address opens the list, with its filters", async () => {
  await openApp('?search=prod');
  expect(locationService.getLocation()).toMatchObject({ pathname: links.clusters(), search: '?search=prod' });
  expect(screen.getByRole('table', { name: 'Clusters' }).textContent).toContain('production');
});

test("an alert's link opens its cluster", async () => {
  await openApp('?cluster=production');
  expect(locationService.getLocation().pathname).toBe(links.clusters());
  expect(screen.getByLabelText('Resources').textContent).toContain('kafka-150%');
});

test('an unknown page says so', async () => {
  await openApp('/nowhere');
  expect(screen.getByText('There is no such page')).toBeTruthy();
});

test.each([
  ['Admin', ['/plugins/headroom-kafka-app?page=configuration']],
  ['Viewer', []],
])('a first visit shows the steps to the %s, and asks nothing', async (role, hrefs) => {
  await openApp('/alerts', { role, runnerUrl: '' });
  expect(screen.getByRole('listitem', { current: 'step' }).textContent).toContain('Start a runner');
  expect(screen.queryAllByRole('link').map((link) => link.getAttribute('href'))).toEqual(hrefs);
  expect(sent).toEqual([]);
});
