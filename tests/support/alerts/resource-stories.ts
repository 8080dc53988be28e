import { ADVICE } from '../../../src/core/capacity/advice';
import { FILLERS } from '../filling';
import { SimulatedWatch } from '../watched-cluster';
import { at, begin, HOT, HOT_ONCE } from './beginnings';
import { Story } from './story';

const near = (use: string, cluster = 'production') => `${cluster}: ${use} (threshold: 95%).`;

/** Resources other than incoming traffic. */
export function testResourceStories(rulesFile: string): void {
  test('one rule pages for each resource, with its words and its own advice', () => {
    const uses = {
      'bytes-out': 'kafka-1 is using 97% of its ceiling on bytes out',
      batches: 'kafka-1 is using 97% of its ceiling on batches',
      'network-threads': "kafka-1's network threads are at 97% of their safe load",
      cpu: "kafka-1's CPU is 97% busy",
      'network-in': "kafka-1's inbound network link is 97% full",
      'network-out': "kafka-1's outbound network link is 97% full",
      'disk-space': "kafka-1's disk is 97% full",
      'disk-io': "kafka-1's disk is 97% busy with I/O",
      connections: "kafka-1's connections or open files are at 97% of their limit",
    };
    const names = Object.keys(uses);
    const story = new Story(rulesFile, Object.fromEntries(names.map((name) => [name, new SimulatedWatch(2, at(0.1))])));
    names.forEach((name) => FILLERS[name](story.clusters[name], 1, 0.97));
    story.pass(4.5).firing(...names.map((name) => `${name}/NearLimit`));
    names.forEach((name) => story.says(`${name}/NearLimit`, near(uses[name], name), 'kafka-1', name));
    story.end(Object.fromEntries(names.map((name) => [`${name}/NearLimit`, 1])));
    expect(ADVICE['bytes-out']).toMatch(/consumer_byte_rate/);
    expect(ADVICE['bytes-out'] + ADVICE['network-out']).not.toMatch(/producer/);
  });

  test('a change of resource and broker neither restarts the hold time nor pages again', () => {
    const { cluster, story } = begin(rulesFile);
    const fill = (disk: number, cpu: number) => (FILLERS['disk-space'](cluster, 1, disk), FILLERS.cpu(cluster, 4, cpu));
    cluster.brokers.forEach((_, index) => FILLERS.cpu(cluster, index, 0.1));
    fill(0.99, 0.1);
    story.pass(2).firing();
    fill(0.5, 0.97);
    story.pass(1.75).firing('NearLimit').says('NearLimit', near("kafka-4's CPU is 97% busy"), 'kafka-4', 'cpu');
    fill(0.96, 0.1);
    story.pass(1).says('NearLimit', near("kafka-1's disk is 96% full"), 'kafka-1', 'disk-space');
    story.pass(10, (minutes) => (minutes % 2 < 1 ? fill(0.99, 0.1) : fill(0.5, 0.99)));
    story.end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('of equal brokers the alert names the one that the pages name, and goes on naming it through a missed scrape', () => {
    const { cluster, story } = begin(rulesFile);
    [5, 3, 4].forEach((index) => FILLERS['disk-space'](cluster, index, 0.97));
    story.pass(7).says('NearLimit', near("kafka-3's disk is 97% full"), 'kafka-3', 'disk-space');
    const afterLoss = "After the loss, kafka-3's disk would be 97% full.";
    story.says(
      'CannotLoseBroker',
      `production cannot lose a broker (survivor-near-limit). ${afterLoss}`,
      undefined,
      'disk-space',
    );
    FILLERS['network-threads'](cluster, 0, 1.2);
    story.pass(2);
    cluster.silent.add(0);
    story
      .pass(1)
      .says(
        'NearLimit',
        near("kafka-0's network threads are at 120% of their safe load"),
        'kafka-0',
        'network-threads',
      );
    story.end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('too many partitions and a busy disk only warn, and hide no resource that is really short', () => {
    const { cluster, story } = begin(rulesFile);
    const over = (use: string) => `production: ${use} (headroom line: 80%).`;
    FILLERS.partitions(cluster, 2, 1.45);
    FILLERS['busy disk'](cluster, 3, 1);
    story
      .pass(8)
      .says('OverLine', over("kafka-2's partition count is at 145% of what is advised"), 'kafka-2', 'partitions');
    FILLERS['disk-space'](cluster, 0, 0.85);
    story.pass(1).says('OverLine', over("kafka-0's disk is 85% full"), 'kafka-0', 'disk-space');
    story.end(HOT_ONCE);
    expect(story.states.production.at(-1)).toBe('low-headroom');
  });

  test('a cluster without a limit pages for a full disk, and a broker that has only an id is called a broker', () => {
    const { cluster, story } = begin(rulesFile, 3, {}, null);
    story.relabel = (labels) => (labels.broker ? { ...labels, broker: labels.broker.replace('kafka-', '') } : labels);
    FILLERS['disk-space'](cluster, 2, 0.97);
    story.pass(7).firing('NearLimit', ...HOT);
    story.says('NearLimit', near("broker 2's disk is 97% full"), '2', 'disk-space').end({ ...HOT_ONCE, NearLimit: 1 });
  });

  test('network threads that congested handlers hold up do not page in their place', () => {
    const { cluster, story } = begin(rulesFile, 3, {}, null);
    FILLERS.handlers(cluster, 1, 1.2);
    FILLERS['network-threads'](cluster, 1, 1.25);
    const alerts = ['HandlersBusy', 'HandlersStrained', ...HOT];
    story
      .pass(12)
      .firing(...alerts)
      .end(Object.fromEntries(alerts.map((alert) => [alert, 1])));
  });

  test('slow writes under a replay get the advice for bytes out', () => {
    const { cluster, story } = begin(rulesFile);
    FILLERS['bytes-out'](cluster, 1, 0.85);
    cluster.brokers[1].set({ produceP99Ms: 70 });
    const slow =
      'production: kafka-1 is using 85% of its ceiling on bytes out, and its Produce p99 is 70ms (threshold: 60ms).';
    story
      .pass(8)
      .says('SlowProduce', slow, 'kafka-1', 'bytes-out')
      .end({ ...HOT_ONCE, SlowProduce: 1 });
  });
}
