import { Failure } from '../../../core/base/failure';
import { RESOURCE_PREFIX } from '../../../core/base/resource-prefix';
import { fetchGroupOperations, fetchTopicOperations } from '../../../kafka/admin-api';
import { BROKER_RESOURCE } from './broker-settings';
import type { KafkaCluster } from '../../../kafka/cluster';
import { errorCodeOf } from '../../../kafka/wire/kafkajs-internals';
import { AUTHORIZATION_ERRORS } from '../../../kafka/wire/retry';
import { unusedName } from './unused-name';

/** Each operation's bit in the sets that Kafka reports. */
const BITS = { Read: 3, Write: 4, Delete: 6 };

type Operation = keyof typeof BITS;

const isDenial = (error: unknown) => AUTHORIZATION_ERRORS.includes(errorCodeOf(error) ?? 0);

/** Null is a broker that does not tell. Then the request that needs the right reports it. */
function lacking(allowed: number | null, needed: Operation[]): Operation[] {
  return allowed === null ? [] : needed.filter((operation) => (allowed & (1 << BITS[operation])) === 0);
}

/** Any other failure is left to the step that it will stop, which can say more about it. */
function isDenied(request: Promise<unknown>): Promise<boolean> {
  return request.then(() => false, isDenial);
}

/**
 * Names all the ACLs that a run lacks, before it creates anything: a run that may create topics and not delete them
 * would find that out with the disks full. It asks about a name that does not exist, and changes nothing. An
 * authorizer also applies to clients that do not log in.
 */
export async function assertPermitted(cluster: KafkaCluster): Promise<void> {
  const name = unusedName();
  const [brokerId = 0] = cluster.brokerIds;
  const creation = { topics: [{ topic: name, numPartitions: 1, replicationFactor: 1 }], validateOnly: true };
  const settings = { resources: [{ type: BROKER_RESOURCE, name: `${brokerId}`, configNames: ['num.io.threads'] }] };
  const [noCreate, noSettings, onTopics, onGroups] = await Promise.all([
    isDenied(cluster.onController((api) => api.createTopics({ ...creation, timeout: 5000 }))),
    isDenied(cluster.onBroker(brokerId, (api) => api.describeConfigs(settings))),
    cluster.patiently('read the rights on topics', () => cluster.onAnyBroker((api) => fetchTopicOperations(api, name))),
    cluster.patiently('read the rights on groups', () =>
      cluster
        .onCoordinator(name, (api) => fetchGroupOperations(api, name))
        .catch((error: unknown) => (isDenial(error) ? 0 : Promise.reject(error))),
    ),
  ]);
  const missing = Object.entries({
    [`topics with the prefix ${RESOURCE_PREFIX}`]: [
      ...(noCreate ? ['Create'] : []),
      ...lacking(onTopics, ['Write', 'Read', 'Delete']),
    ],
    [`groups with the prefix ${RESOURCE_PREFIX}`]: lacking(onGroups, ['Read', 'Delete']),
    'the cluster': noSettings ? ['DescribeConfigs'] : [],
  }).flatMap(([resource, operations]) => (operations.length > 0 ? `${operations.join(', ')} on ${resource}` : []));
  if (missing.length > 0) {
    throw new Failure('missing-acl', `Nothing was loaded. The runner's Kafka user lacks ACLs: ${missing.join('; ')}.`);
  }
}
