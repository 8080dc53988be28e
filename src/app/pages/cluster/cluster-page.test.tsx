import { locationService } from '@grafana/runtime';
import { fireEvent, screen, within } from '@testing-library/react';
import { answerWith, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import {
  brokerAt,
  clusterStatus,
  historyOf,
  LIMIT,
  point,
  sample,
  searchWith,
} from '../../../../tests/support/cluster-status';
import { FILLERS } from '../../../../tests/support/filling';
import { watchingAt } from '../../../../tests/support/watched-cluster';
import { statusOf } from '../../../core/cluster/status';

const NOW_MS = Date.parse('2026-06-01T12:00:00Z');

const BROWSER_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

let replies;
let sent;

async function open(changes = {}, query = '') {
  replies.status = reply(200, clusterStatus(changes));
  await openApp(`/clusters/production?timezone=utc${query}`);
}

async function openTab(name) {
  fireEvent.click(screen.getByRole('tab', { name }));
  await pass(1);
}

const textOf = (label) => screen.getByLabelText(label).textContent;
const stateWord = () => within(screen.getByLabelText('State')).getByRole('heading').textContent;
const askedRange = () => {
  const { fromMs, toMs } = sent.findLast(({ path }) => path === 'history').query;
  return [Number(fromMs), Number(toMs)];
};
const brokerNames = () =>
  [...screen.getByLabelText('Brokers').querySelectorAll('td:first-child')].map((td) => td.textContent.trim());

beforeEach(() => {
  jest.useFakeTimers({ now: NOW_MS });
  replies = { history: reply(200, historyOf([0.3, 0.4, null, 0.9, 0.5], NOW_MS)) };
  sent = answerWith(({ path }) => replies[path]);
});
afterEach(() => jest.useRealTimers());

test('shows the sentence, brokers, topics and the limit', async () => {
  await open({ topTopics: [{ topic: 'orders', share: 0.8, bytesPerSecond: 60e6 }] });
  expect(stateWord()).toBe('OK');
  expect(textOf('State')).toMatch(/^OKLive, \d s agoIt can lose a broker/);
  expect(textOf('Top topics')).toContain('orders');
  await openTab('Brokers and loss');
  expect(textOf('Brokers')).toMatch(/kafka-1 Up50% Traffic in50%25,00025 MB\/s70%0$/);
  await openTab('Limit');
  expect(textOf('Limit per broker')).toMatch(/at least 6,000 msg.*Bytes outunchecked.*search 4f2a on staging/);
  expect([screen.queryByLabelText('Brokers'), locationService.getSearch().get('tab')]).toEqual([null, 'limit']);
});

test('names a hot broker on the chart and first in the table', async () => {
  const brokers = [brokerAt('kafka-1', 0.2), brokerAt('kafka-2', 1.04), brokerAt('kafka-3', 0.26)];
  const bindingResource = { ...brokers[1].bindingResource, broker: 'kafka-2' };
  await open({ state: 'near-limit', brokersItCanLose: 0, brokers, bindingResource }, '&tab=brokers');
  expect(stateWord()).toBe('Over limit');
  expect(textOf('Safe region')).toContain('kafka-2: 104%');
  expect(brokerNames()).toEqual(['kafka-2', 'kafka-3', 'kafka-1']);
  expect(textOf('Brokers')).toContain('kafka-2 Over limit');
  fireEvent.click(screen.getByLabelText('Whole cluster'));
  expect(textOf('Safe region')).toContain('The busiest broker is not on this chart');
});

test('of 100 brokers shows the worst, and all on request', async () => {
  const brokers = Array.from({ length: 100 }, (_, index) => brokerAt(`kafka-${index}`, index / 200));
  brokers[3] = { ...brokers[3], presence: 'down', state: 'down', utilization: null, bytesPerSecond: null };
  await open({ brokers }, '&tab=brokers');
  expect(brokerNames().slice(0, 3)).toEqual(['kafka-3', 'kafka-99', 'kafka-98']);
  fireEvent.click(screen.getByText('Show all 100 brokers'));
  expect(brokerNames()).toHaveLength(100);
});

test('keeps blind spots apart from the problems that set the state', async () => {
  const problems = [{ code: 'limit-lacks-produce-p99', state: null, message: 'Slow writes go unseen.' }];
  await open({ problems, window: { seconds: 300, observedSeconds: 30 } }, '&tab=limit');
  expect(textOf('State')).not.toContain('Slow writes');
  expect(textOf('Blind spots and remarks')).toMatch(/only 30 s of the 5 min.*Slow writes go unseen/);
});

test('says "at most" and why the figure may be off', async () => {
  await open({ limit: { ...LIMIT, provisional: true }, traffic: sample(10_000, 3000) }, '&tab=limit');
  expect(textOf('What runs out first')).toMatch(/at most 50%.*did not reach the limit and the limit is provisional/);
  expect(textOf('Limit per broker')).toContain('Provisional');
});

test('warns that the dot understates the load when a ceiling binds', async () => {
  await open({ limit: { ...LIMIT, ceilings: { bytesOut: { perSecond: 100e6, bound: 'measured' } } } });
  expect(textOf('First step')).toContain('consumer_byte_rate');
  expect(textOf('Resources')).toMatch(/^Bytes out on kafka-190%/);
  expect(textOf('Safe region')).toContain('less room than the dot suggests');
});

test('leads with the resource that binds, and folds the unseen ones with what would show each', async () => {
  const watch = watchingAt([0.2, 0.2, 0.2]);
  FILLERS['disk-space'](watch, 2, 0.97);
  const { bindingResource, resources, brokers, summary, state } = statusOf('production', watch.after(45), 0);
  await open({ bindingResource, resources, brokers, summary, state }, '&tab=brokers');
  expect(document.body.textContent).toMatch(/kafka-2's disk is 97% full.*Grow the volume/);
  expect(screen.getByLabelText('Resources').firstChild.textContent).toBe('Disk space on kafka-297%');
  expect(screen.getByLabelText('How to measure them').textContent).toMatch(/Network in: .*hardware\.network/);
  expect(textOf('Safe region')).toContain('Disk space');
  expect(brokerNames()[0]).toBe('kafka-2');
});

describe('the first step', () => {
  const full = { state: 'near-limit', traffic: sample(1000, 60_000) };

  test("is the usual advice until there is a plan, and then the plan's own", async () => {
    let answer;
    replies.advice = new Promise((resolve) => (answer = resolve));
    await open(full);
    expect(textOf('First step')).toMatch(/^First step(?!Show).*If only one broker is hot.*Working out a plan/);
    const step = { summary: 'Move 4 leaders off kafka-1.', result: 'It falls to 60%.', commands: [], undoCommands: [] };
    answer(reply(200, { outcome: 'enough', summary: '', steps: [step], problems: [], assumptions: [], files: [] }));
    await pass(1);
    expect(textOf('First step')).toMatch(/whole planMove 4 leaders off kafka-1. It falls to 60%.$/);

    Element.prototype.scrollIntoView = () => undefined;
    fireEvent.click(screen.getByRole('button', { name: 'Show the whole plan' }));
    await pass(1);
    expect([document.activeElement.textContent, textOf('Steps')]).toEqual([
      'What to do',
      expect.stringContaining('Move 4'),
    ]);
  });

  test.each([
    [{}, 'Nothing needs doing.'],
    [{ state: 'unknown', traffic: null }, 'Get the metrics back'],
    [{ state: 'unknown', limit: null, hasFault: false }, 'Get a limit'],
    [
      { state: 'degraded', problems: [{ code: 'broker-down', state: 'degraded', message: '' }] },
      'Bring the broker back',
    ],
  ])('of %j is "%s", and asks for no plan', async (changes, words) => {
    await open(changes);
    expect(textOf('First step')).toContain(words);
    expect(sent.map(({ path }) => path)).not.toContain('advice');
  });
});

test('shows missing figures as unknown, not as zero', async () => {
  replies.history = reply(200, historyOf([null, null], NOW_MS));
  await open({ state: 'unknown', summary: 'Metrics are missing.', traffic: null, dataAgeSeconds: null });
  expect(textOf('State')).toMatch(/^UnknownNo metricsMetrics are missing\./);
  expect(textOf('What runs out first')).toContain('Not known');
  expect(textOf('Safe region')).toContain('Traffic unknown');
  expect(textOf('Cluster utilization')).toContain('No data');
  await openTab('Brokers and loss');
  expect(textOf('Brokers')).toContain('unknownunknownunknown');
});

test('without a limit tells how to get one, then fills in as a search goes on', async () => {
  await open({ state: 'unknown', limit: null, loadRefusal: null });
  expect(screen.getByText('Run a test').getAttribute('href')).toBe('/a/headroom-kafka-app/new-test?cluster=production');
  const run = searchWith([point(100, 9000)], [[100, 9000, 'safe']]);
  replies.status = reply(200, clusterStatus({ state: 'unknown', limit: null, run }));
  await pass(3);
  expect(textOf('Search on staging')).toMatch(/Observing 8 producers.*1 safe.*1 of 3 sizes, not yet a limit/);
  expect(screen.getByTestId('mark-safe')).toBeTruthy();
  expect(screen.queryByText('Run a test')).toBeNull();
});

test('stops looking live when the metrics pass their age, before a hanging poll gives up', async () => {
  await open({ staleAfterSeconds: 4 }, '&tab=brokers');
  replies.status = undefined;
  await pass(4);
  expect(stateWord()).toBe('Not live');
  expect(textOf('State')).toContain('Last known state: OK.');
  expect(textOf('Brokers')).toContain('Not live');
  expect([screen.queryByTestId('dot-live'), screen.queryByRole('alert')]).toEqual([null, null]);
  expect(screen.getByTestId('dot-last-known')).toBeTruthy();
});

test('says how many brokers report, where some do not', async () => {
  await open({ state: 'unknown', reportingBrokerCount: 2 });
  expect(textOf('State')).toMatch(/^Unknown2 of 3 brokers report/);
});

test('draws an estimate as a band', async () => {
  const estimate = { messageBytes: 1000, bytesPerSecond: { proven: 30e6, likely: 50e6, atMost: 70e6 }, unseen: [] };
  await open({ limit: null, basis: 'estimated', estimate });
  expect(textOf('Safe region')).toMatch(/At mostLikely limitProven safe.*Average: 50%/);
});

test('says that a cluster is unknown, and shows no other in its place', async () => {
  replies.status = refusal(404, 'unknown-cluster', 'No such cluster.');
  await openApp('/clusters/prod');
  expect(screen.getByText('The runner has no cluster named "prod"')).toBeTruthy();
  expect(screen.queryByLabelText('State')).toBeNull();
});

test('hostile broker and topic names stay text', async () => {
  const name = '<img src=x>';
  const bindingResource = { kind: 'cpu', value: 0.9, soft: [], broker: name };
  await open({
    bindingResource,
    resources: [{ name: 'boundary', broker: name, ratio: 0.9 }],
    brokers: [brokerAt(name, 0.9), brokerAt('b', 0.1)],
    topTopics: [{ topic: name, share: 1, bytesPerSecond: 1 }],
  });
  ['Resources', 'Safe region', 'Top topics'].forEach((part) => expect(textOf(part)).toContain(name));
  await openTab('Brokers and loss');
  expect(textOf('Brokers')).toContain(name);
  expect(document.querySelector('img')).toBeNull();
});

describe('history', () => {
  test('without a limit says so in one line, and does not call the data missing', async () => {
    const { points, ...history } = historyOf([0.3, 0.4], NOW_MS);
    replies.history = reply(200, { ...history, points: points.map((each) => ({ ...each, utilization: null })) });
    await open({ limit: null, basis: null });
    expect(textOf('Cluster utilization')).toMatch(/^Cluster utilizationThere is no limit/);
  });

  test('of the chosen period can be replayed', async () => {
    await open({}, '&from=now-2h&to=now');
    fireEvent.click(screen.getByRole('button', { name: /^Replay/ }));
    const { replay, start, end } = locationService.getSearchObject();
    expect([replay, (Date.parse(end) - Date.parse(start)) / 3_600_000]).toEqual(['production', 2]);
  });

  test('breaks its lines at a gap, and the keyboard reads out every graph at once', async () => {
    await open();
    const [utilization, idle] = screen.getAllByRole('slider');
    expect(within(utilization).getByTestId('series').getAttribute('d').match(/M/g)).toHaveLength(2);
    expect(textOf('Handlers idle, lowest broker')).toContain('Congested under 20%');
    fireEvent.keyDown(utilization, { key: 'ArrowLeft' });
    expect([utilization, idle].map((graph) => graph.getAttribute('aria-valuetext'))).toEqual([
      '90% at Jun 1, 11:58:00',
      '45% at Jun 1, 11:58:00',
    ]);
    fireEvent.keyDown(utilization, { key: 'ArrowLeft' });
    expect(utilization.getAttribute('aria-valuetext')).toBe('No data at Jun 1, 11:57:00');
  });

  test('shows the busiest broker beside the mean, and reads out what happened', async () => {
    const history = historyOf([0.2, 0.53, 0.2], NOW_MS);
    const { atMs } = Object.assign(history.points[1], { busiestUtilization: 1.2, busiestBroker: '2' });
    const marks = [{ kind: 'restart', fromMs: atMs, toMs: atMs + 60_000, text: 'Broker 3 restarted' }];
    replies.history = reply(200, { ...history, marks });
    await open();
    const [utilization] = screen.getAllByRole('slider');
    fireEvent.keyDown(utilization, { key: 'ArrowLeft' });
    expect(utilization.getAttribute('aria-valuetext')).toBe(
      '120% on broker 2, average 53% at Jun 1, 11:58:00. Broker 3 restarted',
    );
    expect(within(utilization).getByTestId('mark restart').textContent).toBe('R');
    expect(screen.getByLabelText('In this range').textContent).toMatch(
      /^Highest: 120% on broker 2.*Broker 3 restarted$/,
    );
  });

  test('is read within seconds of the runner coming back, however long the range', async () => {
    const { history } = replies;
    replies.history = reply(502);
    await open({}, '&from=now-7d');
    replies.history = history;
    await pass(3);
    expect(screen.getAllByRole('slider')).toHaveLength(3);
  });

  test('that fails leaves the present on the page', async () => {
    replies.history = refusal(424, 'store-unavailable', 'The disk is full.');
    await open();
    expect(screen.getByText('The history cannot be read. The disk is full.')).toBeTruthy();
    expect(stateWord()).toBe('OK');
  });
});

describe('the address', () => {
  test.each([
    ['&from=now-7d', [NOW_MS - 7 * 86_400_000, NOW_MS]],
    ['&from=1780000000000&to=1780000600000', [1780000000000, 1780000600000]],
    ['&from=2026-06-01T10:00:00.000Z&to=2026-06-01T11:00:00.000Z', [NOW_MS - 7_200_000, NOW_MS - 3_600_000]],
  ])('holds the time range %s', async (query, range) => {
    await open({}, query);
    expect(askedRange()).toEqual(range);
  });

  test.each(['&from=yesterday', '&from=now&to=now-1h', '&from=99999999999999999999'])(
    'with %s says so',
    async (query) => {
      await open({}, query);
      expect(screen.getByRole('alert').textContent).toContain('no valid time range');
      expect(askedRange()).toEqual([NOW_MS - 3_600_000, NOW_MS]);
    },
  );

  test.each([
    ['&from=now-1d/d&to=now-1d/d', BROWSER_ZONE],
    ['&from=now-1d/d&to=now-1d/d&timezone=browser', BROWSER_ZONE],
    ['&from=now-1d/d&to=now-1d/d&timezone=Asia/Tokyo', 'Asia/Tokyo'],
    ['&from=now-6h', undefined],
  ])('with %s names the zone that the range goes by', async (query, timezone) => {
    replies.status = reply(200, clusterStatus());
    await openApp(`/clusters/production?${query}`);
    expect(locationService.getSearchObject().timezone).toBe(timezone);
  });

  test('follows the time picker and the switches', async () => {
    await open();
    fireEvent.click(screen.getByLabelText('Zoom out time range'));
    fireEvent.click(screen.getByLabelText('Whole cluster'));
    fireEvent.click(screen.getByLabelText('Messages/s'));
    fireEvent.click(screen.getByLabelText('Log'));
    await pass(1);
    expect(locationService.getSearchObject()).toMatchObject({
      from: 'now-2h',
      to: 'now',
      scope: 'cluster',
      unit: 'messages',
      axis: 'log',
    });
    expect(textOf('Safe region')).toMatch(/Messages\/s in the whole cluster.*75,000 msg\/s of 1 kB/);
  });
});
