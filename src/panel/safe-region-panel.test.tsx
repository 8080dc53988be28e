import { createDataFrame, dateTime } from '@grafana/data';
import { render, screen } from '@testing-library/react';
import { readChart } from '../../tests/support/chart-reading';
import { frameOf } from '../../tests/support/grafana-queries';
import { SERIES } from '../core/cluster/series';
import { INPUTS } from './inputs';
import { SafeRegionPanel } from './safe-region-panel';

// What a real Prometheus and runner cannot be made to show in seconds. The rest is in tests/integration/dashboards.test.ts.

jest.mock('react-inlinesvg', () => () => null);

const NOW = Math.floor(Date.now() / 1000);
const targets = INPUTS.map(({ key }) => ({ refId: key }));

/** One runner's series at `at`, as instant queries give them. */
function runner({
  instance = 'a',
  at = NOW,
  judged = at,
  rate = 20_000,
  limit = 50_000,
  state = 'ok',
  parts = {},
  binds = null,
  more = [],
}) {
  const one = (key, value, labels = {}) =>
    frameOf(
      key,
      { metric: { __name__: SERIES[key].name, kafka_cluster: 'prod', instance, ...labels }, value: [at, `${value}`] },
      15,
    );
  const size = instance === 'a' ? 1000 : 1010;
  return [
    one('messages', rate),
    one('bytes', rate * 1000),
    one('limitPoint', limit * size, { size_bytes: `${size}`, bound: 'measured', provisional: 'false' }),
    one('headroomLineThreshold', 0.8),
    one('evaluatedAt', judged),
    one('state', 1, { state }),
    ...more.map((each) => one(...each)),
    ...(binds
      ? [
          one('bindingResource', binds.value, {
            resource: binds.resource,
            broker: '2',
            alerts: 'page',
            ...binds.labels,
          }),
        ]
      : []),
    ...Object.entries({ boundary: rate / limit, ...parts }).map(([kind, value]) =>
      one('partUtilization', value, { kind }),
    ),
  ];
}

function panel(frames, { to = NOW, options = {}, ...more } = {}) {
  const timeRange = { from: dateTime((to - 3600) * 1000), to: dateTime(to * 1000) };
  const data = { state: 'Done', series: frames.map(createDataFrame), request: { targets }, timeRange, ...more };
  return (
    <SafeRegionPanel
      data={data}
      options={{ staleAfterSeconds: 120, ...options }}
      width={800}
      height={500}
      timeZone="utc"
    />
  );
}
const text = () => document.body.textContent;
const rates = (testId) =>
  readChart(document.body.innerHTML)
    .spots(testId)
    .map(({ rate }) => Math.round(rate / 1000));

test('a series that Prometheus only repeats is not live', () => {
  render(panel(runner({ judged: NOW - 200 })));
  expect(text()).toMatch(/Unknown.*Not live.*No runner was reporting/);
  expect(rates('dot-live')).toEqual([]);
});

test('a vanished runner that Prometheus still repeats does not count beside a working one', () => {
  const gone = runner({ instance: 'b', judged: NOW - 200, rate: 90_000, limit: 10_000, state: 'congested' });
  render(panel([...runner({}), ...gone]));
  expect(text()).toMatch(/OK.*at 40% of its limit/);
  expect([rates('dot-live'), rates('mark-measured')]).toEqual([[20], [50]]);
});

test('of two runners that disagree, the lower limit and the worse state are shown', () => {
  render(panel([...runner({}), ...runner({ instance: 'b', limit: 24_000, state: 'low-headroom' })]));
  expect(text()).toMatch(/Low headroom.*at 83% of its limit.*different limits/);
  expect(rates('mark-measured')).toEqual([24]);
});

test('a limit that was withdrawn inside the range is not drawn', () => {
  const isLimit = ({ refId }) => refId === 'limitPoint';
  render(panel([...runner({ at: NOW - 60 }).filter(isLimit), ...runner({}).filter((frame) => !isLimit(frame))]));
  expect([rates('dot-live'), rates('mark-measured')]).toEqual([[20], []]);
});

test('a range in the past shows its own end, and not as live', () => {
  render(panel(runner({ at: NOW - 86_400 }), { to: NOW - 86_400 }));
  expect(text()).toMatch(/OK.*Not live.*As of/);
  expect([rates('dot-live'), rates('dot-last-known')]).toEqual([[], [20]]);
});

test('a range that ends in the future says so', () => {
  render(panel(runner({}).slice(0, 4), { to: NOW + 7200 }));
  expect(text()).toContain('ends in the future');
});

test('a ceiling that binds is named, since the dot cannot show it', () => {
  render(panel(runner({ state: 'near-limit', parts: { 'bytes-out': 0.97 } })));
  expect(text()).toMatch(/at 97% of its limit.*Bytes out.*less room/);
});

