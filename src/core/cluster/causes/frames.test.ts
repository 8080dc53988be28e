import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import { KEPT_MS, spareFrames } from './frames';

test('nine days of frames thin out to under 1,600, with no gap of over a quarter of an hour', () => {
  let timesMs: number[] = [];
  for (let nowMs = 0; nowMs < 9 * DAY_MS; nowMs += 15_000) {
    timesMs.push(nowMs);
    if (nowMs % HOUR_MS === 0) {
      const spare = new Set(spareFrames(timesMs, nowMs));
      timesMs = timesMs.filter((atMs) => !spare.has(atMs));
    }
  }
  expect(timesMs.length).toBeLessThan(1600);
  expect(timesMs.at(-1)! - timesMs[0]!).toBeGreaterThan(KEPT_MS - HOUR_MS);
  expect(Math.max(...timesMs.slice(1).map((atMs, index) => atMs - timesMs[index]!))).toBeLessThanOrEqual(
    15 * MINUTE_MS,
  );
});
