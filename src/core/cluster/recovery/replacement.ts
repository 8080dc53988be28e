/** How long a broker with empty disks takes to catch up, and the throttle that spares the others. */
import { maxBy, minBy, sum } from '../../base/statistics';
import { forEachInSteps, type Steps } from '../../base/steps';
import { smallestCapacities } from '../../capacity/hardware';
import type { Load, LoadMeasure } from '../../capacity/load';
import { type ResourceName, RESOURCES } from '../../capacity/resources';
import { apply } from '../model/apply';
import { type Broker, type ClusterModel, countFollowers, labelOf, type Partitions, placementOf } from '../model/model';
import type { Replacement, Throttle } from './answer';

/** A throttle aims this far under the near-limit threshold, since Kafka keeps to it only on average. */
export const THROTTLE_MARGIN = 0.05;

/** What a copy passes on its way out of a leader, and on its way into the new broker. */
export const LEADER_PATH: ReadonlyArray<[ResourceName, LoadMeasure]> = [
  ['bytes-out', 'replicationBytesOut'],
  ['network-out', 'linkBytesToFollowers'],
  ['disk-io', 'diskIoBytes'],
];
export const FOLLOWER_PATH: typeof LEADER_PATH = [
  ['network-in', 'linkBytesIn'],
  ['disk-io', 'diskIoBytes'],
];

/** A running broker, or one that is down. */
export type Replaced = Pick<Broker, 'key' | 'id' | 'metrics'>;

/** One end of the copying. */
interface End {
  broker: Replaced & Pick<Broker, 'capacities'>;
  /** Without the copying. */
  load: Load;
  bytes: number;
  inflow: number;
}

/** The bytes a second that each resource on the path has to spare, until it is at a given ratio. */
export function sparesOf(
  { broker, load }: Pick<End, 'broker' | 'load'>,
  path: typeof LEADER_PATH,
  { limit }: ClusterModel,
) {
  const sources = { limit, capacities: broker.capacities };
  return path.flatMap(([resource, measure]) => {
    const ratioWith = (more: number) =>
      RESOURCES[resource].ratio({ ...load, [measure]: (load[measure] ?? NaN) + more }, sources);
    const now = ratioWith(0);
    const perByte = now ? ((ratioWith(1e6)?.value ?? 0) - now.value) / 1e6 : 0;
    return now && perByte > 0
      ? { resource, share: now, until: (ratio: number) => Math.max(0, ratio - now.value) / perByte }
      : [];
  });
}

/** What each broker sends its followers when none has a backlog. Its meter says more while one has. */
export function* liveCopiesOf({ all, hostedBy }: Partitions, rates: Float64Array): Steps<Map<number, number>> {
  const copies = new Map<number, number>();
  const isRunning = (id: number) => hostedBy.has(id);
  yield* forEachInSteps(all, (partition, index) => {
    const { leader } = partition;
    copies.set(leader, (copies.get(leader) ?? 0) + rates[index]! * countFollowers(partition, isRunning));
  });
  return copies;
}

export interface Traffic {
  /** Into each partition. */
  rates: Float64Array;
  liveCopies: ReadonlyMap<number, number>;
}

/** Each partition is copied from whoever leads it once the broker is gone. */
function* leadersOf(id: number, before: ClusterModel, after: ClusterModel, { rates, liveCopies }: Traffic) {
  const { all, hostedBy, incomplete } = before.partitions!;
  const ends = new Map(
    after.brokers.map((broker) => [
      broker.id,
      { broker, bytes: 0, inflow: 0, copies: liveCopies.get(broker.id!) ?? 0 },
    ]),
  );
  const isLeft = (other: number) => ends.has(other);
  let lostPartitions = 0;
  const hosted = hostedBy.get(id) ?? incomplete.filter((index) => all[index]!.replicas.includes(id));
  yield* forEachInSteps(hosted, (index) => {
    const [partition, placement] = [all[index]!, placementOf(after.partitions!, index)];
    const end = ends.get(placement.leader);
    if (!end) {
      lostPartitions++;
      return;
    }
    end.bytes += partition.sizeBytes ?? NaN;
    end.inflow += rates[index]!;
    const followersGained = partition.leader === id ? countFollowers(placement, isLeft) : -Number(hostedBy.has(id));
    end.copies += followersGained * rates[index]!;
  });
  const leaders = [...ends.values()].map(({ copies, ...end }): End => {
    const live = Math.max(0, copies);
    return { ...end, load: { ...end.broker.load.most, replicationBytesOut: live, linkBytesToFollowers: live } };
  });
  return { leaders, lostPartitions };
}

/** Without the partitions, all the others serve it alike. What they took over from it has the copies to it in it. */
function evenLeadersOf({ measured: { most } }: Broker, before: ClusterModel, after: ClusterModel) {
  const totalOf = (measure: LoadMeasure) => sum(before.brokers.map(({ measured }) => measured.most[measure] ?? NaN));
  const written = most.linkBytesIn ?? (totalOf('bytesIn') + totalOf('replicationBytesOut')) / before.brokers.length;
  const [bytes, inflow] = [
    (most.logBytes ?? most.diskUsedBytes ?? NaN) / after.brokers.length,
    written / after.brokers.length,
  ];
  const less = (rate: number | undefined) => (rate === undefined ? rate : Math.max(0, rate - inflow));
  const leaders = after.brokers.map((broker): End => {
    const load = broker.load.most;
    const copies = {
      replicationBytesOut: less(load.replicationBytesOut),
      linkBytesToFollowers: less(load.linkBytesToFollowers),
    };
    return { broker, bytes, inflow, load: { ...load, ...copies } };
  });
  return { leaders, lostPartitions: 0 };
}

