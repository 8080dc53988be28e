import { locationService } from '@grafana/runtime';
import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, reply } from '../../../../tests/support/app';
import { clusterRow, sample } from '../../../../tests/support/cluster-status';

const FLEET = [
  clusterRow({
    name: 'logs',
    state: 'congested',
    summary: 'kafka-4 is busy.',
    brokersItCanLose: 0,
    limitAgeSeconds: 864_000,
  }),
  clusterRow({
    name: 'staging',
    state: 'unknown',
    summary: 'No metrics.',
    limit: null,
    dataAgeSeconds: null,
    sparkline: [null],
  }),
  clusterRow({ name: 'Orders', labels: { team: 'payments' }, traffic: sample(10_000, 3000) }),
];

function open(clusters, query = '', running = []) {
  answerWith(({ path }) =>
    path === 'clusters' ? reply(200, { clusters, sparklineSeconds: 3600, running }) : undefined,
  );
  return openApp(query);
}

const rows = () =>
  [...document.querySelectorAll('tbody tr')].map((row) => [...row.cells].map((cell) => cell.textContent));
const names = () => [...document.querySelectorAll('tbody a')].map((link) => link.textContent);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('lists each cluster with its figures, and unknown as unknown', async () => {
  await open(FLEET, '', [{ cluster: 'staging' }]);
  const age = expect.stringMatching(/^[12] s$/);
  expect(rows()).toEqual([
    ['Congested', 'logskafka-4 is busy.', '50% Traffic in', '50%From 40% to 50%', 'None of 3', age, '10 days'],
    ['Unknown', 'stagingUnder testNo metrics.', 'unknown', 'no limit', 'unknown', 'none', 'no limit'],
    [
      'OK',
      'OrdersIt can lose a broker.',
      'at most 50% Traffic in',
      'at most 50%From 40% to 50%',
      '1 of 3',
      age,
      'undated',
    ],
  ]);
});

test('a cluster with old metrics is not OK, and can lose nothing for certain', async () => {
  await open([clusterRow({ dataAgeSeconds: 600 })]);
  expect(rows()[0]).toEqual(expect.arrayContaining(['Not live', 'unknown', '10 min']));
});

test.each([
  ['?search=ORD', ['Orders']],
  ['?search=team%3Dpay+orders', ['Orders']],
  ['?state=congested,unknown', ['logs', 'staging']],
  ['?state=nonsense', ['logs', 'staging', 'Orders']],
])('filters by %s', async (query, shown) => {
  await open(FLEET, query);
  expect(names()).toEqual(shown);
  expect(screen.getByRole('button', { name: 'Congested: 1' })).toBeTruthy();
});

test('keeps the filters in the address, and offers to clear those that match nothing', async () => {
  await open(FLEET);
  fireEvent.click(screen.getByRole('button', { name: 'OK: 1' }));
  fireEvent.change(screen.getByRole('textbox'), { target: { value: '(logs' } });
  expect(locationService.getSearchObject()).toEqual({ state: 'ok', search: '(logs' });
  fireEvent.click(screen.getByRole('button', { name: 'Clear the filters' }));
  expect(names()).toHaveLength(3);
});

test('a hostile name stays text', async () => {
  await open([clusterRow({ name: '<img src=x>', summary: '<img src=y>' })]);
  expect(rows()[0][1]).toBe('<img src=x><img src=y>');
  expect(document.querySelector('tbody a').getAttribute('href')).toBe(
    '/a/headroom-kafka-app?cluster=%3Cimg%20src%3Dx%3E',
  );
});

test('says that there are no clusters', async () => {
  await open([]);
  expect(screen.getByText('The runner watches no clusters')).toBeTruthy();
});
