import { locationService } from '@grafana/runtime';
import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, reply } from '../../../../tests/support/app';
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
    [
      'Congested',
      'logskafka-4 is busy.',
      '50% Traffic inNo forecast yet',
      '50%From 40% to 50%',
      'None of 3',
      age,
      '10 days',
    ],
    ['Unknown', 'stagingUnder testNo metrics.', 'unknown', 'no limit', 'unknown', 'none', 'no limit'],
    [
      'OK',
      'OrdersIt can lose a broker.',
      'at most 50% Traffic inNo forecast yet',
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

const at = (name, share, more = {}) =>
  clusterRow({ name, state: share > 0.95 ? 'near-limit' : 'ok', traffic: sample(1000, 50_000 * share), ...more });

test('within a state the fullest comes first, and rows stay put while figures wobble', async () => {
  const fleet = [at('near', 0.96), at('a', 0.5), at('over', 1.4), at('b', 0.51)];
  await open(fleet);
  expect(names()).toEqual(['over', 'near', 'b', 'a']);
  expect(rows().map(([state]) => state)).toEqual(['Over limit', 'Near limit', 'OK', 'OK']);
  fleet[1] = at('a', 0.53);
  await pass(3);
  expect([names(), rows()[3][2]]).toEqual([['over', 'near', 'b', 'a'], expect.stringMatching(/^53%/)]);
  fleet[1] = at('a', 0.6);
  await pass(3);
  expect(names()).toEqual(['over', 'near', 'a', 'b']);
});

describe('columns sort', () => {
  const soon = (event, inSeconds, resource = 'boundary') => ({ runsOut: { event, inSeconds, resource, isFirm: true } });
  const SORTED = [
    at('c10', 0.7, { ...soon('peaks-over-line', 90 * 86_400), limitAgeSeconds: 9e6, brokersItCanLose: 2 }),
    at('c9', 0.2, { ...soon('full', 3 * 3600, 'disk-space'), limitAgeSeconds: 1e6, dataAgeSeconds: 30 }),
    at('c8', 0.5, { ...soon('peaks-over-line', 20 * 86_400), brokersItCanLose: 0, dataAgeSeconds: 9 }),
    clusterRow({ name: 'blind', state: 'unknown', traffic: null, dataAgeSeconds: null }),
  ];

  test.each([
    ['name', 'blind c8 c9 c10'],
    ['-name', 'c10 c9 c8 blind'],
    ['runs-out', 'c9 c8 c10 blind'],
    ['-runs-out', 'c10 c8 c9 blind'],
    ['-utilization', 'c9 c8 c10 blind'],
    ['can-lose', 'c8 c9 c10 blind'],
    ['data-age', 'blind c9 c8 c10'],
    ['limit-age', 'c10 c9 c8 blind'],
    ['constructor', 'blind c10 c8 c9'],
  ])('by ?sort=%s', async (sort, order) => {
    await open(SORTED, `?sort=${sort}`);
    expect(names().join(' ')).toBe(order);
  });

  test('by their headers, which keep the choice in the address', async () => {
    await open(SORTED);
    const click = (name) => {
      fireEvent.click(screen.getByRole('button', { name }));
      return [locationService.getSearch().get('sort'), document.querySelector('[aria-sort]').getAttribute('aria-sort')];
    };
    expect(click('Runs out first')).toEqual(['runs-out', 'ascending']);
    expect(rows()[0][2]).toBe('20% Traffic inDisk space: full in 3 h');
    expect(click('Runs out first')).toEqual(['-runs-out', 'descending']);
    expect(click('State')).toEqual([null, 'descending']);
  });
});
