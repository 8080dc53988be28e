import { wander } from './wander';

const hour = Array.from({ length: 3600 }, (_, seconds) => wander(seconds));

test('the traffic stays under the limit and inside the sizes that the demo searches', () => {
  expect(Math.max(...hour.map((point) => point.shareOfLimit))).toBeLessThan(0.95 * 0.9);
  expect(Math.min(...hour.map((point) => point.messageBytes))).toBeGreaterThan(100);
  expect(Math.max(...hour.map((point) => point.messageBytes))).toBeLessThan(10_000);
});

test('it crosses the headroom line in its first minute, and is mostly under it', () => {
  const isOver = (point) => point.shareOfLimit > 0.8;
  expect(hour.slice(0, 60).some(isOver)).toBe(true);
  expect(hour.filter(isOver).length / hour.length).toBeLessThan(0.2);
});

test('it never jumps', () => {
  hour.slice(1).forEach((point, i) => {
    expect(Math.abs(point.shareOfLimit - hour[i].shareOfLimit)).toBeLessThan(0.03);
    expect(Math.abs(Math.log(point.messageBytes / hour[i].messageBytes))).toBeLessThan(0.11);
  });
});
