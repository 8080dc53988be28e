import { DEFAULT_RETENTION, retentionOf, steadyReplicaSize, steadyTopicSize } from './retention';

/** Kafka's own steps, second by second. It gives the sizes on disk of the second half. */
function simulate(retention, bytesPerSecond: number, seconds: number) {
  const [segments, deleted, sizes] = [[{ bytes: 0, first: 0, last: 0 }], [], []];
  const sizeOf = (all) => all.reduce((total, { bytes }) => total + bytes, 0);
  for (let now = 1; now <= seconds; now++) {
    const { bytes, first } = segments.at(-1);
    if (bytes + bytesPerSecond > retention.segmentBytes || now - first > retention.rollSeconds) {
      segments.push({ bytes: 0, first: now, last: now });
    }
    Object.assign(segments.at(-1), { bytes: segments.at(-1).bytes + bytesPerSecond, last: now });
    const isDue = ({ bytes, last }) => now - last > retention.seconds || sizeOf(segments) - bytes >= retention.bytes;
    while (now % retention.checkSeconds === 0 && isDue(segments[0])) {
      deleted.push({ ...segments.shift(), until: now + retention.deleteDelaySeconds });
    }
    sizes.push(sizeOf(segments) + sizeOf(deleted.filter(({ until }) => until > now)));
  }
  return sizes.slice(seconds / 2);
}

test.each([
  ['time', { seconds: 600, segmentBytes: 211e3 }],
  ['bytes', { bytes: 300e3, segmentBytes: 211e3 }],
  ['time, with segments that roll by age', { seconds: 600, rollSeconds: 130 }],
  ['a time that is shorter than a segment', { seconds: 60, segmentBytes: 701e3 }],
])('a log that is kept by %s levels off where its segments take it', (_, changes) => {
  const retention = { ...DEFAULT_RETENTION, checkSeconds: 30, deleteDelaySeconds: 20, ...changes };
  const sizes = simulate(retention, 1000, 40_000);
  const { meanBytes, peakBytes } = steadyReplicaSize(retention, 1000);
  expect(sizes.reduce((a, b) => a + b) / sizes.length / meanBytes).toBeCloseTo(1, 1);
  expect(Math.max(...sizes) / peakBytes).toBeCloseTo(1, 1);
});

test('a topic takes its replicas together, without end if nothing is deleted, and nothing if nothing is written', () => {
  const topic = { bytesPerSecond: 50e6, partitions: 10, replicationFactor: 3 };
  expect(steadyTopicSize(DEFAULT_RETENTION, topic).peakBytes).toBeCloseTo(150e6 * (604_800 + 360) + 30 * 2 ** 30, -3);
  const forever = { ...DEFAULT_RETENTION, seconds: Infinity };
  expect(steadyTopicSize(forever, topic).meanBytes).toBe(Infinity);
  expect(steadyTopicSize(forever, { ...topic, bytesPerSecond: 0 }).peakBytes).toBe(0);
});

const TIERED = { 'remote.storage.enable': 'true', 'local.retention.ms': '60000', 'local.retention.bytes': '-2' };

test.each([
  [{}, { seconds: 3600, bytes: 500, isCompacted: false }],
  [
    { 'retention.ms': '-1', 'retention.bytes': '-1' },
    { seconds: Infinity, bytes: Infinity },
  ],
  [{ 'cleanup.policy': 'compact' }, { seconds: Infinity, bytes: Infinity, isCompacted: true }],
  [{ 'cleanup.policy': 'compact, delete' }, { seconds: 3600, isCompacted: true }],
  [{ 'cleanup.policy': '' }, { seconds: Infinity, isCompacted: false }],
  [TIERED, { seconds: 60, bytes: 500 }],
  [{ ...TIERED, 'remote.storage.enable': 'false' }, { seconds: 3600 }],
  [{ ...TIERED, 'remote.log.copy.disable': 'true' }, { seconds: 3600 }],
])('the settings %j keep %j', (changes, expected) => {
  const settings = { 'retention.ms': '3600000', 'retention.bytes': '500', ...changes };
  expect(retentionOf(new Map(Object.entries(settings)), 300)).toMatchObject(expected);
});

test('settings that may not be read tell no retention', () => {
  expect(retentionOf(new Map(), 300)).toBeNull();
});
