import { randomUUID } from 'node:crypto';
import { Failure, messageOf } from '../../../core/base/failure';
import { RESOURCE_PREFIX } from '../../../core/base/resource-prefix';
import { nowMs } from '../../../system/clock';
import type { KafkaCluster } from '../../../kafka/cluster';
import {
  ILLEGAL_GENERATION,
  INCONSISTENT_GROUP_PROTOCOL,
  REBALANCE_IN_PROGRESS,
  UNKNOWN_MEMBER_ID,
} from '../../../kafka/wire/error-codes';
import { errorCodeOf } from '../../../kafka/wire/kafkajs-internals';

// One run at a time, across processes and hosts. The lock is membership of a group: Kafka admits a new member only if
// it shares a protocol with the present ones, and every holder names a protocol of its own. The coordinator evicts a
// holder that stops sending heartbeats, so a crashed run frees the lock by itself.

const LOCK_GROUP = `${RESOURCE_PREFIX}lock`;
const PROTOCOL_TYPE = 'kafka-headroom';
/** Long enough for heartbeats to get through an overloaded broker. */
const SESSION_TIMEOUT_MS = 30_000;
const HEARTBEAT_MS = 3000;

export interface RunLock {
  /** With this, the lock can be given back after a crash. */
  memberId: string;
  /** Aborted, with a Failure, once someone else may have taken the lock. */
  lost: AbortSignal;
  stopHeartbeats(): void;
}

async function describeLockGroup(cluster: KafkaCluster) {
  const { groups } = await cluster.onCoordinator(LOCK_GROUP, (api) => api.describeGroups({ groupIds: [LOCK_GROUP] }));
  return groups[0];
}

/** Who holds the lock, for people, or null if it is free. */
export async function readLockHolder(cluster: KafkaCluster): Promise<string | null> {
  const group = await describeLockGroup(cluster);
  return group && group.members.length > 0 ? group.protocol.replace(/ #[^#]*$/, '') || 'a run that is starting' : null;
}

export const holderName = (runId: string, by: string) => `run ${runId} of ${by}`;

export async function holdsRunLock(cluster: KafkaCluster, runId: string): Promise<boolean> {
  const holder = await cluster.patiently(`describe group ${LOCK_GROUP}`, () => readLockHolder(cluster));
  return holder?.startsWith(holderName(runId, '')) ?? false;
}

function join(cluster: KafkaCluster, protocol: string, memberId: string) {
  return cluster.onCoordinator(LOCK_GROUP, async (api) => {
    const request = {
      groupId: LOCK_GROUP,
      memberId,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: 5000,
      protocolType: PROTOCOL_TYPE,
      groupProtocols: [{ name: protocol, metadata: Buffer.alloc(0) }],
    };
    const { generationId, memberId: joinedId } = await api.joinGroup(request);
    await api.syncGroup({ groupId: LOCK_GROUP, generationId, memberId: joinedId, groupAssignment: [] });
    return { groupId: LOCK_GROUP, groupGenerationId: generationId, memberId: joinedId };
  });
}

/** Kafka would let us take over an idle consumer group, and giving the lock back would then delete its offsets. */
async function assertGroupIsOurs(cluster: KafkaCluster): Promise<void> {
  const group = await cluster.patiently(`describe group ${LOCK_GROUP}`, () => describeLockGroup(cluster));
  if (group?.protocolType && group.protocolType !== PROTOCOL_TYPE) {
    throw new Failure(
      'lock-name-taken',
      `Nothing was loaded. Runs take turns through a group named ${LOCK_GROUP}, and another client has a group of that name. Rename or delete it.`,
    );
  }
}

/** Null if another run holds the lock. */
function joinIfFree(cluster: KafkaCluster, protocol: string) {
  return join(cluster, protocol, '').catch((error: Error) => {
    const code = errorCodeOf(error);
    if (code === INCONSISTENT_GROUP_PROTOCOL) {
      return null;
    }
    // The run before may delete the group just as this one joins it.
    throw code === UNKNOWN_MEMBER_ID ? Object.assign(error, { retriable: true }) : error;
  });
}

export async function acquireRunLock(cluster: KafkaCluster, holder: string): Promise<RunLock> {
  await assertGroupIsOurs(cluster);
  const protocol = `${holder} #${randomUUID()}`;
  const first = await cluster.patiently(`join group ${LOCK_GROUP}`, () => joinIfFree(cluster, protocol));
  if (!first) {
    const other = (await readLockHolder(cluster).catch(() => null)) ?? 'another run';
    throw new Failure(
      'cluster-busy',
      `This cluster is being loaded by ${other}. Wait for it or stop it; after a crash, it lets go within ${SESSION_TIMEOUT_MS / 1000} s.`,
    );
  }

  const loss = new AbortController();
  const lose = (reason: string) => loss.abort(new Failure('lock-lost', `The run lost the cluster's lock: ${reason}`));
  let member = first;
  let heardAtMs = nowMs();
  let lastError = 'the coordinator did not answer.';
  const beat = async () => {
    const sentAtMs = nowMs();
    try {
      await cluster.onCoordinator(LOCK_GROUP, (api) => api.heartbeat(member));
      heardAtMs = Math.max(heardAtMs, sentAtMs);
    } catch (error) {
      const code = errorCodeOf(error);
      lastError = messageOf(error);
      if (code === UNKNOWN_MEMBER_ID) {
        lose(lastError);
      } else if (code === REBALANCE_IN_PROGRESS || code === ILLEGAL_GENERATION) {
        member = await join(cluster, protocol, member.memberId).catch(() => member);
      }
    }
  };
  const timer = setInterval(
    () => (nowMs() - heardAtMs > SESSION_TIMEOUT_MS - HEARTBEAT_MS ? lose(lastError) : void beat()),
    HEARTBEAT_MS,
  );
  return { memberId: member.memberId, lost: loss.signal, stopHeartbeats: () => clearInterval(timer) };
}

export async function releaseRunLock(cluster: KafkaCluster, memberId: string): Promise<void> {
  await cluster.patiently(`leave group ${LOCK_GROUP}`, () =>
    cluster.onCoordinator(LOCK_GROUP, async (api) => {
      await api
        .leaveGroup({ groupId: LOCK_GROUP, memberId })
        .catch((error: unknown) => (errorCodeOf(error) === UNKNOWN_MEMBER_ID ? null : Promise.reject(error)));
      // Kafka refuses this if the next run has joined already, which is as it should be.
      await api.deleteGroups([LOCK_GROUP]);
    }),
  );
}
