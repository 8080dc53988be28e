/** A story as its brokers' exporters show it. */
import { sum } from '../../../core/base/statistics';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/base/units';
import type { Moment, ScriptedCluster } from '../../scripted/broker-script';
import { CORES, effortOf, type Flow, FOLLOWERS, HANDLER_THREADS, NO_FLOW, plus } from './broker-model';
import { placementOf } from './kafka';
import { jitter } from './rhythm';
import type { Story } from './stories';
import type { Traffic } from './traffic';

export const SCRAPE_SECONDS = 10;
/** Series by topic and by client are most of the samples, and a cause needs only their recent past. */
const DETAIL_MS = { inIncident: 2 * DAY_MS + 2 * HOUR_MS, otherwise: 3 * HOUR_MS };

export const brokerName = ({ name }: Story, id: number) => `${name.replace('scripted-', '')}-${id}`;

/**
 * The further back, the fewer samples, so that the demo starts soon. Each interval is short enough for the steps in
 * which a chart of that many hours is read, and weeks are read in five-minute steps anyway.
 */
const PAST_SCRAPES = [
  { withinMs: 5 * MINUTE_MS, seconds: SCRAPE_SECONDS },
  { withinMs: 1.1 * HOUR_MS, seconds: 20 },
  { withinMs: 3.1 * HOUR_MS, seconds: 60 },
  { withinMs: 12.1 * HOUR_MS, seconds: 120 },
  { withinMs: Infinity, seconds: 300 },
];

/** Kafka's quota metrics: what each client writes and reads, and the percent of a thread that it takes. */
function clientLines(clients: Map<string, Flow>, labels: string): string[] {
  const idle = effortOf(NO_FLOW).handlers;
  return [...clients].flatMap(([client, flow]) => {
    const line = (name: string, value: number) =>
      value > 0 ? `kafka_server_${name}{client_id="${client}",${labels}} ${value.toPrecision(4)}` : [];
    return [
      line('produce_byte_rate', flow.bytesIn),
      line('fetch_byte_rate', flow.bytesOut),
      line('request_request_time', 100 * HANDLER_THREADS * (effortOf(flow).handlers - idle)),
    ].flat();
  });
}

function clientsOf(traffic: Traffic, ledShares: readonly number[], atMs: number): Map<string, Flow> {
  const { topics, incident } = traffic.story;
  const clients = new Map<string, Flow>();
  topics.forEach((topic, index) => {
    const add = (client: string, flow: Flow) =>
      clients.set(client, plus(clients.get(client) ?? NO_FLOW, flow, ledShares[index]));
    const flow = traffic.flow(topic, atMs);
    add(topic.producer, { ...flow, bytesOut: 0 });
    topic.consumers.forEach((consumer) => add(consumer, { ...NO_FLOW, bytesOut: flow.bytesIn }));
    const surge = traffic.surge(topic, atMs);
    if (incident && surge.bytesIn === 0 && surge.bytesOut > 0) {
      add(incident.client, surge);
    }
  });
  return clients;
}

export function scriptedMetrics(traffic: Traffic, startMs: number): ScriptedCluster {
  const { story } = traffic;
  const placement = placementOf(story);
  const detailMs = story.incident?.turn === 0 ? DETAIL_MS.inIncident : DETAIL_MS.otherwise;
  const brokers = Array.from({ length: story.brokers }, (_, index) => ({
    instance: brokerName(story, index + 1),
    leads: placement.map((topic) => topic.filter((replicas) => replicas[0] === index + 1).length),
    holds: placement.map((topic) => topic.filter((replicas) => replicas.includes(index + 1)).length),
  }));

  function at(broker: number, atMs: number): Moment {
    const { instance, leads, holds } = brokers[broker]!;
    const ofPartitions = story.topics.map((topic) => plus(NO_FLOW, traffic.flow(topic, atMs), 1 / topic.partitions));
    const led = ofPartitions.map((flow, index) => plus(NO_FLOW, flow, leads[index]));
    const flow = led.reduce((all, each) => plus(all, each));
    const effort = effortOf(flow);
    const noisy = (value: number, seed: number) => value * (1 + 0.02 * jitter(seed + broker, atMs / 1000));
    const ledShares = story.topics.map(({ partitions }, index) => leads[index]! / partitions);
    return {
      messagesIn: flow.messagesIn,
      bytesIn: flow.bytesIn,
      batchesIn: flow.batchesIn,
      bytesOut: flow.bytesOut,
      labels: { instance },
      replicationBytesOut: FOLLOWERS * flow.bytesIn,
      replicationBytesIn: sum(ofPartitions.map(({ bytesIn }, index) => bytesIn * (holds[index]! - leads[index]!))),
      busy: noisy(effort.handlers, 10),
      networkIdleRatio: Number((1 - noisy(effort.networkThreads, 20)).toFixed(4)),
      processCpuSeconds: CORES * noisy(effort.cpu, 30),
      produceP99Ms: Math.round(noisy(effort.produceP99Ms, 40)),
      produceRequests: undefined,
      fetchRequests: undefined,
      leaderCount: sum(leads),
      replicaCount: sum(holds),
      logBytes: sum(story.topics.map((topic, index) => holds[index]! * traffic.partitionBytes(topic, atMs))),
      ...(startMs - atMs < detailMs && {
        topics: Object.fromEntries(story.topics.map(({ name }, index) => [name, led[index]!])),
        extra: clientLines(clientsOf(traffic, ledShares, atMs), `job="${story.name}",instance="${instance}"`),
      }),
    };
  }

  return {
    brokers: story.brokers,
    labels: { job: story.name },
    intervalSeconds: (atMs) => PAST_SCRAPES.find(({ withinMs }) => startMs - atMs < withinMs)!.seconds,
    at,
  };
}
