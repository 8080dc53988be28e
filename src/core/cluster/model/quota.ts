/** What a quota on one client takes off each broker. */
import { forEachInSteps, type Steps } from '../../base/steps';
import { type Flow, type Load, type LoadMeasure, loadOf } from '../../capacity/load';
import type { ClientMeasure } from '../../metrics/clients';
import { type Broker, type ClusterModel, mapRange, type Partitions, placementOf } from './model';
import { topicKey } from './partition-shares';
import { gainsOf, sharesOf, Transfers, withGains } from './transfers';

export interface Quota {
  measure: ClientMeasure;
  /** In the unit of the measure, for each broker. */
  value: number;
  /** By the broker's key: the client's rate when it was measured, and that rate as a share of the broker's whole. */
  uses: ReadonlyMap<string, { rate: number; share: number }>;
  /** Null spreads the client over all partitions, by their traffic. */
  topic: string | null;
}

const TIMES = ['handlerBusyRatio', 'networkBusyRatio', 'busyCores'] as const;

/** A client that is short of request time packs its messages into fewer batches, so it is not counted on to send less. */
const EFFECTS: Record<ClientMeasure, { flow: Flow; falls: readonly LoadMeasure[] }> = {
  produceBytesPerSecond: {
    flow: 'bytes',
    falls: ['messagesIn', 'bytesIn', 'batchesIn', 'replicationBytesOut', 'linkBytesToFollowers', ...TIMES],
  },
  fetchBytesPerSecond: { flow: 'reads', falls: ['bytesOut', 'linkBytesToConsumers'] },
  requestPercent: { flow: 'messages', falls: ['batchesIn', ...TIMES] },
};

/** The part of a leader's load that falls. Each replica is spared the bytes that are not written. */
function fallingOf(load: Load, { measure: ofClient }: Quota): Load {
  const written = ofClient === 'produceBytesPerSecond' ? load.bytesIn : 0;
  return loadOf((measure) =>
    measure === 'linkBytesIn' || measure === 'diskIoBytes'
      ? written
      : EFFECTS[ofClient].falls.includes(measure)
        ? load[measure]
        : 0,
  );
}

const cutOf = (rate: number, { value }: Quota) => (rate > value ? 1 - value / rate : 0);

function holdBroker(broker: Broker, quota: Quota): Broker {
  const { rate = 0, share = 0 } = quota.uses.get(broker.key) ?? {};
  const less = -Math.min(1, share) * cutOf(rate, quota);
  const falling = mapRange(broker.measured, (load) => fallingOf(load, quota));
  return less < 0 ? withGains(broker, gainsOf([[falling, sharesOf(less, less)]])) : broker;
}

/** The client's partitions, each with its rate there and its share of that partition's traffic. */
function* placeClient({ all, shares }: Partitions, { measure, uses, topic }: Quota) {
  const weights = shares[EFFECTS[measure].flow];
  const key = topic === null ? null : topicKey(topic);
  const ofTopic = new Uint8Array(all.length);
  const topicShares = new Map<number, number>();
  yield* forEachInSteps(key === null ? [] : all, ({ topic: name, leader }, index) => {
    ofTopic[index] = name === all[index - 1]?.topic ? ofTopic[index - 1]! : Number(topicKey(name) === key);
    if (ofTopic[index]) {
      topicShares.set(leader, (topicShares.get(leader) ?? 0) + weights[index]!);
    }
  });
  const placed: Array<{ index: number; rate: number; share: number }> = [];
  yield* forEachInSteps(all, ({ leader }, index) => {
    // On a broker that leads nothing of the topic, the client must use others.
    const [use, pool] = [uses.get(String(leader)), topicShares.get(leader)];
    if (use && weights[index]! > 0 && (ofTopic[index] || !pool)) {
      const whole = pool || 1;
      placed.push({ index, rate: (use.rate * weights[index]!) / whole, share: Math.min(1, use.share / whole) });
    }
  });
  return placed;
}

export function* holdToQuota(model: ClusterModel, quota: Quota): Steps<ClusterModel> {
  const { partitions, brokers } = model;
  if (!partitions) {
    return { ...model, brokers: brokers.map((broker) => holdBroker(broker, quota)) };
  }
  const placed = yield* placeClient(partitions, quota);
  const rates = new Map<number, number>();
  yield* forEachInSteps(placed, ({ index, rate }) => {
    const { leader } = placementOf(partitions, index);
    rates.set(leader, (rates.get(leader) ?? 0) + rate);
  });
  const falling = [...partitions.measured].map(
    ([id, range]) => [id, mapRange(range, (load) => fallingOf(load, quota))] as const,
  );
  const transfers = new Transfers({ ...partitions, measured: new Map(falling) });
  const ids = new Set(brokers.map(({ id }) => id));
  yield* forEachInSteps(placed, ({ index, share }) => {
    const placement = placementOf(partitions, index);
    const cut = cutOf(rates.get(placement.leader)!, quota);
    if (cut > 0) {
      transfers.addCut(index, placement, share * cut, (id) => ids.has(id));
    }
  });
  return { ...model, brokers: brokers.map((broker) => transfers.applyTo(broker)) };
}
