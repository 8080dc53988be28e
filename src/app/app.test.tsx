import { locationService, setBackendSrv } from '@grafana/runtime';
import { act, render, screen, within } from '@testing-library/react';
import { clusterStatus, LIMIT, point, sample, searchWith } from '../../tests/support/cluster-status';
import { backend } from '../preview/host/backend';
import { App } from './app';

const CLUSTERS = '/api/plugin-proxy/headroom-kafka-app/runner/clusters';
const never = () => new Promise(() => undefined);
const reply = (status, body = '') => ({
  status,
  ok: status === 200,
  text: async () => (typeof body === 'string' ? body : JSON.stringify(body)),
});

let answer;
let requested;

function serve(...clusters) {
  answer = (url) => {
    const cluster = clusters.find(({ name }) => url === `${CLUSTERS}/${encodeURIComponent(name)}`);
    return url === CLUSTERS ? reply(200, { clusters }) : reply(cluster ? 200 : 404, cluster);
  };
}

async function pass(seconds) {
  for (let tenths = 0; tenths < seconds * 10; tenths += 5) {
    await act(() => jest.advanceTimersByTimeAsync(500));
  }
}

async function open(query = '', jsonData = { runnerUrl: 'http://runner:9464' }) {
  locationService.push(`/a/headroom-kafka-app${query}`);
  render(<App meta={{ jsonData }} />);
  await pass(1);
}

const textOf = (label) => screen.getByLabelText(label).textContent;
const stateWord = () => within(screen.getByLabelText('State')).getByRole('heading').textContent;

function expectNotLive() {
  expect(stateWord()).toBe('Not live');
  expect(textOf('State')).toContain('Last known state: OK.');
  expect(textOf('Utilization')).toContain('Last known utilization');
  expect(textOf('Brokers')).toContain('Not live');
  expect(screen.queryByTestId('dot-live')).toBeNull();
  expect(screen.getByTestId('dot-last-known')).toBeTruthy();
}

beforeEach(() => {
  jest.useFakeTimers();
  requested = [];
  setBackendSrv(backend);
  globalThis.fetch = async (url) => {
    if (url.endsWith('.svg')) {
      return never();
    }
    requested.push(url);
    return answer(url);
  };
});
afterEach(() => jest.useRealTimers());

describe('a cluster', () => {
  test('shows its state, utilization, brokers and limit, read only through the plugin proxy', async () => {
    serve(clusterStatus());
    await open();
    expect(stateWord()).toBe('OK');
    expect(textOf('State')).toContain('It can lose a broker.');
    expect(textOf('Utilization')).toBe('Utilization50%Bound by traffic in.');
    expect(textOf('Brokers')).toMatch(/kafka-1 Up50%25,00025 MB\/s70%0$/);
    expect(textOf('Limit per broker')).toMatch(/at least 6,000 msg.*Bytes outunchecked.*search 4f2a on staging/);
    expect(new Set(requested)).toEqual(new Set([CLUSTERS, `${CLUSTERS}/production`]));
  });

  test('follows the runner as its state changes', async () => {
    serve(clusterStatus());
    await open();
    serve(
      clusterStatus({
        state: 'congested',
        problems: [{ code: 'handlers-busy', state: 'congested', message: 'kafka-1 is busy.' }],
      }),
    );
    await pass(3);
    expect(stateWord()).toBe('Congested');
    expect(textOf('Problems')).toBe('kafka-1 is busy.');
  });

  test('keeps blind spots apart from the problems that set the state', async () => {
    const problems = [{ code: 'limit-lacks-produce-p99', state: null, message: 'Slow writes go unseen.' }];
    serve(clusterStatus({ problems, window: { seconds: 300, observedSeconds: 30 } }));
    await open();
    expect(screen.queryByLabelText('Problems')).toBeNull();
    expect(textOf('Blind spots and remarks')).toMatch(/only 30 s of the 5 min.*Slow writes go unseen/);
  });

  test('says "at most" and why the figure is soft', async () => {
    serve(clusterStatus({ limit: { ...LIMIT, provisional: true }, traffic: sample(10_000, 3000) }));
    await open();
    expect(textOf('Utilization')).toMatch(/at most 50%.*did not reach the limit and the limit is provisional/);
    expect(textOf('Limit per broker')).toContain('Provisional');
  });

  test('warns that the dot understates the load when a ceiling binds', async () => {
    serve(clusterStatus({ limit: { ...LIMIT, ceilings: { bytesOut: { perSecond: 100e6, bound: 'measured' } } } }));
    await open();
    expect(textOf('Utilization')).toContain('90%Bound by bytes out.');
    expect(textOf('Safe region')).toContain('less room than the dot suggests');
  });

  test('shows missing figures as unknown, not as zero', async () => {
    serve(clusterStatus({ state: 'unknown', summary: 'Metrics are missing.', traffic: null, dataAgeSeconds: null }));
    await open();
    expect(textOf('State')).toMatch(/^UnknownNo metricsMetrics are missing\.UtilizationUnknown/);
    expect(textOf('Brokers')).toContain('unknownunknownunknown');
    expect(textOf('Safe region')).toContain('Traffic unknown');
  });

  test('without a limit tells how to get one, then fills in as a search goes on', async () => {
    serve(clusterStatus({ state: 'unknown', limit: null }));
    await open();
    expect(textOf('Limit per broker')).toContain('kafka-headroom search');
    const run = searchWith([point(100, 9000)], [[100, 9000, 'safe']]);
    serve(clusterStatus({ state: 'unknown', limit: null, run }));
    await pass(3);
    expect(textOf('Search on staging')).toMatch(/Observing 8 producers.*1 safe.*1 of 3 sizes, not yet a limit/);
    expect(screen.getByTestId('mark-safe')).toBeTruthy();
    expect(textOf('Utilization')).toContain('Unknown');
  });
});

