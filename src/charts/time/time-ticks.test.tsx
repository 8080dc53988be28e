import { timeTicks } from './time-ticks';

const labels = (from, to, pixels, zone) =>
  timeTicks(Date.parse(from), Date.parse(to), pixels, zone).map(({ label }) => label);

test('lies on round times of the chosen zone, and names the day at midnight', () => {
  expect(labels('2026-06-01T17:10Z', '2026-06-01T20:10Z', 200, 'Asia/Kolkata')).toEqual(['23:00', 'Jun 2', '01:00']);
});

test('stays on midnight across a switch to daylight saving time', () => {
  const ticks = timeTicks(Date.parse('2026-03-28T12:00Z'), Date.parse('2026-03-30T12:00Z'), 130, 'Europe/Berlin');
  expect(ticks).toEqual([
    { atMs: Date.parse('2026-03-28T23:00Z'), label: 'Mar 29' },
    { atMs: Date.parse('2026-03-29T22:00Z'), label: 'Mar 30' },
  ]);
});

test('stays few for any range', () => {
  expect(labels('1971-01-01T00:00Z', '2026-01-01T00:00Z', 400, 'utc').length).toBeLessThan(8);
});