/** A backlog shrinks only by what is left of the rate after the new messages. */
const secondsAt = ({ bytes, inflow }: End, rate: number) => (rate > inflow ? bytes / (rate - inflow) : Infinity);

/** To two digits, so that like brokers get one figure. */
export function roundedDown(rate: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(rate)) - 1);
  return Math.floor(rate / unit + 1e-6) * unit || 0;
}

type Path = End & { spares: ReturnType<typeof sparesOf> };

/** With every replica listed, a leader's rate counts what it sends to the followers in sync too. */
function throttleOf(leaders: readonly Path[], own: Path, ratio: number): Throttle | null {
  const rateOf = ({ spares }: Path, others = 0) => {
    const rate = others + Math.min(...spares.map(({ until }) => until(ratio)));
    return rate < Infinity ? roundedDown(rate) : rate;
  };
  const rates = leaders.map((leader) => {
    const { broker, load } = leader;
    const others = load.replicationBytesOut ?? load.linkBytesToFollowers ?? NaN;
    const bytesPerSecond = rateOf(leader, others);
    return { broker, bytesPerSecond, seconds: secondsAt(leader, bytesPerSecond - others) };
  });
  const ownRate = rateOf(own);
  const seconds = Math.max(secondsAt(own, ownRate), ...rates.map((rate) => rate.seconds));
  if (!(seconds < Infinity) || rates.length === 0 || rates.some(({ bytesPerSecond }) => bytesPerSecond === Infinity)) {
    return null;
  }
  const needsOwn = ownRate < sum(rates.map(({ bytesPerSecond }) => bytesPerSecond));
  return {
    leaders: rates
      .map(({ broker, bytesPerSecond }) => ({ broker: labelOf(broker), brokerId: broker.id, bytesPerSecond }))
      .sort((a, b) => a.bytesPerSecond - b.bytesPerSecond),
    followerBytesPerSecond: needsOwn ? ownRate : null,
    seconds,
  };
}

/** Null where it is not known what the broker holds. `traffic` is null without the partitions. */
export function* replacementOf(
  replaced: Replaced,
  model: ClusterModel,
  traffic: Traffic | null,
): Steps<Replacement | null> {
  const running = model.brokers.find(({ key }) => key === replaced.key);
  const after = running ? yield* apply(model, { kind: 'lose-brokers', keys: [running.key] }) : model;
  const found = traffic
    ? yield* leadersOf(replaced.id!, model, after, traffic)
    : running && evenLeadersOf(running, model, after);
  const ends = found?.leaders.filter(({ bytes, inflow }) => bytes !== 0 || inflow !== 0) ?? [];
  const [bytes, inflow] = [sum(ends.map((end) => end.bytes)), sum(ends.map((end) => end.inflow))];
  if (!found || Number.isNaN(bytes) || after.brokers.length === 0) {
    return null;
  }
  const capacities = running?.capacities ?? smallestCapacities(model.brokers.map((broker) => broker.capacities));
  const itself: End = { broker: { ...replaced, capacities }, load: { linkBytesIn: 0, diskIoBytes: 0 }, bytes, inflow };
  const own: Path = { ...itself, spares: sparesOf(itself, FOLLOWER_PATH, model) };
  const leaders = ends.map((end): Path => ({ ...end, spares: sparesOf(end, LEADER_PATH, model) }));
  const narrowest = [...leaders, own].flatMap((path) => {
    const spare = minBy(path.spares, ({ until }) => until(1));
    return spare ? { ...spare, broker: path.broker, seconds: secondsAt(path, spare.until(1)) } : [];
  });
  const binding = inflow >= 0 && ends.length > 0 ? maxBy(narrowest, ({ seconds }) => seconds) : undefined;
  const seconds = ends.length > 0 ? (binding?.seconds ?? null) : 0;
  const seesLink = ({ spares }: Path) =>
    spares.some(({ resource, share }) => resource !== 'disk-io' && !share.of?.capacity.mayBeBurst);
  // Many leaders can send more together than one broker is known to take.
  const fitsOwnLink =
    seesLink(own) || bytes / (seconds || Infinity) + inflow <= (model.limit?.ceilings?.bytesOut?.perSecond ?? Infinity);
  return {
    broker: labelOf(replaced),
    brokerId: replaced.id,
    bytes,
    inflowBytesPerSecond: inflow >= 0 ? inflow : null,
    outcome: seconds === null ? 'unknown' : seconds < Infinity ? 'catches-up' : 'never',
    seconds: seconds === Infinity ? null : seconds,
    bound: binding?.share.soft.includes('at-least')
      ? 'at-most'
      : leaders.every(seesLink) && fitsOwnLink
        ? 'about'
        : 'at-least',
    binding: binding ? { resource: binding.resource, broker: labelOf(binding.broker) } : null,
    throttle: binding ? throttleOf(leaders, own, model.thresholds.nearLimitRatio - THROTTLE_MARGIN) : null,
    lostPartitions: found.lostPartitions,
  };
}
