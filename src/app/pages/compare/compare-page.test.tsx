import { locationService } from '@grafana/runtime';
import { fireEvent, screen } from '@testing-library/react';
import { answerWith, openApp, pass, refusal, reply } from '../../../../tests/support/app';
import { limitRow } from '../../../../tests/support/simulated-runs';
import { point, searchedLimit } from '../../../../tests/support/stored-samples';
import { compareLimits } from '../../../core/planning/compare/compare';

const ROWS = [
  limitRow({ id: 9, limit: searchedLimit({ brokerCount: 6, points: [point(1000, 45_000)] }) }),
  limitRow({ id: 8, limit: searchedLimit() }),
  limitRow({ id: 7, limit: searchedLimit(), active: true }),
];

let listing;
const listOf = (items) => reply(200, { items, total: items.length, page: 1, pageSize: 100 });

function comparing({ limits }) {
  const rows = limits.split(',').map((id) => ROWS.find((row) => String(row.id) === id));
  return rows.includes(undefined)
    ? refusal(404, 'unknown-limit', 'There is no limit "5".')
    : reply(200, compareLimits(rows.map(({ id, limit }) => ({ name: `limit ${id}`, limit }))));
}

beforeEach(() => {
  jest.useFakeTimers();
  listing = listOf(ROWS);
  answerWith(({ path, query }) => (path === 'comparison' ? comparing(query) : { limits: listing }[path]));
});
afterEach(() => jest.useRealTimers());

test('holds the newest limit against the active one, and says what differs', async () => {
  await openApp('/runs/compare', { role: 'Viewer' });
  expect(screen.getByLabelText('Did the limit move?').textContent).toContain(
    'Lower Against limit 7, limit 9 is lower at 1 kB (−25%)',
  );
  expect(screen.getByLabelText('Brackets').textContent).toMatch(/100 B30 to 31.5 MB\/snot tested/);
  expect(screen.getByLabelText('Differences').textContent).toMatch(/Broker count36$/);
  // Tomorrow the newest limit may be another.
  expect(locationService.getSearch().get('limits')).toBe('7,9');
});

test('a comparison that failed appears once the runner is back', async () => {
  let isLost = true;
  answerWith(({ path, query }) =>
    path === 'limits' ? listing : isLost ? reply(502) : path === 'comparison' ? comparing(query) : undefined,
  );
  await openApp('/runs/compare?limits=7,9');
  expect(screen.queryByLabelText('Brackets')).toBeNull();
  isLost = false;
  await pass(2.5);
  expect(screen.getByLabelText('Brackets')).toBeTruthy();
});

test('overlays as many as the address names, and one can be removed', async () => {
  await openApp('/runs/compare?limits=7,8,9');
  expect(screen.getAllByTestId('compared-boundary')).toHaveLength(3);
  fireEvent.click(screen.getByRole('button', { name: 'Remove limit 9' }));
  await pass(1);
  expect(screen.getAllByTestId('compared-boundary')).toHaveLength(2);
  expect(screen.getByText('No setting is known to differ.')).toBeTruthy();
});

test.each([
  ['A comparison needs two limits', '', () => listOf(ROWS.slice(2))],
  ['There is no limit "5".', '?limits=5,7', () => listing],
  ['The runner cannot be reached', '', () => reply(502)],
  ['You may not see this', '', () => reply(403)],
])('says: %s', async (words, query, listed) => {
  listing = listed();
  await openApp(`/runs/compare${query}`);
  expect(screen.getByText(words)).toBeTruthy();
  expect(screen.queryByLabelText('Brackets')).toBeNull();
});
