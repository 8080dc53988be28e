import { estimateOf } from '../../../../tests/support/broker-histories';
import { carryOut, textOf } from '../../../../tests/support/carried-out';
import { failure } from '../../../../tests/support/failure';
import { largeLayout } from '../../../../tests/support/large-layouts';
import { judgePlaced, type Layout, pathOf, type Placed, watchPlaced } from '../../../../tests/support/placed-clusters';
import { DAY, watchingLogs } from '../../../../tests/support/simulated-disks';
import { watchingAt } from '../../../../tests/support/watched-cluster';
import { finish } from '../../base/steps';
import type { Judgment } from '../../cluster/judge';
import { advise } from './advise';
import type { AdviceReply } from './answer';

const ask = (judgment: Judgment, drain?: string) => finish(advise('production', judgment, { drain }));
const adviseOn = (layout: Layout, drain?: string) => ask(judgePlaced(layout), drain);
const gistOf = ({ outcome, steps }: AdviceReply) => [outcome, ...steps.map(({ kind }) => kind)];
const codesOf = ({ problems }: AdviceReply) => problems.map(({ code }) => code);
const rowsOf = (advice: AdviceReply, name: string) => JSON.parse(textOf(advice, name)).partitions;
const times = (count: number, partition: Placed): Placed[] => Array(count).fill(partition);
const everywhere = (share: number, rest: Partial<Placed> = {}) =>
  [
    [1, 2, 3],
    [2, 3, 1],
    [3, 1, 2],
  ].map((replicas): Placed => ({ replicas, share, ...rest }));

/** Broker 1 leads 90% of its limit, and the others nothing. */
const SKEWED: Layout = { brokers: 3, partitions: times(6, { replicas: [1, 2, 3], share: 0.15 }) };

describe('leaders', () => {
  test('a cluster under the line needs nothing, however uneven it is', () => {
    const advice = adviseOn({ brokers: 3, partitions: times(4, { replicas: [1, 2, 3], share: 0.15 }) });
    expect([gistOf(advice), advice.after, advice.bytesMoved]).toEqual([['not-needed'], advice.before, 0]);
    expect(advice.files.map(({ fileName, text }) => [fileName, JSON.parse(text).partitions])).toEqual([
      ['reassignment.json', []],
      ['election.json', []],
    ]);
  });

  test('once advice is needed, they are evened, and not merely brought under the line', () => {
    const advice = adviseOn(SKEWED);
    expect(gistOf(advice)).toEqual(['enough', 'move-leaders']);
    expect([advice.before.ratio, advice.after.ratio]).toEqual([expect.closeTo(0.9), expect.closeTo(0.3)]);
    expect([rowsOf(advice, 'reassignment.json').length, rowsOf(advice, 'election.json').length]).toEqual([4, 4]);
  });

  test('after a restart, an election alone gives them back', () => {
    const advice = adviseOn({ brokers: 3, partitions: everywhere(0.3, { leader: 1 }) });
    expect([gistOf(advice), rowsOf(advice, 'reassignment.json')]).toEqual([['enough', 'restore-leaders'], []]);
    expect(advice.steps[0].commands).toEqual([expect.stringMatching(/^kafka-leader-election /)]);
  });

  test('no leader is left where Kafka would take it back from', () => {
    const layout = { brokers: 3, partitions: [...SKEWED.partitions, { replicas: [1, 2, 3], leader: 2, share: 0.3 }] };
    const { partitions } = carryOut(layout, adviseOn(layout), 'apply.sh').at(-1);
    expect(partitions.filter(({ leader, replicas }) => leader !== replicas[0])).toEqual([]);
  });

  test('thousands of uneven partitions end within 5% of the mean, in few elections', () => {
    const advice = adviseOn(largeLayout({ brokers: 12, partitions: 2400, mean: 0.6, skew: 3 }));
    expect([gistOf(advice), advice.after.ratio / advice.after.mean < 1.05]).toEqual([['enough', 'move-leaders'], true]);
    expect(advice.steps[0].partitions).toBeLessThan(120);
  });
});

