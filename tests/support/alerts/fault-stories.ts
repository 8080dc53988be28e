import { withRetest, WORKLOAD } from '../stored-samples';
import { inRing, LIMIT, metadataOf, ring, SimulatedWatch } from '../watched-cluster';
import { at, begin, beginIncident } from './beginnings';
import { Story } from './story';

/** Congestion, brokers that go away, and limits that no longer fit. */
export function testFaultStories(rulesFile: string): void {
  test('20 brokers restart one after another without any alert', () => {
    const { cluster, story } = begin(rulesFile, 20);
    cluster.brokers.forEach((broker, index) => {
      cluster.silent.add(index);
      cluster.setAll({ ...at((0.5 * 20) / 19), underReplicated: 3 });
      story.pass(1);
      broker.restart();
      broker.set({ ...at(0), underReplicated: 0 });
      cluster.silent.delete(index);
      story.pass(1.5);
      cluster.setAll({ ...at(0.5), underReplicated: 0 });
      story.pass(0.25);
    });
    story.pass(10).end({});
    expect(story.states.production.filter((state) => state === 'degraded').length).toBeGreaterThan(150);
  });

  test('one follower that stays behind pages', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.brokers[4].set({ underReplicated: 1 });
    story.pass(7).firing('ReplicasBehind');
    const summary =
      'production: an in-sync replica set is shrunk 100% of the time (threshold: 50%), mostly on partitions led by kafka-4.';
    story.says('ReplicasBehind', summary, 'kafka-4').end({ ReplicasBehind: 1 });
  });

  test('when a broker dies, utilization rises, the cluster never reads ok, and the broker is named', () => {
    const { cluster, story } = begin(rulesFile, 4);
    cluster.setAll(at(0.63));
    story.pass(6).firing();
    const turnsBefore = story.states.production.length;
    cluster.silent.add(1);
    cluster.setAll({ ...at(0.84), underReplicated: 5 });
    cluster.brokers[0].set(at(0.87));
    story.pass(14).firing('OverLine', 'CannotLoseBroker');
    story.says(
      'OverLine',
      `production: kafka-0 is using 87% of its limit on incoming traffic (headroom line: 80%).`,
      'kafka-0',
      'boundary',
    );
    const afterLoss =
      'production cannot lose a broker (survivor-near-limit). After the loss, kafka-0 would be using 129% of its limit on incoming traffic.';
    story.says('CannotLoseBroker', afterLoss, undefined, 'boundary').pass(2);
    const away = 'production: kafka-1 has been down or catching up for over 15m. Brokers in that state: 1.';
    story.says('Degraded', away, 'kafka-1').pass(25);
    cluster.brokers[3].set({ underMinIsr: 2 });
    const failing = 'production: partitions under the minimum ISR: 2 (threshold: 0), most led by kafka-3.';
    story.pass(4).says('UnderMinIsr', failing, 'kafka-3');
    story.end({ OverLine: 1, CannotLoseBroker: 1, Degraded: 1, UnderMinIsr: 1 });
    expect(story.states.production.slice(turnsBefore)).not.toContain('ok');
  });

  test('a returned broker that gains ground for an hour only warns, and pages once it stops gaining', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.silent.add(1);
    cluster.brokers[0].set({ underReplicated: 100 });
    story.pass(1);
    cluster.brokers[1].restart();
    cluster.silent.clear();
    const turnsBefore = story.states.production.length;
    story.pass(60, (minutes) => cluster.brokers[0].set({ underReplicated: 100 - Math.floor(minutes) }));
    story.firing('Degraded');
    expect(new Set(story.states.production.slice(turnsBefore))).toEqual(new Set(['degraded']));
    story.pass(18).firing('Degraded', 'ReplicasBehind').end({ Degraded: 1, ReplicasBehind: 1 });
  });

  test('a partition without a leader pages, also during a load test', () => {
    const { cluster, story } = begin(rulesFile);
    const metadata = inRing(6);
    Object.assign(metadata.partitions[0], { leader: -1, isr: [] });
    cluster.metadata = metadata;
    story.loaded.add('production');
    story.pass(4).says('PartitionsOffline', 'production: partitions without a leader: 1 (threshold: 0).');
    cluster.metadata = inRing(6);
    story.pass(8).firing().end({ PartitionsOffline: 1 });
  });

  test('combined nodes of which none is the active controller warn', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.metadata = { ...inRing(6), quorum: { leader: null, voters: [], fetchTimeoutMs: 2000 } };
    story.pass(7).says('NoController', 'production: no node is the active controller, so no leader can be elected.');
    story.end({ NoController: 1, CannotLoseBroker: 1 });
  });

  test('a rack that holds two replicas of a partition warns, and a topic of one replica warns of every loss', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.setAll(at(0.2));
    cluster.metadata = inRing(6, { racks: ['a', 'b', 'c', 'a', 'b', 'c'] });
    story.pass(8).firing();
    cluster.metadata = inRing(6, { racks: ['a', 'a', 'b', 'b', 'c', 'c'] });
    const cannotLose = (what: string, reason: string) => `production cannot lose ${what} (${reason}).`;
    story.pass(7).firing('CannotLoseRack');
    story.says('CannotLoseRack', cannotLose('its largest rack', 'under-min-isr'), undefined, 'none');
    cluster.metadata = metadataOf(6, { orders: ring(6), clicks: ring(6), scratch: [[1]] });
    story.pass(9).firing('CannotLoseBroker');
    story.says('CannotLoseBroker', cannotLose('a broker', 'partitions-offline'), undefined, 'none');
    story.end({ CannotLoseRack: 1, CannotLoseBroker: 1 });
  });

  test('handlers warn under 30% and page under 20%, with no limit at all', () => {
    const { cluster, story } = begin(rulesFile, 6, {}, null);
    cluster.brokers[3].set({ idle: 0.25 });
    const idle = (share: string, threshold: string) =>
      `production: the request handlers of kafka-3 are idle ${share} of the time (threshold: ${threshold}).`;
    story
      .pass(12)
      .firing('HandlersStrained', 'CannotLoseBroker')
      .says('HandlersStrained', idle('25%', '30%'), 'kafka-3');
    cluster.brokers[3].set({ idle: 0.1 });
    story
      .pass(7)
      .says('HandlersBusy', idle('10%', '20%'), 'kafka-3')
      .end({ CannotLoseBroker: 1, HandlersStrained: 1, HandlersBusy: 1 });
  });

  test('a limit that is old, or was measured under other conditions, warns', () => {
    const { cluster, story } = begin(rulesFile, 6, { setup: { acks: '1' } });
    cluster.limit = { ...LIMIT, measuredAt: new Date(cluster.nowMs - 200 * 86_400_000).toISOString() };
    story.pass(6).firing('LimitOld');
    story.says('LimitOld', 'production: its limit is 200d 0h 5m 45s old (threshold: 180d).');
    cluster.limit = { ...LIMIT, workload: WORKLOAD };
    story.pass(8).firing('LimitMisfit').says('LimitMisfit', 'production: its limit no longer fits (acks).');
    story.end({ LimitOld: 1, LimitMisfit: 1 });
  });

  test('a lower limit that is pending warns, and never pages', () => {
    const { cluster, story } = begin(rulesFile, 6);
    cluster.limit = withRetest(LIMIT, 0.2);
    story.pass(16).firing('LimitPending', 'NearSoftLimit', 'OverLine', 'CannotLoseBroker');
    story.end({ LimitPending: 1, NearSoftLimit: 1, OverLine: 1, CannotLoseBroker: 1 });
  });

  test.each([
    ['the runner knows of it', { isLimitLost: true, limitOrigin: 'store:staging' }, 'file'],
    ['only Prometheus remembers', { limitOrigin: 'store:staging' }, 'store:staging'],
    ['its origin is not on record', {}, undefined],
  ])('a lost limit warns until it is back, when %s', (_, evidence, limitOrigin) => {
    const cluster = new SimulatedWatch(6, at(0.5));
    const story = new Story(rulesFile, { production: cluster });
    story.evidence = { limitOrigin };
    story.pass(2);
    [cluster.limit, story.evidence] = [null, evidence];
    story.pass(6).says('LimitLost', 'production has lost its limit, so its traffic is not judged.');
    [cluster.limit, story.evidence] = [LIMIT, { ...evidence, isLimitLost: false }];
    story.pass(8).firing().end({ LimitLost: 1 });
  });

  test('a limit that is taken out of the config is not missed, and a failing database warns', () => {
    const cluster = new SimulatedWatch(6, at(0.5));
    const story = new Story(rulesFile, { production: cluster });
    story.evidence = { limitOrigin: 'file' };
    story.pass(2);
    cluster.limit = null;
    story.evidence = { limitOrigin: 'store:production', remarks: [{ code: 'store-unavailable', message: 'Full.' }] };
    story.pass(8).end({ '/StoreFailing': 1 });
  });

  test.each([
    ['config-refused', '/ConfigNotApplied'],
    ['restart-needed', '/ConfigNotApplied'],
    ['replica-unreachable', '/ReplicasApart'],
    ['certificate-expiring', '/CertificateExpiring'],
  ] as const)('%s warns once for all clusters and runners, and not if it is soon mended', (code, alert) => {
    const clusters = { staging: new SimulatedWatch(3, at(0.1)), production: new SimulatedWatch(3, at(0.5)) };
    const story = new Story(rulesFile, clusters);
    const report = (isWrong: boolean) => (story.evidence = { remarks: isWrong ? [{ code, message: 'Wrong.' }] : [] });
    story.runners.add('runner-b');
    story.pass(6, (minutes) => report(minutes < 2)).firing();
    story.pass(6, () => report(true)).firing(alert);
    story
      .pass(8, () => report(false))
      .firing()
      .end({ [alert]: 1 });
  });

  test('promtool refuses a story that ends otherwise', () => {
    expect(() => beginIncident(rulesFile).story.end({})).toThrow(/KafkaHeadroomNearLimit/);
  });
}
