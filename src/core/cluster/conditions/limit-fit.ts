import type { Code } from '../../base/codes/catalog';
import type { Problem } from '../../base/failure';
import { sum } from '../../base/statistics';
import { isOn } from '../../base/words';
import { compareWithLimit } from '../../capacity/estimate-checks';
import { topicKey } from '../model/partition-shares';
import { type ClusterFigures, metadataOf } from './figures';

/** The codes that say why a limit no longer fits, with the `reason` label of each one's series. */
const MISFIT_REASONS: Partial<Record<Code, string>> = {
  'limit-misfit-old': 'old',
  'limit-misfit-kafka-version': 'kafka-version',
  'limit-misfit-acks': 'acks',
  'limit-misfit-replication-factor': 'replication-factor',
  'limit-misfit-replica-fetchers': 'replica-fetchers',
  'limit-misfit-tiered-storage': 'tiered-storage',
  'limit-misfit-congested-under': 'congested-under',
  'limit-misfit-calm-over': 'calm-over',
  'limit-unreadable': 'unreadable',
};

export const misfitReasonOf = (code: Code) => MISFIT_REASONS[code];

/** Under this utilization, Kafka's own topics are too large a part of a broker's traffic to tell a factor by. */
const LEAST_TELLING_UTILIZATION = 0.1;
/** Two counters of one broker cover the same time, but followers fetch a little later. */
const WHOLE_NUMBER_TOLERANCE = 0.25;
/** Topics differ, so the mean factor is seldom a whole number. Only a higher one makes the limit too high. */
const MOST_FACTOR_RATIO = 1.1;
const MOST_FACTOR_SHORTFALL = 0.6;

/**
 * Every byte received leaves again once for each follower: factor = 1 + replication bytes out ÷ bytes in. But bytes in
 * are counted before a broker compresses them, and bytes out include what a new or returned replica catches up on. So
 * this is believed only if every busy broker gives the same whole number, and there are that many brokers.
 */
export function factorByTraffic({ brokers }: ClusterFigures): number | null {
  const isSettled = brokers.every(({ summary }) => summary?.underReplicatedPartitions === 0);
  const factors = brokers
    .filter(({ ratios }) => ratios.some(({ kind, value }) => kind === 'boundary' && value > LEAST_TELLING_UTILIZATION))
    .map(({ summary, traffic }) => 1 + (summary?.replicationBytesOutPerSecond ?? NaN) / traffic!.bytesPerSecond);
  const whole = Math.round(factors[0] ?? NaN);
  const isAgreed = factors.every((factor) => Math.abs(factor - whole) <= WHOLE_NUMBER_TOLERANCE);
  return isSettled && isAgreed && whole <= brokers.length ? whole : null;
}

/** The cluster's replication factor, if it is known to differ from the tested one. Of two sources the higher counts. */
function otherFactor(figures: ClusterFigures, tested: number): number | undefined {
  const { partitions } = figures.evaluation.model;
  const configured = figures.settings.setup.replicationFactor;
  if (!partitions?.replicationFactor) {
    // Compression can pass for any lower factor.
    const byTraffic = (!partitions && factorByTraffic(figures)) || 0;
    return configured ?? (byTraffic > tested ? byTraffic : undefined);
  }
  const least = Math.max(partitions.replicationFactor.least, configured ?? 0);
  const most = Math.max(partitions.replicationFactor.most, configured ?? 0);
  if (least > tested * MOST_FACTOR_RATIO) {
    return Number(least.toFixed(1));
  }
  return most < tested - MOST_FACTOR_SHORTFALL ? Number(most.toFixed(1)) : undefined;
}

/** A limit that is too low only costs room. One that history shows too high stands against a loss only at that traffic. */
const OF_HISTORY: readonly Code[] = ['limit-misfit-calm-over', 'limit-misfit-congested-under'];

/** Whether this is a misfit by which the limit may be too high. Fewer replicas than were tested only cost less. */
export function mayOverstate(code: Code, figures: ClusterFigures): boolean {
  const tested = figures.limit?.workload?.replicationFactor ?? 0;
  return code === 'limit-misfit-replication-factor'
    ? (otherFactor(figures, tested) ?? 0) > tested
    : misfitReasonOf(code) !== undefined && !OF_HISTORY.includes(code);
}

/** Uploading less than this share of the bytes costs a broker no more than the limit's own noise. */
const LEAST_TIERED_SHARE = 0.05;

/** Whether tiered topics take a part of the traffic that matters. Without rates by topic, any such topic counts. */
function usesTiering(figures: ClusterFigures): boolean {
  const tiered = new Set([...(metadataOf(figures)?.tieredTopics ?? [])].map(topicKey));
  const bytesOf = (counts: (topic: string) => boolean) =>
    sum([...figures.topics].map(([topic, { bytesPerSecond }]) => (counts(topic) && bytesPerSecond) || 0));
  const isBusy =
    tiered.size > 0 && bytesOf((topic) => tiered.has(topicKey(topic))) >= LEAST_TIERED_SHARE * bytesOf(() => true);
  return isBusy || figures.settings.setup.tieredStorage === true;
}

/** Patch releases do not change throughput enough to matter. */
function minorVersion(version: string | undefined): string | undefined {
  return /^\d+\.\d+(?=$|\.|-)/.exec(version ?? '')?.[0];
}

/** Why the limit may no longer describe this cluster. What is not known on both sides is no misfit. */
export function findMisfits(figures: ClusterFigures): Problem[] {
  const { setup } = figures.settings;
  const { workload, fingerprint } = figures.limit ?? {};
  const misfits: Problem[] = [];
  const compare = (code: Code, what: string, measured?: string | number, actual?: string | number) => {
    if (measured !== undefined && actual !== undefined && measured !== actual) {
      const message = `The limit was measured with ${what}${measured}, but this cluster has ${what}${actual}. Search again.`;
      misfits.push({ code, message });
    }
  };

  const version = minorVersion(figures.kafkaVersion ?? setup.kafkaVersion);
  compare('limit-misfit-kafka-version', 'Kafka ', minorVersion(fingerprint?.kafkaVersion), version);
  compare('limit-misfit-acks', 'acks=', workload?.acks, setup.acks);
  const factor = workload && otherFactor(figures, workload.replicationFactor);
  compare('limit-misfit-replication-factor', 'replication factor ', workload?.replicationFactor, factor);
  // More fetchers, or no tiering, leave the limit on the safe side.
  const fetchers = metadataOf(figures)?.replicaFetchers ?? setup.replicaFetchers;
  const testedFetchers = Number(fingerprint?.brokerSettings['num.replica.fetchers']);
  if (fetchers !== undefined && fetchers < testedFetchers) {
    compare('limit-misfit-replica-fetchers', 'num.replica.fetchers=', testedFetchers, fetchers);
  }
  if (workload && !isOn(workload.topicConfig['remote.storage.enable']) && usesTiering(figures)) {
    const message =
      'The limit was measured without tiered storage, but this cluster uploads its topics. Search again with --topic-config remote.storage.enable=true.';
    misfits.push({ code: 'limit-misfit-tiered-storage', message });
  }
  const { limit, estimate } = figures.evaluation.model;
  return limit && estimate ? [...misfits, ...compareWithLimit(estimate, limit).contradictions] : misfits;
}
