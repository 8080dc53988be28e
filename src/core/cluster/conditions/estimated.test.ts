import { daily, estimateOf, type Story } from '../../../../tests/support/broker-histories';
import { inRing, LIMIT, SimulatedWatch } from '../../../../tests/support/watched-cluster';
import { HOUR_MS } from '../../base/units';
import { alertingOf } from '../../capacity/ratio';
import { historyPointOf } from '../../planning/history/points';
import { peakOf } from '../../planning/peaks/peak';
import { emitCluster } from '../series-values';
import { statusOf } from '../status';

/** It has carried 30 MB/s, and its handlers are likely full at 50. */
const STORY: Story = { days: 3, offered: daily(30e6), handlers: ({ bytes }) => 0.05 + (0.75 * bytes) / 50e6 };
const ESTIMATE = estimateOf(STORY);
const FLAT = estimateOf({ ...STORY, offered: () => 30e6 });
/** Its link cannot be seen, and is full at 25 MB/s. */
const PLATEAU = estimateOf({ ...STORY, link: () => 75e6 });

/** In a ring, one survivor inherits all that the lost broker led. */
function judged(
  bytesPerSecond,
  { estimate = ESTIMATE, limit = null, behavior = {}, settings = {}, before = (_) => {} } = {},
) {
  const watch = new SimulatedWatch(3, { bytesPerSecond, idle: 0.9, ...behavior }, settings);
  Object.assign(watch, { limit, metadata: inRing(3), evidence: { estimate } });
  before(watch);
  return watch.after(90);
}

const codesOf = ({ problems }) => problems.map(({ code }) => code);
function lossOf({ losses }) {
  const [{ verdict, objections }] = losses.answer.outcomes;
  return [verdict, ...objections.map(({ code }) => code)];
}

test('is ok, and grants a yes, while every survivor stays within proven', () => {
  const judgment = judged(14e6);
  expect([judgment.state, ...lossOf(judgment)]).toEqual(['ok', 'yes']);
  expect(codesOf(judgment)).toContain('limit-estimated');
  expect(statusOf('production', judgment, 0)).toMatchObject({
    ...{ basis: 'estimated', hasLimit: false, limit: null, estimate: { bytesPerSecond: ESTIMATE.bytesPerSecond } },
    utilization: { binding: { kind: 'boundary', value: expect.closeTo(0.28, 1), soft: ['estimated'] } },
  });
});

test('stays unknown beyond proven, however much is likely', () => {
  const judgment = judged(16e6);
  expect([judgment.state, ...lossOf(judgment)]).toEqual(['unknown', 'unknown', 'not-proven']);
  expect(judgment.problems.filter(({ state }) => state).map(({ code }) => code)).toEqual(['no-limit']);
});

test('grants a yes by flat traffic, which has no likely rate', () => {
  const judgment = judged(14e6, { estimate: FLAT });
  expect([judgment.state, judgment.utilization, ...lossOf(judgment)]).toEqual(['ok', null, 'yes']);
  expect(codesOf(judgment)).toContain('traffic-flat');
  expect(lossOf(judged(16e6, { estimate: FLAT }))).toEqual(['unknown', 'not-proven']);
});

test.each([{ messageBytes: 300 }, { replayedBytesPerSecond: 60e6 }])(
  'grants no yes to a mix that was not carried: %j',
  (behavior) => {
    expect(lossOf(judged(10e6, { behavior }))).toEqual(['unknown', 'not-proven']);
  },
);

test('refuses a loss that a slow broker could not take, though another has carried that much', () => {
  const before = (watch) => watch.brokers[1].set({ idle: 0.5 });
  expect(lossOf(judged(10e6, { estimate: FLAT, before }))).toEqual(['no', 'survivor-near-limit']);
});

test('lets time grow less than the traffic where history shows that', () => {
  const estimate = estimateOf({ ...STORY, handlers: ({ bytes }) => 0.5 + bytes / 300e6 });
  const evenly = (watch) => (watch.metadata = { code: 'no-bootstrap', message: '' });
  const capacityBy = (estimate) =>
    judged(15e6, { estimate, behavior: { idle: 0.45 }, before: evenly }).losses.answer.outcomes[0].capacity;
  expect([capacityBy(estimate), capacityBy(FLAT)]).toEqual(['yes', 'no']);
});

test.each([21e6, 30e6])('warns past the headroom line of likely, and never pages: %d', (rate) => {
  const judgment = judged(rate, { estimate: PLATEAU });
  expect(judgment.state).toBe('low-headroom');
  expect(judgment.uses[0].kind).toBe('boundary');
  expect(alertingOf(judgment.uses[0])).toBe('hint');
  expect(lossOf(judgment)[0]).toBe('unknown');
});