describe('replicas and brokers', () => {
  test('the small partition is copied, at a throttle that outruns its writes and its followers', () => {
    const sizes = [500e9, 10e9, 400e9];
    const advice = adviseOn({
      brokers: 3,
      partitions: [...sizes.map((sizeBytes) => ({ replicas: [1, 2], share: 0.45, sizeBytes }))],
    });
    const step = advice.steps.at(-1);
    expect([advice.outcome, step.kind, advice.bytesMoved]).toEqual(['enough', 'move-replicas', 10e9]);
    // 27 MB/s go to the follower in sync, and as much again only keeps up.
    expect(step.seconds).toBeCloseTo(10e9 / (step.stages[0].throttleBytesPerSecond - 2 * 27e6), 0);
    expect(step.seconds).toBeGreaterThan(0);
    expect(advice.files.map(({ fileName }) => fileName)).toContain('lift-throttles.sh');
  });

  test('busy partitions are copied in stages, so that no throttle overloads a broker', () => {
    const partitions = [1, 2, 3].flatMap((id) => times(4, { replicas: [id, 4], share: 0.1 }));
    const advice = adviseOn({ brokers: 4, partitions }, '4');
    const { stages } = advice.steps.at(-1);
    expect([advice.outcome, codesOf(advice), stages.length > 1]).toEqual(['enough', [], true]);
    // Each broker is at 40%, and may go to 90% of 60 MB/s. What its follower in sync takes counts against the throttle too.
    expect(Math.max(...stages.map(({ throttleBytesPerSecond }) => throttleBytesPerSecond))).toBeLessThanOrEqual(
      30e6 + 12e6,
    );
  });

  test("a full disk goes to the same broker's other disk before any other broker", () => {
    const partitions = [300e9, 100e9, 480e9].map((sizeBytes) => ({ replicas: [1], sizeBytes, minIsr: 1 }));
    const advice = adviseOn({ brokers: 3, partitions, diskBytes: [1e12, 1e12] });
    expect([gistOf(advice), advice.bytesMoved]).toEqual([['enough', 'move-between-disks'], 100e9]);
    expect(rowsOf(advice, 'reassignment.json')).toEqual([
      { topic: 'orders', partition: 1, replicas: [1], log_dirs: [pathOf(1)] },
    ]);
    expect(advice.steps[0].commands[0]).toContain('--replica-alter-log-dirs-throttle');
  });

  test('two partitions do not change places where a disk cannot hold both meanwhile', () => {
    const on = (id: number, ...sizes: number[]) => sizes.map((sizeBytes) => ({ replicas: [id], sizeBytes }));
    const advice = adviseOn({
      brokers: 2,
      partitions: [...on(1, 490e9, 470e9), ...on(2, 300e9, 270e9)],
      diskBytes: [1e12],
    });
    expect([gistOf(advice), advice.bytesMoved]).toEqual([['needs-brokers', 'add-brokers'], 0]);
  });

  test("a disk that is full of other programs' files gets no moves and no brokers", () => {
    const advice = adviseOn({ brokers: 4, partitions: everywhere(0.1), diskBytes: [1e12], otherBytes: 900e9 });
    expect([gistOf(advice), codesOf(advice)]).toEqual([['nothing-helps'], ['not-movable']]);
  });

  test('a full cluster gets the fewest brokers, and its files name none of them', () => {
    const partitions = Array.from({ length: 10 }, () => everywhere(0.12)).flat();
    const advice = adviseOn({ brokers: 3, partitions });
    expect([gistOf(advice), advice.steps[0].brokersToAdd]).toEqual([['needs-brokers', 'add-brokers'], 2]);
    expect([advice.after.ratio, rowsOf(advice, 'reassignment.json')]).toEqual([expect.closeTo(0.72), []]);
    expect(adviseOn({ brokers: 3, racks: ['a', 'b', 'c'], partitions }).steps[0].brokersToAdd).toBe(3);
    expect(adviseOn({ brokers: 5, partitions }).outcome).toBe('enough');
  });

  test('nothing helps a partition that is too much for any broker, and it is named', () => {
    const advice = adviseOn({ brokers: 3, partitions: [{ topic: 'hot', replicas: [1, 2, 3], share: 1.1 }] });
    expect([gistOf(advice), codesOf(advice)[0]]).toEqual([['nothing-helps'], 'partition-too-large']);
    expect(advice.summary).toContain('hot-0');
  });

  test('sizes that cannot be read are unknown, and not zero', () => {
    const advice = adviseOn({ brokers: 3, partitions: times(3, { replicas: [1, 2], share: 0.45, sizeBytes: null }) });
    expect([advice.outcome, advice.bytesMoved, advice.seconds]).toEqual(['enough', null, null]);
    expect(codesOf(advice)).toContain('sizes-unknown');
  });
});

