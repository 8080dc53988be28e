import {
  DAY,
  GB,
  HOUR,
  type Logs,
  metadataOfLogs,
  TB,
  watchingLogs,
  watchingLogSizes,
} from '../../../../tests/support/simulated-disks';

const FOREVER = { seconds: Infinity };
const steady = (rate: number) => () => rate;
/** Between a fifth and nine fifths of its mean. `phase` 0 is its peak. */
const daily =
  (mean: number, phase = 0) =>
  (at: number) =>
    mean * (1 + 0.8 * Math.cos(2 * Math.PI * (at / DAY + phase)));
const stepped = (before: (at: number) => number, since: number, more: number) => (at: number) =>
  before(at) + (at >= -since ? more : 0);

const codesOf = ({ problems }) => problems.map(({ code }) => code).filter((code) => code.startsWith('disk-'));

function project(logs: Logs) {
  const judgment = watchingLogs(logs).after(60);
  return { ...judgment.disks[0], state: judgment.state, codes: codesOf(judgment) };
}

const near = (value: number, share = 0.1) => ({
  asymmetricMatch: (found: number) => Math.abs(found / value - 1) < share,
  toString: () => `near ${value}`,
});

describe('by retention', () => {
  test.each([
    [3 * HOUR, 'near-limit', ['disk-full-soon']],
    [7 * HOUR, 'low-headroom', ['disk-filling']],
    [6 * DAY, 'low-headroom', ['disk-filling']],
    [9 * DAY, 'ok', []],
  ])('a disk that is full in %d s is %s', (seconds, state, codes) => {
    const logs = { rateAt: steady(10e6), ageSeconds: HOUR, retention: FOREVER, totalBytes: 10e6 * (HOUR + seconds) };
    expect(project(logs)).toMatchObject({
      secondsToFull: near(seconds, 0.01),
      isFirm: true,
      topic: 'orders',
      state,
      codes,
    });
  });

  test.each([
    ['time', { seconds: 2 * HOUR }, 72 * GB + 6 * 2 ** 30 + 3.6 * GB],
    ['bytes', { bytes: 8 * GB }, 48 * GB + 6 * 2 ** 30 + 3.6 * GB],
  ])('a young topic that would fill the disk in hours levels off by %s', (_, retention, levelBytes) => {
    const logs = { rateAt: steady(10e6), ageSeconds: HOUR, retention, totalBytes: 100 * GB };
    expect(project(logs)).toMatchObject({ outcome: 'levels-off', levelBytes: near(levelBytes, 0.01), state: 'ok' });
  });

  test.each([
    [600, 'unknown'],
    [3 * HOUR, 'yes'],
  ])('while the survivors are full in %d s, the loss of a broker gets %s', (seconds, verdict) => {
    const logs = { rateAt: steady(10e6), ageSeconds: 600, retention: FOREVER, totalBytes: 10e6 * (600 + seconds) };
    expect(watchingLogs(logs).after(60).losses.answer.outcomes[0].verdict).toBe(verdict);
  });

  test('a half-empty disk that is filling does not become calm when Kafka stops answering', () => {
    const watch = watchingLogs({ rateAt: steady(10e6), ageSeconds: DAY, retention: FOREVER, totalBytes: 20e6 * DAY });
    expect(watch.after(60).state).toBe('low-headroom');
    watch.metadata = { code: 'assignment-unreadable', message: 'No broker answers.' };
    const { state, problems } = watch.after(60);
    expect([state, problems[0].code]).toEqual(['unknown', 'resource-lost']);
  });

  test('a bulk load that has ended fills nothing', () => {
    const rateAt = (at) => (at < -60 ? 100e6 : 0);
    expect(project({ rateAt, ageSeconds: 300, retention: FOREVER, totalBytes: 100 * GB }).outcome).toBe('levels-off');
  });

  test('a short retention saves no disk that is smaller than its segments', () => {
    const logs = { rateAt: steady(3e6), ageSeconds: 30, retention: { seconds: 60 }, totalBytes: 3 * GB };
    expect(project(logs)).toMatchObject({ secondsToFull: near(970), codes: ['disk-full-soon'] });
  });

  test.each([1, 3, 7].flatMap((days) => [0, 0.25, 0.5, 0.75].map((phase) => [days, phase])))(
    'a daily cycle under a retention of %d days is no growth, %d of a day after its peak',
    (days, phase) => {
      const logs = {
        rateAt: daily(10e6, phase),
        retention: { seconds: days * DAY },
        totalBytes: (10e6 * days * DAY) / 0.75,
      };
      const { outcome, levelBytes, usedBytes } = project(logs);
      expect([outcome, levelBytes]).toEqual(['levels-off', near(usedBytes, 0.15)]);
    },
  );

  test('a busy Monday after an idle weekend is no growth', () => {
    const rateAt = (at) => (((((at + 10 * HOUR) / DAY) % 7) + 7) % 7 < 5 ? 14e6 : 0);
    expect(project({ rateAt, totalBytes: (10e6 * 7 * DAY) / 0.78 })).toMatchObject({
      outcome: 'levels-off',
      codes: [],
    });
  });

  test('a burst of a minute fills nothing, and the same rate pages once it has lasted', () => {
    const logs = (since) => ({ rateAt: stepped(daily(2e6), since, 30e6), totalBytes: 1.6 * TB });
    expect(project(logs(60)).codes).toEqual([]);
    const { secondsToFull, totalBytes, usedBytes, codes } = project(logs(1200));
    expect([secondsToFull, codes]).toEqual([near((totalBytes - usedBytes) / 30e6), ['disk-full-soon']]);
  });

  test('traffic that doubled two days ago grows only by the difference, and is over once it has stopped', () => {
    const rateAt = stepped(steady(5e6), 2 * DAY, 5e6);
    const totalBytes = 5e6 * 12 * DAY;
    expect(project({ rateAt, totalBytes }).secondsToFull).toEqual(near(3 * DAY));
    expect(project({ rateAt: stepped(rateAt, 1200, -5e6), totalBytes }).outcome).toBe('levels-off');
  });

  test('without timestamps, an old log is taken to lose what it took a retention ago', () => {
    const logs = { rateAt: steady(10e6), tellsPast: false, totalBytes: (10e6 * 7 * DAY) / 0.7 };
    const { levelBytes, usedBytes } = project(logs);
    expect(levelBytes).toEqual(near(usedBytes, 0.01));
  });

  test('retention that cannot be read is neither calm nor an alarm', () => {
    const logs = { rateAt: steady(10e6), ageSeconds: HOUR, retention: null, totalBytes: 100 * GB };
    expect(project(logs)).toMatchObject({ outcome: 'unknown', basis: 'past', codes: [] });
  });

  test('a compacted topic is level until its disk is seen to grow', () => {
    const logs = (ageSeconds) => ({
      rateAt: steady(10e6),
      ageSeconds,
      retention: { ...FOREVER, isCompacted: true },
      totalBytes: 150 * GB,
    });
    const watch = watchingLogs(logs(HOUR));
    expect(watch.after(60).disks[0]).toMatchObject({ outcome: 'levels-off', doubts: [expect.any(String)] });
    const judgments = Array.from({ length: 20 }, (_, minute) => {
      watch.metadata = metadataOfLogs(logs(HOUR + 60 * (minute + 1)));
      return watch.after(60);
    });
    expect(judgments.at(-1).disks[0]).toMatchObject({ basis: 'past', secondsToFull: near(10_200), isFirm: true });
  });

  test('each log directory fills by its own replicas', () => {
    const watch = watchingLogs({ rateAt: steady(10e6), ageSeconds: HOUR, retention: FOREVER, totalBytes: 100 * TB });
    const volumes = ['/a', '/b'].map((path) => ({ paths: [path], totalBytes: 100 * GB, usableBytes: 60 * GB }));
    const replicasByPath = new Map([
      ['/a', [3, 4, 5]],
      ['/b', [0, 1, 2]],
    ]);
    Object.assign(watch.kafka.brokers[1], { facts: { volumes }, replicasByPath });
    expect(watch.after(60).disks.slice(0, 2)).toMatchObject([
      { brokerId: 2, paths: ['/b'], secondsToFull: near(10_000, 0.01), topic: 'orders' },
      { brokerId: 2, paths: ['/a'], secondsToFull: near(15_000, 0.01), topic: 'clicks' },
    ]);
  });

  test.each([
    ['one volume fill it together', 3, 1],
    ['like volumes do not', 1, 3],
  ])('brokers of one host on %s', (_, copies, hours) => {
    const watch = watchingLogs({ rateAt: steady(10e6), ageSeconds: HOUR, retention: FOREVER, totalBytes: TB });
    watch.kafka.brokers.forEach((broker) => {
      const volumes = [
        { paths: [`/data/${broker.id}`], totalBytes: 108 * GB + copies * 36 * GB, usableBytes: 108 * GB },
      ];
      Object.assign(broker, { host: 'localhost', facts: { volumes } });
    });
    expect(watch.after(60).disks[0].secondsToFull).toEqual(near(hours * HOUR, 0.01));
  });

  test.each([
    [8 * TB, { outcome: 'levels-off', levelBytes: near(6.05 * TB, 0.01) }],
    [4 * TB, { outcome: 'fills', secondsToFull: near((3 * TB) / 200e6), isFirm: true }],
  ])('a broker that is catching up grows to what its leaders hold, on %d bytes', (totalBytes, expected) => {
    const watch = watchingLogs({ rateAt: steady(10e6), totalBytes: 20 * TB });
    Object.assign(watch.kafka.brokers[2], {
      facts: { volumes: [{ paths: ['/data'], totalBytes, usableBytes: totalBytes - TB }] },
      bytesBehind: 5.05 * TB,
      gains: { seconds: 120, bytesPerSecond: new Map([[1, 200e6]]) },
    });
    expect(watch.after(60).disks.find(({ brokerId }) => brokerId === 3)).toMatchObject(expected);
  });
});

describe('by the metrics alone', () => {
  const teeth = (seconds: number) => 10e6 * (seconds % 300);

  test('teeth never warn, though their edge would fill the disk in an hour', () => {
    const judgments = watchingLogSizes(100 * GB, (seconds) => 64 * GB + teeth(seconds)).run(HOUR);
    expect(judgments[4].disks[0].outcome).toBe('unknown');
    expect(judgments.filter((judgment) => codesOf(judgment).length > 0).length).toBe(0);
    expect(judgments.at(-1).disks[0]).toMatchObject({ outcome: 'levels-off', levelBytes: near(67 * GB, 0.01) });
  });

  test('growth under the teeth warns, and pages once it has lasted', () => {
    const judgments = watchingLogSizes(
      200 * GB,
      (seconds, index) => 64 * GB + teeth(seconds) + (index === 1 ? 10e6 * seconds : 0),
    ).run(1800);
    const told = judgments
      .map((judgment) => codesOf(judgment).join())
      .filter((codes, at, all) => codes !== all[at - 1]);
    expect(told).toEqual(['', 'disk-filling', 'disk-full-soon']);
    expect(judgments.at(-1).disks[0]).toMatchObject({ broker: 'kafka-1', secondsToFull: near(11_500) });
  });
});
