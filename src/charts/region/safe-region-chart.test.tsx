import fc from 'fast-check';
import { render, screen } from '@testing-library/react';
import { readChart } from '../../../tests/support/chart-reading';
import { LIMIT, point, sample, searchWith } from '../../../tests/support/cluster-status';
import { boundaryAt } from '../../core/capacity/boundary';
import { utilizationOf } from '../../core/capacity/utilization';
import { SafeRegionChart } from './safe-region-chart';

function draw(props = {}) {
  const defaults = { limit: LIMIT, headroomRatio: 0.8, search: null, traffic: sample(1000, 25_000), trail: [] };
  const element = (changes) => <SafeRegionChart {...defaults} live {...props} {...changes} />;
  const { container, rerender } = render(element({}));
  const redraw = (changes) => {
    rerender(element(changes));
    expect(container.innerHTML).not.toMatch(/NaN|Infinity/);
    return readChart(container.innerHTML);
  };
  return { ...redraw({}), redraw };
}

const at = (bytes, rate) => ({
  bytes: expect.closeTo(bytes, -Math.log10(bytes / 50)),
  rate: expect.closeTo(rate, -Math.log10(rate / 50)),
});

test.each(['linear', 'log'])('puts the dot and each kind of point where the %s axes say', (spacing) => {
  const chart = draw({ traffic: sample(300, 42_000), spacing });
  expect(chart.spots('dot-live')).toEqual([at(300, 42_000)]);
  expect(chart.spots('mark-measured')).toEqual([at(100, 200_000), at(1000, 50_000)]);
  expect(chart.spots('mark-at-least')).toEqual([at(10_000, 6000)]);
  expect(screen.getByText('42,000 msg/s of 300 B')).toBeTruthy();
});

test('places a point at the size that brokers count, not at its payload size', () => {
  const limit = { ...LIMIT, points: [{ ...point(25, 1000), messageBytes: 10 }] };
  expect(draw({ limit }).spots('mark-measured')).toEqual([at(25, 1000)]);
});

test.each([
  ['boundary', 1],
  ['headroom-line', 0.7],
])('draws the %s through traffic of utilization %d, between its samples too', (line, utilization) => {
  const spots = draw({ headroomRatio: 0.7 })
    .lines(line)
    .flatMap((stretch) => stretch.spots);
  expect(spots.length).toBeGreaterThan(4);
  spots.slice(1).forEach((to, index) => {
    const halfway = sample(Math.sqrt(to.bytes * spots[index].bytes), Math.sqrt(to.rate * spots[index].rate));
    expect(utilizationOf(LIMIT, halfway).binding.value).toBeCloseTo(utilization, 2);
  });
  expect(screen.getByText('Headroom line, 70%')).toBeTruthy();
});

test.each([
  ['untested sizes and stretches that rest on an at-least point', {}, [true, false, true, true]],
  ['all of a provisional limit', { provisional: true }, [true, true, true, true]],
  ['no more once it is accepted', { provisional: true, acceptedAt: '2026-01-01T00:00:00Z' }, [true, false, true, true]],
])('dashes %s', (_name, changes, dashes) => {
  const stretches = draw({ limit: { ...LIMIT, ...changes } }).lines('boundary');
  expect(stretches.map(({ dashed }) => dashed)).toEqual(dashes);
});

test.each([{ spacing: 'log' }, { unit: 'bytes' }])('keeps the axes still while the dot wanders: %j', (view) => {
  const chart = draw(view);
  for (const traffic of [sample(60, 300_000), sample(15_000, 900), sample(1000, 2), sample(0, 0), null]) {
    expect(chart.redraw({ traffic }).labels).toEqual(chart.labels);
  }
});

test('widens the axes for a dot outside them, and narrows them only minutes after it is back', () => {
  const chart = draw();
  const wide = chart.redraw({ traffic: sample(1e6, 100, 1000) });
  expect(wide.spots('dot-live')).toEqual([at(1e6, 100)]);
  expect(chart.redraw({ traffic: sample(1000, 25_000, 60_000) }).labels).toEqual(wide.labels);
  expect(chart.redraw({ traffic: sample(1000, 25_000, 300_000) }).labels).toEqual(chart.labels);
});

test('rests a trickle on the floor of a log axis and says so', () => {
  expect(draw({ traffic: sample(1000, 3), spacing: 'log' }).spots('dot-live')).toEqual([at(1000, 500)]);
  expect(screen.getByText('3 msg/s of 1 kB, below the axis')).toBeTruthy();
});