describe('a quota', () => {
  /** Each broker leads 40% of orders, and 60% of a flood. */
  const FLOODED: Layout = { brokers: 3, partitions: [...everywhere(0.4), ...everywhere(0.6, { topic: 'app.debug' })] };

  function withClient(judgment: Judgment, rates: object, named: object | null, outcome = 'explained'): Judgment {
    const who = { clientId: 'logger', user: '' };
    const clients = judgment.brokers.flatMap(({ name: broker }) => [
      { ...who, broker, ...rates },
      { clientId: 'shop', user: '', broker, produceBytesPerSecond: 24e6, requestPercent: 10 },
    ]);
    const since = outcome === 'explained' ? '2027-01-05T03:04:00Z' : null;
    const cause = { ...who, quota: 'producer_byte_rate', before: 6e6, likelyTopic: 'app.debug', brokers: [], ...named };
    return {
      ...judgment,
      clients,
      explanation: named && ({ outcome, since, clients: [cause] } as Judgment['explanation']),
    };
  }

  test('holds the named client to what the brokers have room for, and no lower', () => {
    const advice = ask(withClient(judgePlaced(FLOODED), { produceBytesPerSecond: 36e6 }, {}));
    expect(gistOf(advice)).toEqual(['enough', 'quota']);
    const { value } = advice.steps[0].quota;
    expect([value > 19e6 && value <= 21e6, advice.after.ratio]).toEqual([true, expect.closeTo(0.4 + value / 60e6)]);
    expect([...advice.steps[0].commands, ...advice.steps[0].undoCommands]).toEqual([
      `kafka-configs --bootstrap-server "$BOOTSTRAP" --alter --entity-type clients --entity-name logger --add-config producer_byte_rate=${value}`,
      'kafka-configs --bootstrap-server "$BOOTSTRAP" --alter --entity-type clients --entity-name logger --delete-config producer_byte_rate',
    ]);
  });

  test('never cuts into what the client sent before the rise', () => {
    const advice = ask(withClient(judgePlaced(FLOODED), { produceBytesPerSecond: 36e6 }, { before: 30e6 }));
    expect([gistOf(advice), advice.steps[0].quota.value]).toEqual([['needs-brokers', 'quota', 'add-brokers'], 30e6]);
  });

  test('goes to a client that matches no topic only if it is known to have doubled', () => {
    const judgment = judgePlaced(FLOODED);
    const kindFor = (before: number | null) =>
      ask(withClient(judgment, { produceBytesPerSecond: 36e6 }, { likelyTopic: null, now: 36e6, before })).steps[0]
        .kind;
    expect([6e6, 28e6, null].map(kindFor)).toEqual(['quota', 'add-brokers', 'add-brokers']);
  });

  test('holds on each broker for the leaders as the step before leaves them', () => {
    const layout = {
      brokers: 3,
      partitions: [...everywhere(0.4), ...times(3, { topic: 'app.debug', replicas: [1, 2, 3], share: 0.6 })],
    };
    const judgment = withClient(judgePlaced(layout), {}, {});
    judgment.clients[0].produceBytesPerSecond = 108e6;
    const advice = ask(judgment);
    expect(gistOf(advice)).toEqual(['enough', 'move-leaders', 'quota']);
    expect(advice.after.brokers.map(({ ratio }) => ratio)).toEqual(
      Array(3).fill(expect.closeTo(0.4 + advice.steps[1].quota.value / 60e6)),
    );
  });

  test('is on request time where batching was lost, and counts on no fewer bytes', () => {
    const watch = watchPlaced({ brokers: 3, partitions: everywhere(0.5, { topic: 'app.debug' }) });
    watch.limit = { ...watch.limit, ceilings: { batches: { perSecond: 3000, bound: 'measured' } } };
    const advice = ask(
      withClient(watch.after(45), { requestPercent: 90 }, { quota: 'request_percentage', before: 10 }),
    );
    const { name, value } = advice.steps[0].quota;
    expect([advice.outcome, name, advice.after.resource]).toEqual(['enough', 'request_percentage', 'batches']);
    expect(advice.after.ratio).toBeCloseTo((10 + value) / 100);
    expect(advice.after.ratio).toBeGreaterThan(0.7);
  });

  test('is on bytes where request time would not hold the messages back', () => {
    const rates = { produceBytesPerSecond: 36e6, requestPercent: 90 };
    const advice = ask(withClient(judgePlaced(FLOODED), rates, { quota: 'request_percentage', before: 10 }));
    expect([gistOf(advice), advice.steps[0].quota.name]).toEqual([['enough', 'quota'], 'producer_byte_rate']);
  });

  test('on reads relieves the bytes out, also without the partitions', () => {
    const watch = watchingAt([0.3, 0.3, 0.3]);
    watch.limit = { ...watch.limit, ceilings: { bytesOut: { perSecond: 100e6, bound: 'measured' } } };
    watch.setAll({ replayedBytesPerSecond: 50e6 });
    const advice = ask(
      withClient(watch.after(45), { fetchBytesPerSecond: 50e6 }, { quota: 'consumer_byte_rate', before: 0 }),
    );
    expect([gistOf(advice), advice.after.ratio]).toEqual([
      ['enough', 'quota'],
      expect.closeTo(0.54 + advice.steps[0].quota.value / 100e6),
    ]);
  });

  test('goes to the largest client only where the past is unknown, and never to a steady one', () => {
    const [judgment, rates] = [judgePlaced(FLOODED), { produceBytesPerSecond: 36e6 }];
    expect(gistOf(ask(withClient(judgment, rates, null)))).toEqual(['enough', 'quota']);
    expect(gistOf(ask(withClient(judgment, rates, {}, 'no-rise')))).toEqual(['needs-brokers', 'add-brokers']);
    expect(codesOf(ask(judgment))).toContain('clients-unseen');
  });
});

