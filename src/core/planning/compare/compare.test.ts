import { simulatedSearch } from '../../../../tests/support/simulated-runs';
import { point, searchedLimit, WORKLOAD } from '../../../../tests/support/stored-samples';
import { inPayload } from './brackets';
import { compareLimits } from './compare';
import { checkRegression } from './regression-check';

const typed = (rate, bound?, size = 1000) => ({ formatVersion: 1, brokerCount: 3, points: [point(size, rate, bound)] });
const compare = (...limits) => compareLimits(limits.map((limit, index) => ({ name: 'ABCD'[index], limit })));

function searched(quirks = {}) {
  const { limit, trials } = simulatedSearch(
    { sizesBytes: [100, 1000], skipCeilings: true, strategy: 'bisect' },
    quirks,
  );
  return { ...limit, trials };
}

test.each([
  [typed(1000), 'same'],
  [typed(1102), 'same'],
  [typed(1103), 'higher'],
  [typed(908), 'same'],
  [typed(906), 'lower'],
  [typed(1200, 'at-least'), 'higher'],
  [typed(500, 'at-least'), 'unknown'],
  [typed(1000, 'measured', 100), 'unknown'],
])('brackets 5%% wide differ only when over 5%% apart (%#)', (limit, change) => {
  expect(compare(typed(1000), limit).findings[0].change).toBe(change);
});

test("a search's own trials give its brackets", () => {
  const { parts, findings, limits } = compare(searched(), searched(), searched({ secondsPerMessage: 12e-7 }));
  const congested = searched().trials.filter(
    ({ messageBytes, verdict }) => messageBytes === 100 && verdict === 'congested',
  );
  const lowest = Math.min(...congested.map(({ evidence }) => evidence.offered.messagesPerSecond));
  expect(parts[0].cells[0].high).toBeCloseTo(lowest * 100, 0);
  const trials = searched().trials.filter(({ evidence }) => evidence.offered.messagesPerSecond !== lowest);
  expect(compare({ ...searched(), trials }, searched()).parts[0].cells[0].high).toBeGreaterThan(lowest * 101);
  expect(findings.map(({ change }) => change)).toEqual(['same', 'lower']);
  expect(findings[1].summary).toMatch(/\bC\b.*lower.*100 B.*−\d\d%.*1 kB/);
  expect(limits[0].limit.trials).toBeUndefined();
});

test('a wide bracket hides a difference, and trials of another shape are passed over', () => {
  const congested = { target: 'point', messageBytes: 1000, verdict: 'congested' };
  const trials = [{ note: 'typed' }, { ...congested, evidence: { offered: { messagesPerSecond: 1000 } } }];
  expect(compare(typed(1000), { ...typed(500), trials }).parts[0].cells[1]).toMatchObject({
    high: 1e6,
    change: 'unknown',
  });
});

test('it lists what differs, per broker across cluster sizes, and not what a typed limit leaves unsaid', () => {
  const fingerprint = { clusterId: 'a', kafkaVersion: '4.1', brokerSettings: { 'num.io.threads': '8' } };
  const after = searchedLimit({
    brokerCount: 12,
    workload: { ...WORKLOAD, acks: '1', topicConfig: { 'flush.messages': '1' } },
    fingerprint: { ...fingerprint, kafkaVersion: '4.2' },
  });
  const { differences, findings } = compare(searchedLimit({ fingerprint }), after, typed(60_000));
  expect(differences.map(({ setting, values }) => [setting, ...values])).toEqual([
    ['acks', 'all', '1', null],
    ['topic flush.messages', null, '1', null],
    ['brokerCount', '3', '12', '3'],
    ['kafkaVersion', '4.1', '4.2', null],
  ]);
  expect(findings.map(({ change }) => change)).toEqual(['same', 'same']);
});

const withBatches = (perSecond, bound) => ({ ...typed(1000), ceilings: { batches: { perSecond, bound } } });
const withPoint = (changes) => ({ ...typed(1000), points: [{ ...point(1000, 1000), ...changes }] });
const working = (changes) => searchedLimit({ workload: { ...WORKLOAD, ...changes } });
const congestedAt = (messagesPerSecond) => ({
  trials: [{ target: 'point', messageBytes: 1000, verdict: 'congested', evidence: { offered: { messagesPerSecond } } }],
});
const FULL = searchedLimit();

