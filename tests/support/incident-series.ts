/** A scripted world as the brokers' series: in a real Prometheus, or on exporters' pages. */
import { TOPIC_SIGNALS } from '../../src/core/metrics/sample';
import type { ScriptedCluster } from './backfill';
import { brokerName, totalsOf, traffic, type World } from './incidents';

const METERS = {
  messagesIn: 'messagesin',
  bytesIn: 'bytesin',
  bytesOut: 'bytesout',
  batchesIn: 'totalproducerequests',
};
const meter = (signal: keyof typeof METERS) => `kafka_server_brokertopicmetrics_${METERS[signal]}_total`;

/** Gives one broker's lines by topic at each later time. Each topic has a writer and a reader of its own. */
function topicLines({ topics }: World, broker: number, labels: string, withClients: boolean) {
  const counts = topics.map(() => traffic(0));
  let lastMs: number | undefined;
  return (atMs: number) => {
    const seconds = (atMs - (lastMs ?? atMs)) / 1000;
    lastMs = atMs;
    return topics.flatMap(({ name, on }, index) => {
      const load = on(broker, atMs);
      TOPIC_SIGNALS.forEach((signal) => (counts[index]![signal] += load[signal] * seconds));
      const clients = [
        `kafka_server_produce_byte_rate{${labels}client_id="${name}-writer"} ${load.bytesIn}`,
        `kafka_server_request_request_time{${labels}client_id="${name}-writer"} ${load.batchesIn / 100}`,
        `kafka_server_quota_byte_rate{${labels}resource="Fetch",user="CN%3D${name}"} ${load.bytesOut}`,
      ];
      const own = TOPIC_SIGNALS.map(
        (signal) => `${meter(signal)}{${labels}topic="${name}"} ${Math.round(counts[index]![signal])}`,
      );
      return withClients ? [...own, ...clients] : own;
    });
  };
}

export function scriptedClusterOf(world: World, { intervalSeconds = 60, withClients = true } = {}): ScriptedCluster {
  const lines = Array.from({ length: world.brokers }, (_, broker) =>
    topicLines(world, broker, `job="kafka",instance="${brokerName(broker)}",`, withClients),
  );
  return {
    ...{ brokers: world.brokers, intervalSeconds },
    at: (broker, atMs) => ({ ...totalsOf(world, broker, atMs), extra: lines[broker]!(atMs) }),
  };
}

/** An exporter's page, on this clock. */
export function pageOf(world: World, broker: number, clock = Date.now, withClients = true) {
  const lines = topicLines(world, broker, '', withClients);
  const [counts, startMs] = [traffic(0), clock()];
  let lastMs = startMs;
  lines(startMs);
  return {
    page() {
      const atMs = clock();
      const totals = totalsOf(world, broker, atMs);
      TOPIC_SIGNALS.forEach((signal) => (counts[signal] += (totals[signal] * (atMs - lastMs)) / 1000));
      lastMs = atMs;
      return [
        ...TOPIC_SIGNALS.map((signal) => `${meter(signal)} ${1e9 + counts[signal]}`),
        `kafka_server_brokertopicmetrics_replicationbytesout_total ${2 * counts.bytesIn}`,
        `kafka_server_kafkarequesthandlerpool_requesthandleravgidlepercent_count_total ${3e12 + 0.9e6 * (atMs - startMs)}`,
        'kafka_server_replicamanager_underreplicatedpartitions 0',
        ...lines(atMs),
        '',
      ].join('\n');
    },
  };
}