describe('a drain', () => {
  const RING: Layout = {
    brokers: 4,
    partitions: [
      [1, 2],
      [2, 3],
      [3, 4],
      [4, 1],
    ].flatMap((replicas) => times(3, { replicas, share: 0.1 })),
  };

  test('takes the leaders off first, and copies each replica once', () => {
    const advice = adviseOn(RING, 'kafka-3');
    expect([gistOf(advice), advice.drained, advice.bytesMoved]).toEqual([
      ['enough', 'move-leaders', 'move-replicas'],
      4,
      6e9,
    ]);
    expect([advice.after.ratio, advice.after.mean]).toEqual([expect.closeTo(0.4), expect.closeTo(0.4)]);
  });

  test('of a broker that is down sets the throttles without asking that broker', () => {
    const advice = adviseOn({ ...RING, down: [4] }, '4');
    const { commands } = advice.steps[0];
    expect(gistOf(advice).slice(1)).toEqual(['move-replicas']);
    expect(commands.filter((command) => command.includes('--throttle'))).toEqual([]);
    const throttled = commands.flatMap((command) => /--entity-name (\d) .*throttled\.rate/.exec(command)?.[1] ?? []);
    expect(new Set(throttled)).toEqual(new Set('123'));
  });

  test.each([
    ['too few brokers', { brokers: 3, partitions: everywhere(0.1) }],
    ['the last of a rack', { brokers: 4, racks: ['a', 'b', 'c', 'a'], partitions: everywhere(0.1) }],
  ])('with %s is not begun', (_, layout) => {
    const advice = adviseOn(layout, '3');
    expect([gistOf(advice), codesOf(advice), textOf(advice, 'apply.sh')]).toEqual([
      ['needs-brokers', 'add-brokers'],
      ['partitions-stuck'],
      undefined,
    ]);
  });

  test('that would overload the others says how many to add first', () => {
    const at = (share: number) =>
      adviseOn({ ...RING, partitions: RING.partitions.map((each) => ({ ...each, share })) }, '4');
    expect(gistOf(at(0.22)).slice(-2)).toEqual(['move-replicas', 'add-brokers']);
    expect([gistOf(at(0.25)), at(0.25).steps[0].brokersToAdd]).toEqual([['needs-brokers', 'add-brokers'], 1]);
  });

  test('that would fill the disks of the others gives no command, and says how many to add', () => {
    const partitions = RING.partitions.map((each) => ({ ...each, sizeBytes: 125e9 }));
    const advice = adviseOn({ ...RING, partitions, diskBytes: [1e12] }, '4');
    expect([gistOf(advice), codesOf(advice), advice.after.resource, advice.after.ratio]).toEqual([
      ['needs-brokers', 'add-brokers'],
      ['no-room'],
      'disk-space',
      expect.closeTo(0.75),
    ]);
    expect([textOf(advice, 'apply.sh'), rowsOf(advice, 'reassignment.json')]).toEqual([undefined, []]);
  });

  test('of one of two brokers that are down does not send the user to drain the other', () => {
    const { outcome, summary } = adviseOn({ ...RING, down: [2, 4] }, '4');
    expect([outcome, summary]).toEqual(['unknown', expect.not.stringContaining('--drain')]);
  });

  test('of an empty broker is not needed, and of an unknown one is refused', () => {
    expect(gistOf(adviseOn({ ...RING, brokers: 5 }, '5'))).toEqual(['not-needed']);
    expect(() => adviseOn(RING, '9')).toThrow(failure('unknown-broker'));
  });
});