describe('the address', () => {
  test('gets the worst cluster, and keeps it when another becomes worse', async () => {
    const [a, b] = [clusterStatus({ name: 'a' }), clusterStatus({ name: 'b', state: 'degraded' })];
    serve(b, a);
    await open();
    serve({ ...a, state: 'congested' }, b);
    await pass(3);
    expect([locationService.getSearch().get('cluster'), stateWord()]).toEqual(['b', 'Degraded']);
  });

  test('can name any cluster, whose name stays text', async () => {
    const name = '<b>eu/1?&#</b>';
    serve(clusterStatus(), clusterStatus({ name, summary: name }));
    await open(`?cluster=${encodeURIComponent(name)}`);
    expect(textOf('State')).toContain(name);
  });

  test('with an unknown cluster shows no other in its place', async () => {
    serve(clusterStatus());
    await open('?cluster=prod');
    expect(screen.getByText('The runner has no cluster named "prod"')).toBeTruthy();
    expect(screen.queryByLabelText('State')).toBeNull();
  });
});

describe('old data stops looking live', () => {
  test('when polling fails, until it succeeds again', async () => {
    serve(clusterStatus());
    await open();
    answer = () => reply(502);
    await pass(3);
    expectNotLive();
    expect(screen.getByRole('alert').textContent).toContain('The runner cannot be reached');
    serve(clusterStatus());
    await pass(3);
    expect([stateWord(), screen.queryByRole('alert')]).toEqual(['OK', null]);
  });

  test('when polling hangs', async () => {
    serve(clusterStatus());
    await open();
    answer = never;
    await pass(11);
    expectNotLive();
    expect(screen.getByRole('alert').textContent).toContain('did not answer within 8 s');
  });

  test('when the metrics pass their age before a hanging poll gives up', async () => {
    serve(clusterStatus({ staleAfterSeconds: 4 }));
    await open();
    answer = never;
    await pass(4);
    expectNotLive();
    expect(screen.queryByRole('alert')).toBeNull();
  });

  test('when the computer has slept', async () => {
    serve(clusterStatus({ staleAfterSeconds: 600 }));
    await open();
    answer = never;
    jest.setSystemTime(Date.now() + 120_000);
    await pass(1);
    expectNotLive();
  });
});

describe('without data', () => {
  test('says that it is waiting', async () => {
    answer = never;
    await open();
    expect(screen.getByRole('status').textContent).toBe('Asking the runner…');
  });

  test('says that there are no clusters', async () => {
    serve();
    await open();
    expect(screen.getByText('The runner watches no clusters')).toBeTruthy();
  });

  test('leads to the configuration when no runner is set up, and asks nothing', async () => {
    await open('', {});
    expect(screen.getByRole('link').getAttribute('href')).toBe('/plugins/headroom-kafka-app?page=configuration');
    expect(requested).toEqual([]);
  });

  test.each([
    ['an unreachable runner', () => reply(502), 'The runner cannot be reached'],
    ['a wrong token', () => reply(401, { error: { message: 'Wrong token.' } }), /refused.*token.*Wrong token\./],
    ['a role that Grafana refuses', () => reply(403, { message: 'Access denied' }), /refused.*Access denied/],
    ['a wrong address', () => reply(404), /not found.*address/],
    ['another service at the address', () => reply(200, '<html>Sign in</html>'), 'Something else answers'],
    ['a fault in the runner', () => reply(500, { error: { message: 'Disk full.' } }), /status 500.*Disk full\./],
    ['a lost network', () => Promise.reject(new TypeError('Failed to fetch')), 'Grafana cannot be reached'],
  ])('names %s, and goes on doing so during the next attempt', async (_name, fail, words) => {
    answer = fail;
    await open();
    answer = never;
    await pass(3);
    expect(screen.getByRole('alert').textContent).toMatch(words);
  });
});
