import { z } from 'zod';
import { sum } from '../../../core/base/statistics';
import { isOn } from '../../../core/base/words';
import { DEFAULT_RETENTION, type Retention, RETENTION_SETTINGS, retentionOf } from '../../../core/capacity/retention';
import { type Configs, configsRequest } from '../../../kafka/requests/configs';
import type { ListedBroker } from '../../../kafka/requests/metadata';
import type { Steps } from '../../../core/base/steps';
import { inSlices } from '../../../system/slices';
import type { BrokerConnections } from './broker-connections';
import type { Partitions } from './partitions';

const MIN_ISR = 'min.insync.replicas';
const PLACEMENT = 'confluent.placement.constraints';
const TIERED = 'remote.storage.enable';
const REPLICA_FETCHERS = 'num.replica.fetchers';
const REPLICA_SELECTOR = 'replica.selector.class';
const FETCH_TIMEOUT = 'controller.quorum.fetch.timeout.ms';
const RETENTION_CHECK = 'log.retention.check.interval.ms';
const DEFAULT_FETCH_TIMEOUT_MS = 2000;
const TOPICS_PER_REQUEST = 1000;

export interface Settings {
  observersByTopic: Map<string, number>;
  fetchesFromFollowers: boolean | null;
  fetchTimeoutMs: number;
  tieredTopics: Set<string>;
  retentionByTopic: Map<string, Retention>;
  replicaFetchers: number | undefined;
}

const placementSchema = z.object({ observers: z.array(z.object({ count: z.number().int().nonnegative() })) });

function countObservers(placement: string): number {
  try {
    return sum(placementSchema.parse(JSON.parse(placement)).observers.map(({ count }) => count));
  } catch {
    return 0;
  }
}

function positiveInteger(text: string | undefined): number | null {
  return /^[1-9]\d{0,9}$/.test(text ?? '') ? Number(text) : null;
}

type TopicSettings = Pick<Settings, 'observersByTopic' | 'tieredTopics' | 'retentionByTopic'>;

function* applyTopicConfigs(
  configs: Configs[],
  partitions: Partitions,
  { observersByTopic, tieredTopics, retentionByTopic }: TopicSettings,
  checkSeconds: number,
): Steps<void> {
  for (const { name, values } of configs) {
    const [minIsr, placement] = [positiveInteger(values.get(MIN_ISR)), values.get(PLACEMENT)];
    const count = placement ? countObservers(placement) : 0;
    if (count > 0) {
      observersByTopic.set(name, count);
    }
    if (isOn(values.get(TIERED))) {
      tieredTopics.add(name);
    }
    const retention = retentionOf(values, checkSeconds);
    if (retention) {
      retentionByTopic.set(name, retention);
    }
    for (const partition of partitions.get(name)?.values() ?? []) {
      partition.minIsr = minIsr;
      yield;
    }
  }
}

/** Fills in each partition's minimum ISR. The brokers share the work, and one takes over from another that fails. */
export async function readSettings(
  connections: BrokerConnections,
  brokers: readonly ListedBroker[],
  partitions: Partitions,
): Promise<Settings> {
  const ofTopics: TopicSettings = { observersByTopic: new Map(), tieredTopics: new Set(), retentionByTopic: new Map() };
  const ownConfigs: Configs[] = [];
  const unread = [...partitions.keys()];
  const readFrom = async (broker: ListedBroker) => {
    while (unread.length > 0) {
      const topics = unread.splice(-TOPICS_PER_REQUEST);
      const request = configsRequest('topic', topics, [MIN_ISR, PLACEMENT, ...RETENTION_SETTINGS]);
      const { value } = await connections.ask(broker, 'topics', request).catch((error: unknown) => {
        unread.push(...topics);
        throw error;
      });
      const checksMs = ownConfigs.flatMap(({ values }) => positiveInteger(values.get(RETENTION_CHECK)) ?? []);
      const checkSeconds = checksMs.length > 0 ? Math.max(...checksMs) / 1000 : DEFAULT_RETENTION.checkSeconds;
      await inSlices(applyTopicConfigs(value, partitions, ofTopics, checkSeconds));
    }
  };
  const working: ListedBroker[] = [];
  await Promise.allSettled(
    brokers.map(async (broker) => {
      const request = configsRequest(
        'broker',
        [String(broker.nodeId)],
        [REPLICA_SELECTOR, FETCH_TIMEOUT, REPLICA_FETCHERS, RETENTION_CHECK],
      );
      ownConfigs.push(...(await connections.ask(broker, 'topics', request)).value);
      await readFrom(broker);
      working.push(broker);
    }),
  );
  // A broker may fail after the others have finished.
  await Promise.allSettled(working.map(readFrom));
  const selectors = ownConfigs.flatMap(({ values }) => values.get(REPLICA_SELECTOR) ?? []);
  const timeoutsMs = ownConfigs.flatMap(({ values }) => positiveInteger(values.get(FETCH_TIMEOUT)) ?? []);
  const fetchers = ownConfigs.flatMap(({ values }) => positiveInteger(values.get(REPLICA_FETCHERS)) ?? []);
  return {
    ...ofTopics,
    replicaFetchers: fetchers.length > 0 ? Math.min(...fetchers) : undefined,
    fetchesFromFollowers: selectors.length > 0 ? selectors.some((selector) => selector !== '') : null,
    fetchTimeoutMs: timeoutsMs.length > 0 ? Math.min(...timeoutsMs) : DEFAULT_FETCH_TIMEOUT_MS,
  };
}