describe('beyond proven, with everything seen', () => {
  const seeing = (facts) => (watch) => {
    watch.rewrite = (page) => `${page}\nkafka_network_socketserver_networkprocessoravgidlepercent 0.9\n`;
    [0, 1, 2].forEach((index) => watch.facts.set(`kafka-${index}`, [facts]));
  };
  const cpu = { busyCores: 1, capacities: { cores: { value: 8, origin: 'seen' } } };
  const settings = { hardware: { networkBytesPerSecond: 1e9 } };

  test('is ok, and still grants no yes', () => {
    const judgment = judged(16e6, { settings, before: seeing(cpu) });
    expect([judgment.state, ...lossOf(judgment)]).toEqual(['ok', 'unknown', 'not-proven']);
  });

  test('is unknown without the CPU, or with a link speed that may be a burst', () => {
    expect(judged(16e6, { settings, before: seeing({}) }).state).toBe('unknown');
    const networkBytesPerSecond = { value: 1e9, origin: 'seen', mayBeBurst: true };
    const before = seeing({ ...cpu, capacities: { ...cpu.capacities, networkBytesPerSecond } });
    expect(judged(16e6, { before }).state).toBe('unknown');
  });
});

test.each([
  ['is old', (watch) => (watch.nowMs += 50 * HOUR_MS)],
  [
    'is of another version',
    (watch) => (watch.rewrite = (page) => `${page}\nkafka_server_app_info{version="4.2.0"} 1\n`),
  ],
  ['is of larger brokers', (watch) => (watch.settings.hardware = { cores: 4 })],
  ['would hide a lost limit', (watch) => (watch.evidence.isLimitLost = true)],
])('drops an estimate that %s', (_, before) => {
  const estimate = estimateOf({ ...STORY, cores: 8, version: () => '4.1.0' });
  const judgment = judged(10e6, { estimate, before });
  expect([judgment.state, statusOf('production', judgment, 0).basis]).toEqual(['unknown', null]);
  expect(lossOf(judgment)[0]).toBe('unknown');
});

describe('beside a limit', () => {
  const limitAt = (bytesPerSecond) => ({
    ...LIMIT,
    points: [{ ...LIMIT.points[0], bytesPerSecond, messagesPerSecond: bytesPerSecond / 1000 }],
  });
  const misfitsOf = (judgment) => codesOf(judgment).filter((code) => code.startsWith('limit-misfit'));

  test('the limit comes first', () => {
    const judgment = judged(25e6, { limit: LIMIT });
    expect([statusOf('production', judgment, 0).basis, judgment.state, ...lossOf(judgment)]).toEqual([
      'typed',
      'ok',
      'yes',
    ]);
    expect(misfitsOf(judgment)).toEqual([]);
  });

  test('congestion under it warns, and stands against a loss that would lead there', () => {
    const [light, heavy] = [10e6, 13e6].map((rate) => judged(rate, { estimate: PLATEAU, limit: LIMIT }));
    expect(misfitsOf(light)).toEqual(['limit-misfit-congested-under']);
    expect(lossOf(light)).toEqual(['yes']);
    expect(lossOf(heavy)).toEqual(['unknown', 'limit-misfit-congested-under']);
    expect(misfitsOf(judged(10e6, { estimate: PLATEAU, limit: limitAt(26e6) }))).toEqual([]);
  });

  test('calm over it warns, unless the search never reached the limit', () => {
    const judgment = judged(5e6, { limit: limitAt(20e6) });
    expect([...misfitsOf(judgment), ...lossOf(judgment)]).toEqual(['limit-misfit-calm-over', 'yes']);
    const open = limitAt(20e6);
    open.points[0].bound = 'at-least';
    expect(misfitsOf(judged(5e6, { limit: open }))).toEqual([]);
  });
});

test('no share of it is stored', () => {
  const judgment = judged(14e6);
  expect(historyPointOf(judgment).utilization).toBeNull();
  expect([historyPointOf(judgment).resources.boundary, peakOf(judgment).ratios.boundary]).toEqual([
    undefined,
    undefined,
  ]);
});

test('its series mark it as an estimate, and none of them is firm', () => {
  const values = new Map();
  const emit = (series, { basis, figure }, value) =>
    value != null && values.set([series, basis ?? figure].join(), value);
  emitCluster(emit, { name: 'production', labels: {}, judgment: judged(14e6), pollSeconds: null }, 0);
  expect(Object.fromEntries(values)).toMatchObject({
    'basis,estimated': 1,
    'estimate,proven': ESTIMATE.bytesPerSecond.proven,
    'estimate,at-most': ESTIMATE.bytesPerSecond.atMost,
    'softUtilization,': expect.closeTo(0.28, 1),
    'limitPresent,': false,
  });
  expect(values.has('firmUtilization,')).toBe(false);
});
