/** The throttle for one stage of copying, and how long the stage takes at it. */
import { minBy, sum } from '../../../base/statistics';
import { shareOfScale } from '../../../cluster/model/evaluate';
import { type Broker, type ClusterModel, standingEstimate } from '../../../cluster/model/model';
import {
  FOLLOWER_PATH,
  LEADER_PATH,
  roundedDown,
  sparesOf,
  THROTTLE_MARGIN,
} from '../../../cluster/recovery/replacement';

/** Where nothing says what a broker can take. */
const GUESSED_BYTES_PER_SECOND = 10e6;
/** Copying gets this share of a broker even where it has nothing to spare, or it would never end. */
const LEAST_SHARE = 0.05;
/** And it must gain on the new messages by this share of them. */
const LEAST_LEAD = 0.5;
/** One fetch can bring a megabyte of each partition, so Kafka cannot keep to much less. */
const LEAST_BYTES_PER_SECOND = 1e6;

/** What one broker does in a stage, as a leader that sends, a new replica that fetches, or between its own disks. */
export interface End {
  id: number;
  role: 'sends' | 'fetches' | 'rewrites';
  /** NaN is unknown. */
  bytes: number;
  /** What is written to these partitions meanwhile, and must be copied too. */
  inflow: number;
  /** What it sends of them to the followers in sync. That is not held back, but uses up the throttle. */
  inSync: number;
}

export interface Throttle {
  bytesPerSecond: number;
  /** NaN is unknown. */
  seconds: number;
  isGuessed: boolean;
  /** The ids of the brokers that it takes past the near-limit threshold. */
  overloaded: number[];
}

function spareOf(broker: Broker, role: End['role'], model: ClusterModel) {
  const ratio = model.thresholds.nearLimitRatio - THROTTLE_MARGIN;
  const isOnDisk = role === 'rewrites';
  const path = (role === 'sends' ? LEADER_PATH : FOLLOWER_PATH).filter(([kind]) => !isOnDisk || kind === 'disk-io');
  const spares = sparesOf({ broker, load: broker.load.most }, path, model);
  // A broker both reads and writes what it moves between its disks.
  const factor = isOnDisk ? 0.5 : 1;
  const bounds = spares.map(({ until, share }) => ({
    spare: factor * until(ratio),
    whole: factor * until(share.value + 1),
  }));
  // A stated link speed may be a burst, and a disk says nothing of the link. The limit then bounds it too, since
  // copying costs a broker no more than the same bytes from producers do.
  const isFirm = spares.some(
    ({ resource, share }) => (isOnDisk || resource !== 'disk-io') && !share.of?.capacity.mayBeBurst,
  );
  const { likely, proven } = standingEstimate(model)?.bytesPerSecond ?? {};
  const whole = model.limit ? Math.max(...model.limit.points.map((point) => point.bytesPerSecond)) : (likely ?? proven);
  if (!isFirm) {
    const spare = whole
      ? Math.max(0, ratio - (shareOfScale(broker.load.most, model) ?? 0)) * whole
      : GUESSED_BYTES_PER_SECOND;
    bounds.push({ spare, whole: whole || GUESSED_BYTES_PER_SECOND });
  }
  return {
    spare: Math.min(...bounds.map(({ spare }) => spare)),
    least: LEAST_SHARE * Math.min(...bounds.map((bound) => bound.whole)),
    isGuessed: !isFirm && !whole,
  };
}

/** Undefined for a broker that is down. */
export type SpareOf = (end: Pick<End, 'id' | 'role'>) => ReturnType<typeof spareOf> | undefined;

/** The least in any of these models: a sender has least to spare before a step, and a receiver after it. */
export function sparesIn(models: readonly ClusterModel[]): SpareOf {
  const known = new Map<string, ReturnType<SpareOf>>();
  return ({ id, role }) => {
    if (!known.has(role + id)) {
      const spares = models.flatMap((model) =>
        model.brokers.filter((broker) => broker.id === id).map((broker) => spareOf(broker, role, model)),
      );
      known.set(
        role + id,
        minBy(spares, ({ spare }) => spare),
      );
    }
    return known.get(role + id);
  };
}

/** Kafka's tool sets one rate on every broker, so the narrowest end decides. Time = bytes ÷ (throttle − in-sync traffic − inflow). */
export function throttleFor(ends: readonly End[], spareAt: SpareOf): Throttle {
  const spares = ends.flatMap((end) => {
    const spare = spareAt(end);
    return spare ? { ...end, ...spare } : [];
  });
  const most = Math.min(...spares.map(({ inSync, spare }) => inSync + spare));
  const floor = Math.max(
    LEAST_BYTES_PER_SECOND,
    ...spares.map(({ inSync, inflow, least }) => inSync + inflow + least),
    ...ends.map(({ inSync, inflow }) => inSync + (1 + LEAST_LEAD) * inflow),
  );
  // Rounding down must not eat the lead.
  const bytesPerSecond = Math.max(roundedDown(most), roundedDown(floor) < floor ? roundedDown(1.1 * floor) : floor);
  // Nobody fetches more than the leaders may send.
  const sent = sum(ends.map(({ role, inSync }) => (role === 'sends' ? bytesPerSecond - inSync : 0)));
  const rateOf = ({ role, inSync }: End) =>
    role === 'fetches' ? Math.min(bytesPerSecond, sent) : bytesPerSecond - inSync;
  const overloaded = spares.filter((end) => end.spare === 0 || rateOf(end) > end.spare + end.least);
  return {
    bytesPerSecond,
    seconds: Math.max(...ends.map(({ bytes, inflow, inSync }) => bytes / (bytesPerSecond - inSync - inflow))),
    isGuessed: spares.some(({ isGuessed }) => isGuessed),
    overloaded: [...new Set(overloaded.map(({ id }) => id))],
  };
}