test('a full disk leads beside calm traffic, and of two runners the fuller resource does', () => {
  const disk = runner({ state: 'near-limit', binds: { resource: 'disk-space', value: 0.97 } });
  render(panel([...runner({ instance: 'b', binds: { resource: 'cpu', value: 0.5 } }), ...disk]));
  expect(text()).toMatch(/Near limit.*prod: Broker 2's disk is 97% full.*Disk space.*less room/);
});

test('a disk that is about to fill leads, however empty it is', () => {
  const binds = { resource: 'disk-space', value: 0.2, labels: { full_within: 'hours' } };
  render(panel(runner({ state: 'near-limit', binds })));
  expect(text()).toMatch(/Disk filling up.*prod: Broker 2's disk is 20% full.*within hours.*less room/);
});

test('a resource that the panel does not know is passed over', () => {
  render(panel(runner({ binds: { resource: 'constructor', value: 0.5 } })));
  expect(text()).toMatch(/OK.*at 40% of its limit/);
});

describe('with one of four brokers at 120%', () => {
  const brokers = [60_000, 15_000, 15_000, 16_000].flatMap((rate, at) => [
    ['brokerMessages', rate, { broker: `${at + 2}` }],
    ['brokerBytes', rate * 1000, { broker: `${at + 2}` }],
  ]);
  const counted = [['brokers', 4, { presence: 'up' }]];
  const hot = { state: 'near-limit', rate: 26_500 };
  const binds = { resource: 'boundary', value: 1.2 };

  test.each([
    ['the resource that runs out', { binds }],
    ["the brokers' own traffic", { more: brokers }],
  ])('that broker leads, by %s', (_name, queries) => {
    render(panel(runner({ ...hot, ...queries })));
    expect(text()).toMatch(/^ ?Over limit *prod: Broker 2 is using 120% of its limit/);
  });

  test('without either, the average is not passed off as the trouble', () => {
    render(panel(runner(hot)));
    expect(text()).toMatch(/Near or over limit.*The average broker is at 53%.*Something else is nearly full/);
  });

  test('the whole cluster says that it hides that broker', () => {
    render(panel(runner({ ...hot, binds, more: [...brokers, ...counted] }), { options: { scope: 'cluster' } }));
    expect(text()).toContain('The busiest broker is not on this chart');
  });

  test('without the runner, the whole cluster stays the whole cluster', () => {
    render(panel(runner({ ...hot, judged: NOW - 200, more: counted }), { options: { scope: 'cluster' } }));
    expect(text()).toContain('in the whole cluster');
    expect([rates('dot-last-known'), rates('mark-measured')]).toEqual([[106], [200]]);
  });

  test('without a count of brokers, it says that its figures are per broker', () => {
    render(panel(runner(hot), { options: { scope: 'cluster' } }));
    expect(text()).toContain('The number of brokers is not known, so these figures are per broker.');
  });
});

test('an estimate is drawn as a band', () => {
  const more = [
    ['basis', 1, { basis: 'estimated' }],
    ['estimate', 25e6, { figure: 'proven' }],
    ['estimate', 40e6, { figure: 'likely' }],
  ];
  render(panel(runner({ more }).filter(({ refId }) => refId !== 'limitPoint')));
  expect(text()).toMatch(/only an estimate.*Likely limitProven safe.*Now: 50%/);
  expect(screen.getByTestId('estimate-band')).toBeTruthy();
});

test('NaN is unknown traffic', () => {
  render(panel(runner({ rate: NaN })));
  expect(text()).toContain('does not know the traffic');
  expect(text()).not.toContain('NaN');
});

test('a refresh in progress leaves the picture as it is', () => {
  const frames = runner({ at: NOW - 30 });
  const { rerender } = render(panel(frames, { to: NOW - 30 }));
  rerender(panel(frames, { state: 'Loading' }));
  expect(rates('dot-live')).toEqual([20]);
});

test.each([
  ['Query state failed', runner({}), { state: 'Error', errors: [{ refId: 'state', message: 'timeout' }] }],
  ['Too Many Requests', runner({}), { state: 'Error', errors: [{ status: 429, message: 'Too Many Requests' }] }],
  ['No data in this time range', [{ refId: 'messages', fields: [] }], {}],
  ['format Table', [{ refId: 'A', fields: [{ name: 'cluster', type: 'string', values: ['prod'] }] }], {}],
  ['must keep the label state', [...runner({}), frameOf('state', { metric: {}, value: [NOW, '1'] }, 15)], {}],
  ['2 queries are missing', runner({}).slice(2), { request: undefined }],
])('says "%s" and draws nothing', (words, frames, more) => {
  render(panel(frames, more));
  expect(text()).toContain(words);
  expect(screen.queryByRole('img', { name: /Safe region/ })).toBeNull();
});
