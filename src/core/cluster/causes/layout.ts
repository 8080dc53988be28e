/** What Kafka's metadata says of where the traffic lies, small enough to keep for every few minutes of a week. */
import { forEachInSteps, type Steps } from '../../base/steps';
import { type ClusterModel, labelOf } from '../model/model';

export interface TopicLayout {
  partitions: number;
  /** How many of them each broker leads. Brokers are named as their metrics are. */
  leaders: Map<string, number>;
  /** The partition that takes most messages, with how many times the mean of the others that is. */
  hottest?: { partition: number; broker: string; times: number };
  /** How many of them are being reassigned. */
  reassigning: number;
}

export interface Layout {
  topics: Map<string, TopicLayout>;
  /** For each broker, the share of its messages that go to partitions whose preferred leader is another. */
  displaced: Map<string, number>;
}

/** From here on a partition is hot beside the others of its topic. */
const HOT_TIMES = 3;
const MOST_TIMES = 1000;
/** Of the topics that are only listed for being reassigned. */
const MOST_REASSIGNED = 200;

export function hotPartitionOn(broker: string, layout: TopicLayout | undefined): number | null {
  return layout?.hottest?.broker === broker && layout.hottest.times >= HOT_TIMES ? layout.hottest.partition : null;
}

export const isReassigning = (layout: Layout | null) =>
  [...(layout?.topics.values() ?? [])].some(({ reassigning }) => reassigning > 0);

/** Of the topics that are wanted and those that are being reassigned. Null without Kafka's metadata. */
export function* layoutOf({ partitions, brokers }: ClusterModel, wanted: ReadonlySet<string>): Steps<Layout | null> {
  if (!partitions) {
    return null;
  }
  const names = new Map(brokers.map((broker) => [broker.id, labelOf(broker)]));
  const reassigned = new Set<string>();
  yield* forEachInSteps(partitions.all, ({ topic, reassignment }) => {
    if (reassignment && reassigned.size < MOST_REASSIGNED) {
      reassigned.add(topic);
    }
  });
  const topics = new Map<string, TopicLayout>();
  const rates = new Map<string, { all: number; most: number; partition: number; broker: string }>();
  const led = new Map<string, { all: number; displaced: number }>();
  yield* forEachInSteps(partitions.all, ({ topic, partition, leader, replicas, reassignment, messagesPerSecond }) => {
    const [broker, rate] = [names.get(leader) ?? '', messagesPerSecond ?? 0];
    const own = led.get(broker) ?? led.set(broker, { all: 0, displaced: 0 }).get(broker)!;
    own.all += rate;
    own.displaced += replicas[0] === leader ? 0 : rate;
    if (wanted.has(topic) || reassigned.has(topic)) {
      const layout = topics.get(topic) ?? { partitions: 0, leaders: new Map<string, number>(), reassigning: 0 };
      layout.partitions++;
      layout.reassigning += Number(reassignment !== undefined);
      layout.leaders.set(broker, (layout.leaders.get(broker) ?? 0) + 1);
      topics.set(topic, layout);
      const seen = rates.get(topic) ?? { all: 0, most: 0, partition, broker };
      rates.set(topic, { ...seen, ...(rate > seen.most && { most: rate, partition, broker }), all: seen.all + rate });
    }
  });
  for (const [topic, { all, most, partition, broker }] of rates) {
    const layout = topics.get(topic)!;
    if (most > 0 && layout.partitions > 1) {
      layout.hottest = {
        partition,
        broker,
        times: Math.min(MOST_TIMES, (most * (layout.partitions - 1)) / (all - most)),
      };
    }
  }
  return { topics, displaced: new Map([...led].map(([name, { all, displaced }]) => [name, all && displaced / all])) };
}