test.each([
  ['a gain', 'passed', typed(1000), typed(1500), 0.9],
  ['a repeat', 'passed', searched(), searched(), 1],
  ['just the threshold', 'passed', typed(1000), typed(900), 0.9],
  ['a real loss', 'failed', typed(1000), typed(899), 0.9],
  ['a drop of 9%', 'failed', typed(1000), typed(910), 0.95],
  ['a drop that could be noise', 'failed', typed(1000), typed(960), 0.99],
  ['a search that stopped short', 'unknown', typed(1000), typed(800, 'at-least'), 0.9],
  ['a search that stopped late enough', 'passed', typed(1000), typed(950, 'at-least'), 0.9],
  ['a loss against a lower bound', 'failed', typed(1000, 'at-least'), typed(800), 0.9],
  ['a baseline that never found its limit', 'unknown', typed(1000, 'at-least'), typed(1000), 0.9],
  ['a wide baseline', 'unknown', { ...typed(1000), ...congestedAt(2000) }, typed(1000), 0.9],
  ['all of a wide baseline', 'passed', { ...typed(1000), ...congestedAt(2000) }, typed(1800), 0.9],
  ['a wide bracket across the threshold', 'unknown', typed(1000), { ...typed(500), ...congestedAt(1000) }, 0.9],
  ['a wide bracket under it', 'failed', typed(1000), { ...typed(500), ...congestedAt(800) }, 0.9],
  ['a point that also failed lower down', 'unknown', typed(1000), withPoint({ inconsistent: true }), 0.9],
  ['a second, lower point', 'failed', typed(1000), { points: [point(1000, 1000), point(1000, 500)] }, 0.9],
  ['fewer, slightly larger messages', 'failed', typed(1000), typed(920, 'measured', 1045), 0.95],
  ['no shared size', 'unknown', typed(1000), typed(1000, 'measured', 100), 0.9],
  ['one of three sizes', 'unknown', FULL, searchedLimit({ points: [FULL.points[1]] }), 0.9],
  ['a further size', 'passed', searchedLimit({ points: [FULL.points[1]] }), FULL, 0.9],
  ['a measured ceiling that fell', 'failed', withBatches(100, 'measured'), withBatches(50, 'measured'), 0.9],
  ['a ceiling that was skipped', 'unknown', FULL, searchedLimit({ ceilings: undefined }), 0.9],
  ['unreached ceilings that fell', 'unknown', withBatches(100, 'at-least'), withBatches(50, 'at-least'), 0.9],
  ['unreached ceilings that held', 'passed', withBatches(100, 'at-least'), withBatches(95, 'at-least'), 0.9],
  ['acks=1', 'unknown', FULL, working({ acks: '1' }), 0.9],
  ['one replica', 'unknown', FULL, working({ replicationFactor: 1 }), 0.9],
  ['no readers', 'unknown', FULL, working({ consumerGroups: 0 }), 0.9],
  ['larger batches', 'unknown', FULL, working({ batchBytes: 1e6 }), 0.9],
  ['other payloads', 'unknown', FULL, working({ payload: { kind: 'repeated' } }), 0.9],
  ['a topic setting left out', 'unknown', working({ topicConfig: { 'flush.messages': '1' } }), FULL, 0.9],
  ['clients of 0.1.0', 'unknown', working({ clients: 'java' }), FULL, 0.9],
  ['Java clients', 'passed', FULL, working({ clients: 'java', idempotent: true }), 0.9],
  ['a harder workload', 'passed', working({ acks: '1', replicationFactor: 1 }), FULL, 0.9],
  ['a workload left unsaid', 'unknown', FULL, searchedLimit({ workload: undefined }), 0.9],
  ['shorter trials', 'unknown', searchedLimit({ profile: 'standard' }), searchedLimit({ profile: 'quick' }), 0.9],
  ['a provisional limit', 'unknown', FULL, searchedLimit({ provisional: true }), 0.9],
])('the regression check on %s: %s', (_what, outcome, before, after, failBelow) => {
  expect(checkRegression(compare(before, after), failBelow).outcome).toBe(outcome);
});

test('a change in Produce p99 shows beside rates that held', () => {
  const { parts, findings } = compare(...[20, 45, 21, undefined].map((produceP99Ms) => withPoint({ produceP99Ms })));
  expect(parts[0].cells.map(({ produceP99Ms, produceP99Ratio }) => [produceP99Ms, produceP99Ratio])).toEqual([
    [20, null],
    [45, 2.25],
    [21, 1.05],
    [null, null],
  ]);
  expect(findings.map(({ summary }) => summary.includes('p99'))).toEqual([true, false, false]);
});

test('a gain from compression is told apart from what the brokers carry, and charted as it is told', () => {
  const lz4 = {
    ...typed(4270),
    points: [{ ...point(1000, 4270), bytesPerSecond: 1.08 * point(1000, 1000).bytesPerSecond }],
  };
  expect(compare(typed(1000), lz4).findings[0].summary).toMatch(/1 kB \(\+327%\).*payload.*\+8% at 1 kB/);
  expect(compare(typed(1000), typed(2000)).findings[0].summary).not.toContain('payload');
  expect(inPayload(lz4).points[0].bytesPerSecond / inPayload(typed(1000)).points[0].bytesPerSecond).toBeCloseTo(4.27);
});