describe('with less to go by', () => {
  test('without bootstrap there are no moves, and brokers only where even load would not do', () => {
    const uneven = ask(watchingAt([0.9, 0.3, 0.3]).after(45));
    expect([gistOf(uneven), codesOf(uneven)[0]]).toEqual([['unknown'], 'no-bootstrap']);
    const full = ask(watchingAt([0.9, 1, 1.1]).after(45));
    expect([gistOf(full), full.after.ratio]).toEqual([['needs-brokers', 'add-brokers'], expect.closeTo(0.75)]);
    expect(gistOf(ask(watchingAt([0.3, 0.3]).after(45), '1'))).toEqual(['unknown']);
  });

  test('without a limit, calm is unknown, and busy handlers still get their leaders moved', () => {
    const watch = watchPlaced(SKEWED);
    watch.limit = null;
    expect(gistOf(ask(watch.after(45)))).toEqual(['unknown']);
    watch.brokers[0].set({ idle: 0.3 });
    const advice = ask(watch.after(330));
    expect([gistOf(advice), advice.before.resource]).toEqual([['enough', 'move-leaders'], 'handlers']);
  });

  test('with only an estimate, the summary says so, and a drain beyond what is proven is unknown', () => {
    const watch = watchPlaced({ brokers: 4, partitions: times(6, { replicas: [1, 2, 3], share: 0.15 }) });
    const estimate = estimateOf({ days: 1, offered: () => 5e6, handlers: () => 0.1 });
    watch.limit = null;
    watch.evidence = { estimate: { ...estimate, bytesPerSecond: { proven: 5e6, likely: 60e6, atMost: null } } };
    const judgment = watch.after(45);
    expect([gistOf(ask(judgment)), ask(judgment).summary]).toEqual([
      ['enough', 'move-leaders'],
      expect.stringContaining('only an estimate'),
    ]);
    expect([ask(judgment, '3').outcome, codesOf(ask(judgment, '3'))]).toEqual([
      'unknown',
      expect.arrayContaining(['not-proven']),
    ]);
  });

  test('a disk that fills while it is under the line gets the advice that the alert gives', () => {
    const logs = { rateAt: () => 10e6, ageSeconds: DAY, retention: { seconds: Infinity }, totalBytes: 20e6 * DAY };
    const { outcome, summary } = ask(watchingLogs(logs).after(60));
    expect([outcome, summary]).toEqual(['other-trouble', expect.stringMatching(/will be full.*retention\.ms/)]);
  });

  test('a broker that is down is no calm, though the others are under the line', () => {
    const watch = watchPlaced({ brokers: 3, partitions: everywhere(0.1) });
    watch.after(45);
    watch.silent.add(2);
    watch.metadata = watchPlaced({ brokers: 3, down: [3], partitions: everywhere(0.1) }).metadata;
    watch.setAll({ underReplicated: 1 });
    const advice = ask(watch.after(90));
    expect([gistOf(advice), codesOf(advice)]).toEqual([['other-trouble'], ['broker-down']]);
  });

  test('during a reassignment, no other is written', () => {
    const moving = { replicas: [2, 3, 1], isr: [2, 3], reassignment: { adding: [1], removing: [3] } };
    const layout = { brokers: 3, partitions: [...SKEWED.partitions, moving] };
    for (const advice of [adviseOn(layout), adviseOn(layout, '2')]) {
      expect([gistOf(advice), codesOf(advice)[0]]).toEqual([['unknown'], 'reassignment-running']);
    }
  });

  test('with a broker down, only partitions without it change leaders, and nothing is copied or added', () => {
    const layout = {
      brokers: 4,
      down: [4],
      partitions: [...times(2, { replicas: [4, 1, 2], share: 0.3 }), ...times(2, { replicas: [1, 2, 3], share: 0.2 })],
    };
    const advice = adviseOn(layout);
    expect([advice.steps.map(({ kind }) => kind), codesOf(advice)[0]]).toEqual([['move-leaders'], 'broker-down']);
    expect(rowsOf(advice, 'reassignment.json').map(({ partition }) => partition)).toEqual([2, 3]);
  });

  test('a broker that is catching up gets no leader', () => {
    const watch = watchPlaced({ brokers: 3, partitions: [...SKEWED.partitions, { replicas: [1, 2, 3], isr: [1, 2] }] });
    watch.brokers[0].set({ underReplicated: 1 });
    const advice = ask(watch.after(45));
    expect(advice.after.brokers.map(({ ratio }) => ratio)).toEqual([expect.closeTo(0.45), expect.closeTo(0.45), 0]);
  });

  test('just after leaders have moved, the same load is not moved again', () => {
    const watch = watchPlaced(SKEWED);
    watch.after(45);
    watch.metadata = watchPlaced(carryOut(SKEWED, adviseOn(SKEWED), 'apply.sh').at(-1)).metadata;
    const advice = ask(watch.after(15));
    expect([gistOf(advice), codesOf(advice)[0]]).toEqual([['unknown'], 'rates-differ']);
  });

  test('brokers that no name tells apart are matched by their rates, unless a mix-up would matter', () => {
    const partitions = [9, 7, 5].flatMap((count, at) => times(count, { ...everywhere(0.1)[at] }));
    const layout = { brokers: 3, partitions, host: () => '10.0.0.1' };
    const advice = adviseOn(layout);
    expect([gistOf(advice), advice.after.ratio, codesOf(advice)]).toEqual([
      ['enough', 'move-leaders'],
      expect.closeTo(0.7),
      ['brokers-unmatched'],
    ]);
    const watch = watchPlaced({ ...layout, partitions: everywhere(0.3) });
    watch.brokers[0].set({ bytesPerSecond: 54e6, messageBytes: 3000 });
    expect(gistOf(ask(watch.after(45)))).toEqual(['unknown']);
  });
});
