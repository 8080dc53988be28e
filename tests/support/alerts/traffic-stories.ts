import { thresholdsSchema } from '../../../src/core/capacity/congestion';
import { daily, estimateOf } from '../broker-histories';
import { daysUntil, forecastOf, peaksOf } from '../peak-histories';
import { LIMIT, SimulatedWatch } from '../watched-cluster';
import { at, begin, beginIncident, HOT, HOT_ONCE } from './beginnings';
import { Story } from './story';

/** Traffic against the limit. */
export function testTrafficStories(rulesFile: string): void {
  test('a slow climb warns, then pages before congestion, and both resolve', () => {
    const { cluster, story } = begin(rulesFile, 20);
    const climb = (from: number, to: number) =>
      story.pass(20, (minutes) => cluster.setAll(at(from + ((to - from) * minutes) / 20)));
    climb(0.5, 0.79).firing();
    climb(0.79, 0.94).firing('OverLine');
    climb(0.94, 0.99).firing('OverLine', 'CannotLoseBroker', 'NearLimit');
    cluster.setAll(at(0.5));
    story.pass(7).firing();
    story.end({ OverLine: 1, CannotLoseBroker: 1, NearLimit: 1 });
    expect(story.states.production).not.toContain('congested');
  });

  test.each([
    ['slowly, by a little', 0.02, 15],
    ['quickly, by a lot', 0.1, 4],
  ])('traffic that hovers %s does not flap', (_how, swing, minutesEachWay) => {
    const clusters = { production: new SimulatedWatch(6, at(0.5)), warm: new SimulatedWatch(20) };
    const story = new Story(rulesFile, clusters);
    const hover = (side: number) => {
      clusters.production.brokers[0].set(at(0.95 + side * swing));
      clusters.warm.setAll(at(0.8 + side * swing));
    };
    story.pass(8, () => hover(1));
    story.pass(60, (minutes) => hover(Math.floor(minutes / minutesEachWay) % 2 ? 1 : -1));
    story.end({ ...HOT_ONCE, NearLimit: 1, 'warm/OverLine': 1 });
  });

  test('a broker just under its threshold that touches it does not page, and one that has paged stays so', () => {
    const { cluster, story } = begin(rulesFile);
    const stay = (share: number, minutes: number) => {
      cluster.brokers[0].set(at(share));
      return story.pass(minutes);
    };
    stay(0.93, 8).firing(...HOT);
    stay(0.97, 2);
    stay(0.93, 6).firing(...HOT);
    stay(0.97, 6).firing(...HOT, 'NearLimit');
    // Clear of the margin for less than the time that an alert is kept, and then back within it.
    stay(0.88, 4);
    stay(0.93, 10).firing(...HOT, 'NearLimit');
    stay(0.88, 8).firing(...HOT);
    story.end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('traffic far over an estimate only warns, and the warning says that it is one', () => {
    const { cluster, story } = begin(rulesFile, 6, {}, null);
    cluster.evidence.estimate = estimateOf({ days: 2, offered: daily(10e6), handlers: ({ bytes }) => bytes / 25e6 });
    story.pass(40).firing(...HOT);
    const use = 'kafka-0 is using 150% of its limit on incoming traffic (headroom line: 80%)';
    story.says('OverLine', `production: ${use}. Its limit is only an estimate from history.`, 'kafka-0', 'boundary');
    story.end(HOT_ONCE);
  });

  test('a spike of 30 s and a counter reset raise nothing', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.setAll({ ...at(5), idle: 0, underReplicated: 4 });
    story.pass(0.5);
    cluster.setAll({ ...at(0.5), idle: 0.9, underReplicated: 0 });
    story.pass(5);
    cluster.brokers[1].restart();
    story.pass(10).end({});
  });

  test('one hot broker in a calm cluster pages once, and the page names the hottest', () => {
    const { cluster, story } = beginIncident(rulesFile);
    story.says(
      'NearLimit',
      `production: kafka-2 is using 110% of its limit on incoming traffic (threshold: 95%).`,
      'kafka-2',
      'boundary',
    );
    cluster.brokers[5].set(at(1.2));
    story
      .pass(4)
      .says(
        'NearLimit',
        `production: kafka-5 is using 120% of its limit on incoming traffic (threshold: 95%).`,
        'kafka-5',
        'boundary',
      );
    story.end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('a hot broker pages although it misses every third scrape', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.brokers[2].set(at(1.1));
    story.pass(8, (minutes) => cluster.silent[(minutes * 4) % 3 === 2 ? 'add' : 'delete'](2));
    story.firing(...HOT, 'NearLimit').end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('a soft ratio at 1.3 only warns, and beside a measured one at 1.0 it pages', () => {
    const { cluster, story } = begin(rulesFile);
    // A scripted broker sends three bytes out for each that it receives.
    const softCeiling = (bytesIn: number) => ({
      bytesOut: { perSecond: (3 * bytesIn) / 1.3, bound: 'at-least' as const },
    });
    cluster.limit = { ...LIMIT, ceilings: softCeiling(at(0.5).bytesPerSecond) };
    story.pass(15).firing('NearSoftLimit', 'OverLine', 'CannotLoseBroker');
    cluster.limit = { ...LIMIT, ceilings: softCeiling(at(1).bytesPerSecond) };
    cluster.setAll(at(0.9));
    cluster.brokers[1].set(at(1));
    story
      .pass(5)
      .says(
        'NearLimit',
        `production: kafka-1 is using 100% of its limit on incoming traffic (threshold: 95%).`,
        'kafka-1',
        'boundary',
      );
    story.says(
      'NearSoftLimit',
      'production: kafka-1 is using 130% of its ceiling on bytes out (threshold: 95%), by a figure that may be off.',
      'kafka-1',
      'bytes-out',
    );
    story.end({ NearSoftLimit: 1, OverLine: 1, CannotLoseBroker: 1, NearLimit: 1 });
  });

  test('a load test silences staging, also as it fades, and production still alerts', () => {
    const production = 'eu "west" & {{co}} 100%';
    const clusters = { staging: new SimulatedWatch(3), [production]: new SimulatedWatch(6) };
    const story = new Story(rulesFile, clusters).pass(2);
    story.loaded.add('staging');
    clusters.staging.setAll({ ...at(1.5), idle: 0.05, underReplicated: 9, underMinIsr: 2, produceP99Ms: 900 });
    clusters[production].brokers[0].set(at(1));
    const alerts = ['NearLimit', ...HOT].map((name) => `${production}/${name}`);
    story.pass(20).firing(...alerts);
    story.says(
      `${production}/NearLimit`,
      `${production}: kafka-0 is using 100% of its limit on incoming traffic (threshold: 95%).`,
      'kafka-0',
      'boundary',
    );
    story.loaded.clear();
    clusters.staging.setAll({ ...at(0), idle: 0.95, underReplicated: 0, underMinIsr: 0 });
    story.pass(10).end(Object.fromEntries(alerts.map((alert) => [alert, 1])));
    expect(story.states.staging).toContain('congested');
  });

  test('slow writes alert only over the headroom line, and page only if that is firm', () => {
    const { cluster, story } = begin(rulesFile);
    cluster.brokers[0].set({ produceP99Ms: 900 });
    story.pass(8).firing('CannotLoseBroker');
    cluster.limit = { ...LIMIT, provisional: true };
    cluster.brokers[1].set({ ...at(0.85), produceP99Ms: 70 });
    story.pass(8).firing(...HOT, 'SlowProduceSoftLimit');
    cluster.limit = LIMIT;
    const slow =
      'production: kafka-1 is using 85% of its limit on incoming traffic, and its Produce p99 is 70ms (threshold: 60ms).';
    story
      .pass(4)
      .says('SlowProduce', slow, 'kafka-1', 'boundary')
      .end({ ...HOT_ONCE, SlowProduceSoftLimit: 1, SlowProduce: 1 });
  });

  test('a crossing within 30 days opens a ticket, which further brokers close', () => {
    const { story } = begin(rulesFile);
    const reachingIn = (days: number) => peaksOf(60, (day) => 0.8 * Math.exp(0.002 * (day - days)));
    const foresee = (peaks: ReturnType<typeof peaksOf>) => (story.forecasts.production = forecastOf(peaks));
    foresee(peaksOf(60, (day) => (day % 7 === 0 ? 0.78 : 0.5)));
    story.pass(7).firing();
    foresee(reachingIn(33));
    story.pass(7).firing();
    const days = daysUntil(foresee(reachingIn(25)).likely);
    story
      .pass(7)
      .says(
        'LineAhead',
        `production: its daily peaks (Traffic in) are forecast to be at the headroom line in ${days}d (threshold: 30d).`,
        undefined,
        'boundary',
      );
    foresee(reachingIn(25).map((peak) => ({ ...peak, brokerCount: 4 })));
    story.pass(7).firing().end({ LineAhead: 1 });
  });

  test("the same rules follow a cluster's thresholds and a new limit", () => {
    const { cluster, story } = begin(rulesFile, 6, { thresholds: thresholdsSchema.parse({ nearLimitRatio: 0.7 }) });
    cluster.brokers[0].set(at(0.75));
    story
      .pass(5)
      .says(
        'NearLimit',
        `production: kafka-0 is using 75% of its limit on incoming traffic (threshold: 70%).`,
        'kafka-0',
        'boundary',
      );
    cluster.limit = { ...LIMIT, points: [{ ...LIMIT.points[0], messagesPerSecond: 90_000, bytesPerSecond: 90e6 }] };
    story.pass(6).firing().end({ NearLimit: 1 });
  });
}
