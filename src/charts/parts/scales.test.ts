import { scaleLinear, scaleLog } from './scales';

test('a linear scale runs on past its ends, unless it is clamped', () => {
  const y = scaleLinear([0, 200], [100, 0]);
  expect([y(50), y(400), y.invert(25)]).toEqual([75, -100, 150]);
  expect(y.ticks(4)).toEqual([0, 50, 100, 150, 200]);
  const clamped = scaleLinear([0, 200], [100, 0], { isClamped: true });
  expect([clamped(400), clamped.invert(130)]).toEqual([0, 0]);
});

test('a log scale gives each factor the same room', () => {
  const x = scaleLog([10, 1000], [0, 200]);
  expect(x(100)).toBeCloseTo(100);
  expect(x.invert(100)).toBeCloseTo(100);
});

test('a single value is drawn in the middle', () => {
  expect(scaleLinear([5, 5], [0, 80])(5)).toBe(40);
});
