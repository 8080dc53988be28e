import { finish } from '../../base/steps';
import { diskKeyOf, DiskPasts } from './disk-pasts';

const [HOUR, DAY] = [3600, 86_400];

function trendAfter(pasts: DiskPasts, seconds: number, logBytes: number) {
  const metadata = { atMs: seconds * 1000, brokers: [{ id: 1, facts: { logBytes } }] };
  return finish(pasts.note({ brokers: [], dataAtMs: null, atMs: metadata.atMs }, metadata)).get(diskKeyOf(1));
}

test('teeth and a daily cycle never tilt the line, as the readings are thinned over days', () => {
  const pasts = new DiskPasts();
  const bytesAt = (at: number) => 5e11 + 1e11 * Math.sin((2 * Math.PI * at) / DAY) + 1e7 * (at % 1000);
  const slopes = Array.from({ length: (4 * DAY) / 240 }, (_, turn) => 240 * turn)
    .map((at) => ({ at, trend: trendAfter(pasts, at, bytesAt(at)) }))
    .filter(({ at }) => at > 2 * DAY)
    .map(({ trend }) => trend.paces.at(-1).bytesPerSecond);
  expect(Math.max(...slopes)).toBe(0);
});

test('samples that a query repeats are one reading, and no pause in the growth', () => {
  const pasts = new DiskPasts();
  const seconds = Array.from({ length: (4 * HOUR) / 30 }, (_, step) => 30 * step);
  const bytesAt = (at: number) => 1e11 + 1e7 * (at - (at % 300));
  pasts.learn(diskKeyOf(1), { seconds, bytes: seconds.map(bytesAt) });
  const { bytesPerSecond } = trendAfter(pasts, 4 * HOUR - 10, bytesAt(4 * HOUR - 10)).paces.at(-1);
  expect(bytesPerSecond / 1e7).toBeCloseTo(1, 2);
});
