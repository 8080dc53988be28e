import { locationService } from '@grafana/runtime';
import { act, fireEvent, screen } from '@testing-library/react';
import { answerWith, never, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import { clusterRow, LIMIT } from '../../../../tests/support/cluster-status';
import { toSizingOrder } from '../../../core/planning/sizing/order';
import { plannedCluster } from '../../../../tests/support/planned-cluster';
import { rankFits, toFitOrder } from '../../../core/planning/sizing/fit';
import { finish } from '../../../core/base/steps';
import { sizeCluster } from '../../../core/planning/sizing/sizing';

const FACTS = {
  limit: LIMIT,
  peaks: { days: [], note: null },
  brokerCount: 3,
  thresholds: { brokerLossRatio: 0.2, nearLimitRatio: 0.95 },
  today: 0,
};

const CLUSTERS = {
  small: plannedCluster([0.5, 0.5, 0.5]),
  large: plannedCluster(Array(6).fill(0.1)),
};
const fit = (order) =>
  reply(
    200,
    rankFits(
      toFitOrder(order),
      Object.entries(CLUSTERS).map(([name, cluster]) => cluster.fit(order, name)),
    ),
  );

let fleet, size, orders;
const text = () => screen.getByLabelText('Brokers').textContent;
const type = async (label, value) => {
  fireEvent.change(screen.getByRole('textbox', { name: label }), { target: { value } });
  await pass(1);
};

beforeEach(() => {
  jest.useFakeTimers();
  fleet = reply(200, { clusters: [clusterRow()], running: [] });
  size = ({ cluster, ...order }) => reply(200, { ...finish(sizeCluster(toSizingOrder(order), FACTS)), limit: LIMIT });
  orders = [];
  answerWith(({ path, query }) =>
    path === 'clusters' ? fleet : orders.push(query) && { sizing: size, fit }[path]?.(query),
  );
});
afterEach(() => jest.useRealTimers());

test('without a peak it says so, and plans for a typed rate that the address keeps', async () => {
  await openApp('/plan', { role: 'Viewer' });
  expect(text()).toMatch(/Not enough data No traffic is on record/);
  fireEvent.click(screen.getByRole('radio', { name: 'A rate alone' }));
  await pass(1);
  await type(/^Rate/, '1000 MB/s');
  expect(text()).toContain('Give a rate and a message size.');
  await type(/^Message size/, '1 KB');
  await pass(1);
  expect(text()).toMatch(/^Brokers25 brokers.*The cluster has 3, so add 22\./);
  expect(screen.getByRole('img', { name: /On 25 brokers: 40 MB\/s in messages of 1 kB/ })).toBeTruthy();
  expect(locationService.getSearch().get('rate')).toBe('1000 MB/s');
  expect(orders.at(-1)).toHaveProperty('isTotal');
});

test('the address names the cluster that was chosen for the user', async () => {
  await openApp('/plan?growth=50%25');
  expect(locationService.getSearch().get('cluster')).toBe('production');
});

test('a field that is being typed in follows the address back', async () => {
  await openApp('/plan?cluster=production&growth=10%25');
  act(() => locationService.push('?cluster=other&growth=10%25'));
  await type(/^Growth/, '200%');
  act(() => locationService.getHistory().goBack());
  await pass(1);
  expect(screen.getByRole('textbox', { name: /^Growth/ }).value).toBe('10%');
});

test('never shows the count of another order', async () => {
  await openApp('/plan?rate=1GB/s&size=1kB');
  await type(/^Growth/, '30');
  expect(text()).toBe('Brokers"30" is not a share. Give a percentage, such as 30%.');
  size = never;
  await type(/^Growth/, '30%');
  expect(screen.queryByText('25 brokers')).toBeNull();
  await pass(1);
  expect(screen.getByText('Asking the runner…')).toBeTruthy();
});

test('marks an old count when the runner is lost, and hides it from who may not see it', async () => {
  await openApp('/plan?rate=1GB/s&size=1kB');
  fleet = reply(502);
  size = () => fleet;
  await pass(16);
  expect(screen.getAllByText('The runner cannot be reached')).toHaveLength(1);
  expect(text()).toContain('Not live25 brokers');
  fleet = refusal(403, 'forbidden', 'This needs the role Viewer.');
  await pass(16);
  expect(screen.queryByLabelText('Brokers')).toBeNull();
});

test("a link holds a plan's retention, hardware and price", async () => {
  await openApp('/plan?traffic=total&rate=50MB/s&size=1kB&retention=7d&disk=4TB&price=100');
  expect(text()).toMatch(/29 brokers.*Storage90.8 TB.*Cost2,900 a month/);
  expect(screen.getByRole('textbox', { name: /^Disk Of/ }).closest('details').open).toBe(true);
  expect(screen.getByRole('table', { name: 'Resources' }).querySelector('td').textContent).toBe('Disk space');
});

test('a topic is tried on every cluster, and each links to its plan for the same topic', async () => {
  await openApp('/plan?traffic=topic&rate=50MB/s&size=1kB&growth=50%25', { role: 'Viewer' });
  await type(/^Consumer groups/, '4');
  await pass(1);
  expect(Object.keys(orders.at(-1))).toEqual(['bytesPerSecond', 'messageBytes', 'consumerGroups']);
  const [, first, second] = screen.getAllByRole('row').map((row) => row.textContent);
  expect([first, second]).toEqual([
    expect.stringMatching(/^large ?Fits/),
    expect.stringMatching(/^small ?Does not fit/),
  ]);
  const { searchParams } = new URL(screen.getByRole('link', { name: 'small' }).href);
  expect(Object.fromEntries(searchParams)).toEqual({
    ...{ cluster: 'small', rate: '50MB/s', size: '1kB' },
    ...{ retention: '7d', readers: '4' },
  });
});
