// Everything that `init` asks of a cluster. It only reads.
import { Failure } from '../../../core/base/failure';
import { type Judgment } from '../../../core/cluster/judge';
import type { ClusterConfig, Config } from '../../config/schema';
import type { KafkaConnection } from '../../../kafka/client';
import { KafkaCluster } from '../../../kafka/cluster';
import { firstOf, watchBriefly } from '../../watching/watch-briefly';

const WINDOW_SECONDS = 3;

/** Judges the metrics as `check` does. The want of a limit is no problem yet. */
export async function lookAtMetrics(config: Config, cluster: ClusterConfig): Promise<Judgment> {
  // `probeBrokers` tries Kafka itself.
  const judgment = await firstOf(
    watchBriefly(config, { ...cluster, bootstrap: undefined }, null, WINDOW_SECONDS, { estimates: false }),
  );
  return { ...judgment, problems: judgment.problems.filter(({ code }) => code !== 'no-limit') };
}

/** Fails if the metrics leave anything unknown. */
export async function probeMetrics(config: Config, cluster: ClusterConfig): Promise<Judgment> {
  const judgment = await lookAtMetrics(config, cluster);
  const gaps = judgment.problems.filter(({ state }) => state === 'unknown');
  if (gaps[0]) {
    throw new Failure(gaps[0].code, gaps.map(({ message }) => message).join('\n'));
  }
  return judgment;
}

/** Logs in to every broker, and gives the cluster's id. `measuredCount` is how many brokers the metrics show. */
export async function probeBrokers(connection: KafkaConnection, measuredCount: number): Promise<string> {
  const cluster = await KafkaCluster.connect(connection);
  await cluster.assertAllReachable().finally(() => cluster.close());
  if (cluster.brokerIds.length !== measuredCount) {
    const counts = `Kafka lists ${cluster.brokerIds.length} live brokers, and the metrics show ${measuredCount}`;
    throw new Failure('brokers-differ', `${counts}. A broker's metrics are left out, or they are another cluster's.`);
  }
  return cluster.id;
}
