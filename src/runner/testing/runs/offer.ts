import { Failure, UsageError } from '../../../core/base/failure';
import { KafkaCluster } from '../../../kafka/cluster';
import { connectionOf } from '../../config/kafka-connection';
import type { ClusterConfig, Config } from '../../config/schema';
import { limitOwner } from '../../limits/resolve';

/** Why the config lets nobody load a cluster, or null if it does. Kafka is not asked. */
export function whyNotOffered({ name, bootstrap, allowLoadTests, unusable }: ClusterConfig): string | null {
  if (unusable !== undefined) {
    return unusable;
  }
  if (!bootstrap) {
    return `Cluster ${name} is only watched. To load it, give it "bootstrap" and "allowLoadTests" in the config file.`;
  }
  return allowLoadTests === undefined
    ? `Cluster ${name} has not been offered for load tests: it lacks "allowLoadTests: <its cluster id>".`
    : null;
}

/** Where a search would renew a cluster's limit: the one that it takes its limit from, if that may be loaded. */
export function testClusterFor(config: Config, name: string): string | null {
  const owner = limitOwner(config, name);
  return whyNotOffered(owner) === null ? owner.name : null;
}

function refusal({ name, allowLoadTests }: ClusterConfig, reportedId: string): UsageError {
  const why =
    allowLoadTests === undefined
      ? `Cluster ${name} has not been offered for load tests.`
      : `Cluster ${name} is not the one that was offered for load tests: its brokers report another id than allowLoadTests gives.`;
  return new UsageError(
    'not-offered',
    `${why} A test overloads it on purpose. If nobody depends on it, put this line under clusters.${name} in the config file:\n\n    allowLoadTests: ${reportedId}`,
  );
}

/** The only way to a cluster that is to be loaded: it must report the id that the config file offers. */
export async function connectIfOffered(config: ClusterConfig): Promise<KafkaCluster> {
  const connection = connectionOf(config);
  const why = whyNotOffered(config);
  if (!connection) {
    throw new UsageError('not-offered', String(why));
  }
  const cluster = await KafkaCluster.connect(connection).catch((error: unknown) => {
    throw why !== null && error instanceof Failure
      ? new UsageError('not-offered', `${why} That id could not be read either. ${error.message}`)
      : error;
  });
  if (cluster.id !== config.allowLoadTests) {
    cluster.close();
    throw refusal(config, cluster.id);
  }
  return cluster;
}
