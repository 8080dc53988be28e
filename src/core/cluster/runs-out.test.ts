import { FILLERS } from '../../../tests/support/filling';
import { HOUR, watchingLogs } from '../../../tests/support/simulated-disks';
import { watchingAt } from '../../../tests/support/watched-cluster';
import { describeRunsOut, runsOutOf } from './runs-out';

function said(watch, outlook = null) {
  const judgment = Object.assign(watch, { evidence: { ...watch.evidence, outlook } }).after(60);
  const runsOut = runsOutOf(judgment);
  return runsOut && describeRunsOut(runsOut, judgment.uses[0].kind);
}

const crossing = (resource, days) => ({ outcome: 'crossing', resource, likelySeconds: days * 86_400 });
const NO_CROSSING = { outcome: 'no-crossing', resource: 'boundary', likelySeconds: null };

test.each([
  [1.2, NO_CROSSING, 'Full now'],
  [0.85, crossing('boundary', 30), 'Past the headroom line now'],
  [0.5, crossing('boundary', 30), 'Reaches the headroom line in about 30 days'],
  [0.5, crossing('cpu', 30), 'CPU: reaches the headroom line in about 30 days'],
  [0.5, { outcome: 'reached', resource: 'boundary', likelySeconds: 0 }, 'Past the headroom line at its peaks'],
  [0.5, NO_CROSSING, 'No shortage in sight'],
  [0.5, { outcome: 'unknown', resource: null, likelySeconds: null }, null],
  [0.5, null, null],
])('at %d of the limit, with the forecast %j: %s', (share, outlook, words) => {
  expect(said(watchingAt([share, 0.1, 0.1]), outlook)).toBe(words);
});

test('a disk that fills gives its own time, whatever the forecast', () => {
  const logs = { rateAt: () => 10e6, ageSeconds: 600, retention: { seconds: Infinity }, totalBytes: 10e6 * 3 * HOUR };
  expect(said(watchingLogs(logs), NO_CROSSING)).toMatch(/^Full in [\d.]+ (h|min)$/);
});

test('a guideline that is passed is not called full', () => {
  const watch = watchingAt([0.1, 0.1, 0.1]);
  FILLERS.partitions(watch, 1, 1.2);
  expect(said(watch)).toBe('Past the headroom line now');
});