test.each(['linear', 'log'])('shows any traffic on %s axes, on its true side of the boundary', (spacing) => {
  const chart = draw({ spacing });
  const magnitude = (min, max) => fc.integer({ min: min * 10, max: max * 10 }).map((tenths) => 10 ** (tenths / 10));
  let atMs = 0;
  const property = fc.property(magnitude(0, 8), magnitude(-2, 8), (bytes, rate) => {
    const traffic = sample(bytes, rate, (atMs += 200_000));
    const [dot] = chart.redraw({ traffic }).spots('dot-live');
    const [x, y] = screen
      .getByTestId('dot-live')
      .getAttribute('transform')
      .match(/-?[\d.]+/g)
      .map(Number);
    expect([x > 0 && x < 800, y > 0 && y < 420]).toEqual([true, true]);
    const isOver = (rates) => utilizationOf(LIMIT, rates).binding.value > 1.001;
    expect(isOver(sample(dot.bytes, dot.rate))).toBe(isOver(traffic));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('says that there is no traffic instead of guessing its message size', () => {
  const chart = draw({ traffic: sample(0, 0), trail: [sample(1000, 9000), sample(0, 0)] });
  expect([...chart.spots('dot-live'), ...chart.spots('dot-last-known')]).toEqual([]);
  expect(screen.getByText('No traffic')).toBeTruthy();
});

test('never shows unknown or old traffic as live, or as none', () => {
  const chart = draw({ traffic: null, trail: [sample(500, 9000)] });
  expect(chart.spots('dot-live')).toEqual([]);
  expect(chart.spots('dot-last-known')).toEqual([at(500, 9000)]);
  expect(chart.redraw({ traffic: sample(500, 9000), live: false }).spots('dot-live')).toEqual([]);
  chart.redraw({ traffic: sample(0, 0), live: false });
  expect(screen.getByText('Traffic unknown')).toBeTruthy();
});

test('breaks the trail at a gap in the data and at a spell without traffic', () => {
  const rates = { 0: 1000, 1: 2000, 2: 0, 3: 3000, 4: 4000, 60: 5000, 61: 6000 };
  draw({ trail: Object.entries(rates).map(([second, rate]) => sample(1000, rate, Number(second) * 1000)) });
  expect(screen.getByTestId('trail').innerHTML.match(/M[\d.,]+L/g)).toHaveLength(3);
});

test('shows the trials and settled points of a search, but no region', () => {
  const search = searchWith(
    [point(100, 18_000)],
    [
      [100, 9000, 'safe'],
      [100, 36_000, 'congested'],
      [1000, 2600, 'inconclusive'],
      [1000, 700, 'congested', 'bytes-out'],
    ],
  );
  const chart = draw({ limit: null, search });
  expect(chart.spots('mark-safe')).toEqual([at(100, 9000)]);
  expect(chart.spots('mark-congested')).toEqual([at(100, 36_000)]);
  expect(chart.spots('mark-inconclusive')).toEqual([at(1000, 2600)]);
  expect(chart.spots('mark-settled-measured')).toEqual([at(100, 18_000)]);
  expect(chart.lines('boundary')).toEqual([]);
  expect(chart.labels.sizes).toContain('10 kB');
  expect(screen.getByRole('list', { name: 'Legend' }).textContent).toContain('Settled, not yet a limit');
});

test.each([0.5, 0.75, null])('draws the one-broker line where the runner puts it: %s', (utilization) => {
  const spots = draw({ runningBrokers: 3, oneBrokerRatio: utilization })
    .lines('one-broker-line')
    .flatMap((stretch) => stretch.spots);
  const ratios = spots.map(({ bytes, rate }) => utilizationOf(LIMIT, sample(bytes, rate)).binding.value.toFixed(2));
  expect([...new Set(ratios)].map(Number)).toEqual(utilization ? [utilization] : []);
});

test('gives each broker with known traffic a dot, only while live and per broker', () => {
  const brokers = [
    { name: 'calm', ...sample(1000, 10_000) },
    { name: 'far over', ...sample(200_000, 2000) },
    { name: 'silent', messagesPerSecond: null, bytesPerSecond: null },
  ];
  const chart = draw({ brokers, runningBrokers: 3, spacing: 'log' });
  expect(chart.spots('dot-broker')).toEqual([at(1000, 10_000), at(200_000, 2000)]);
  expect(chart.redraw({ live: false }).spots('dot-broker')).toEqual([]);
  expect(chart.redraw({ scope: 'cluster' }).spots('dot-broker')).toEqual([]);
});

test.each([
  ['cluster', 'messages', 75_000, 150_000],
  ['broker', 'bytes', 25, 50],
  ['cluster', 'bytes', 75, 150],
])('scales the dot and the limit alike for the %s in %s', (scope, unit, dot, boundary) => {
  const chart = draw({ scope, unit, runningBrokers: 3 });
  expect(chart.spots('dot-live')).toEqual([at(1000, dot)]);
  expect(chart.spots('mark-measured').at(-1)).toEqual(at(1000, boundary));
});

test('breaks the trail at a gap of a single step', () => {
  draw({
    trail: [sample(1000, 1000, 0), sample(1000, 2000, 1000), null, sample(1000, 3000, 3000), sample(1000, 4000, 4000)],
  });
  expect(screen.getByTestId('trail').innerHTML.match(/M[\d.,]+L/g)).toHaveLength(2);
});

const heightOf = (testId) => Number(/,([\d.]+)/.exec(screen.getByTestId(testId).getAttribute('transform'))[1]);

test.each([
  ['messages', 100],
  ['messages', 10_000],
  ['bytes', 30],
  ['bytes', 1000],
])('in %s, half of the limit at %d B looks like half, well up the axis', (unit, bytes) => {
  const full = boundaryAt(LIMIT.points, bytes).messagesPerSecond;
  const chart = draw({ unit, traffic: sample(bytes, full / 2) });
  const [half, floor] = [heightOf('dot-live'), Number(screen.getByText('0').getAttribute('y'))];
  chart.redraw({ traffic: sample(bytes, full) });
  expect((floor - half) / (floor - heightOf('dot-live'))).toBeCloseTo(0.5);
  expect(floor - heightOf('dot-live')).toBeGreaterThan(floor / 3);
});

test.each([
  ['linear', 'messages'],
  ['linear', 'bytes'],
  ['log', 'messages'],
])('%s axes in %s hold a past peak of small messages, and name it', (spacing, unit) => {
  const trail = [sample(1000, 25_000, 0), sample(30, 334_000, 1000), sample(1000, 25_000, 2000)];
  const chart = draw({ spacing, unit, trail });
  const pixels = [...screen.getByTestId('trail').innerHTML.matchAll(/[ML](-?[\d.]+),(-?[\d.]+)/g)];
  expect(pixels.map(([, x, y]) => x > 56 && y > 10)).toEqual([true, true, true, true]);
  expect(chart.texts('dot-label')).toEqual(['Now: 50%', 'Peak: 167%']);
});

test('an idle spell of odd messages does not widen the axes', () => {
  const chart = draw();
  expect(chart.redraw({ trail: [sample(2, 1, 0), sample(1000, 25_000, 1000)] }).labels).toEqual(chart.labels);
});

test.each(['linear', 'log'])('names the lines and the busiest broker on %s axes, and not in the legend', (spacing) => {
  const brokers = [
    { name: '1', ...sample(1000, 10_000) },
    { name: '2', ...sample(1000, 60_000) },
  ];
  const chart = draw({ spacing, unit: 'bytes', brokers, traffic: sample(1000, 35_000), oneBrokerRatio: 0.5 });
  expect(chart.texts('line-label')).toEqual(['Limit', 'Headroom line, 80%', 'Room to lose a broker']);
  expect(chart.texts('dot-label')).toEqual(['Average: 70%', 'broker 2: 120%']);
  expect(screen.getAllByRole('listitem')).toHaveLength(3);
});

test.each([
  [{ proven: 20e6, likely: 40e6, atMost: 55e6 }, ['At most', 'Likely limit', 'Proven safe'], 'Now: 63%'],
  [{ proven: 30e6, likely: null, atMost: null }, ['Proven safe'], 'Now'],
  [{ proven: null, likely: null, atMost: 50e6 }, ['At most'], 'Now'],
  [{ proven: 30e6, likely: 50e6, atMost: 900e6 }, ['Likely limit', 'Proven safe'], 'Now: 50%'],
])('draws the estimate %j as a band, and no boundary', (bytesPerSecond, names, dot) => {
  const chart = draw({ limit: null, unit: 'bytes', estimate: { messageBytes: 1000, bytesPerSecond } });
  expect([chart.texts('line-label'), chart.texts('dot-label'), chart.lines('boundary')]).toEqual([names, [dot], []]);
  const { proven, atMost } = bytesPerSecond;
  const atRight = chart.lines('estimate-band')[0].spots.filter(({ bytes }) => bytes > 4990);
  expect(atRight.at(-1).rate).toBeCloseTo((proven ?? 0) / 1e6, 0);
  expect(atRight[0].rate).toBeGreaterThanOrEqual((0.99 * (atMost ?? 1.4 * proven)) / 1e6);
});
