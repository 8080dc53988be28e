/** A broker's traffic in its parts, and the mix of those that the cluster has now. */
import { maxBy, median, sum } from '../../base/statistics';
import { DAY_MS } from '../../base/units';
import { NEGLIGIBLE_OUT_RATIO } from '../../capacity/estimate-checks';
import { type BrokerHistory, type ClusterHistory, wasRunning } from '../../capacity/history/cluster-history';
import type { Traffic } from '../../capacity/limit';

export const FLOW_MEASURES = {
  bytes: 'bytesIn',
  messages: 'messagesIn',
  batches: 'batchesIn',
  reads: 'bytesOut',
  toFollowers: 'replicationBytesOut',
  fromLeaders: 'replicationBytesIn',
} as const;

/** Per second. NaN is unknown. A flow that no broker exports is 0, so that it asks nothing of a proof. */
export type Flows = Record<keyof typeof FLOW_MEASURES, number>;
const FLOW_NAMES = Object.keys(FLOW_MEASURES) as Array<keyof Flows>;

export const flowsOf = (valueOf: (name: keyof Flows) => number): Flows => ({
  bytes: valueOf('bytes'),
  messages: valueOf('messages'),
  batches: valueOf('batches'),
  reads: valueOf('reads'),
  toFollowers: valueOf('toFollowers'),
  fromLeaders: valueOf('fromLeaders'),
});

export const outbound = ({ reads, toFollowers }: Flows) => reads + toFollowers;
export const inbound = ({ bytes, fromLeaders }: Flows) => bytes + fromLeaders;

export class FlowReader {
  readonly exported: Record<keyof Flows, boolean>;

  constructor(readonly history: ClusterHistory) {
    const isExported = (name: keyof Flows) => history.brokers.some(({ columns }) => columns[FLOW_MEASURES[name]]);
    this.exported = Object.fromEntries(FLOW_NAMES.map((name) => [name, isExported(name)])) as typeof this.exported;
  }

  at({ columns }: BrokerHistory, step: number): Flows {
    return flowsOf((name) => (this.exported[name] ? (columns[FLOW_MEASURES[name]]?.[step] ?? NaN) : 0));
  }

  /** Of each running broker. */
  allAt(step: number): Flows[] {
    return this.history.brokers.filter((broker) => wasRunning(broker, step)).map((broker) => this.at(broker, step));
  }

  trafficOf(flows: Flows): Traffic {
    const known = (value: number, isExported: boolean) => (isExported && value >= 0 ? value : null);
    return {
      bytesPerSecond: flows.bytes,
      messagesPerSecond: flows.messages,
      bytesOutPerSecond: known(outbound(flows), this.exported.reads),
      batchesPerSecond: known(flows.batches, this.exported.batches),
    };
  }
}

export const meanFlows = (all: readonly Flows[]) => flowsOf((name) => sum(all.map((one) => one[name])) / all.length);

/** The present is as long as the last part of a day's bytes took: three hours on average, and longer after a night. */
const PRESENT_SHARE_OF_DAY = 1 / 8;

/**
 * Each flow for one byte in, as the median of the latest of `steps`. What a broker follows is that of the busiest one,
 * which under skew is less than the mean. Null without traffic.
 */
export function presentMix(reader: FlowReader, steps: readonly number[]): Flows | null {
  const day = steps
    .slice(-Math.ceil(DAY_MS / reader.history.stepMs))
    .map((step) => reader.allAt(step))
    .map((all) => ({ mean: meanFlows(all), busiest: maxBy(all, ({ bytes }) => bytes)! }))
    .filter(({ mean }) => mean.bytes > 0 && mean.messages > 0)
    .reverse();
  let left = PRESENT_SHARE_OF_DAY * sum(day.map(({ mean }) => mean.bytes));
  const present = day.filter(({ mean }) => (left -= mean.bytes) + mean.bytes > 0);
  const ratioOf = (name: keyof Flows) => {
    const ratios = present
      .map((step) => (name === 'fromLeaders' ? step.busiest : step.mean))
      .map((of) => of[name] / of.bytes);
    return median(ratios.filter((ratio) => ratio >= 0)) || 0;
  };
  return present.length > 0 ? flowsOf(ratioOf) : null;
}

/**
 * For each resource's own load, the bytes in at which the mix would have that load. The least of them is the rate that
 * these flows prove, and the largest is the rate that they may have been as hard as.
 */
export function equivalentRates(flows: Flows, mix: Flows): number[] {
  const rates = [flows.bytes, flows.messages / mix.messages, inbound(flows) / inbound(mix)];
  return outbound(mix) > NEGLIGIBLE_OUT_RATIO ? [...rates, outbound(flows) / outbound(mix)] : rates;
}
