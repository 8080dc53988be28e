/** Works out the disks and the recovery of a cluster, which rest on the same sizes and rates. */
import { maxBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { projectDisks, trendOfBroker } from '../disks/disks';
import { growLogs, type LogGrowths } from '../disks/log-growth';
import type { DiskProjection } from '../disks/projection';
import { type ClusterReading, isAway } from '../evidence/reading';
import type { ClusterMetadata } from '../metadata';
import { type ClusterModel, labelOf } from '../model/model';
import { writeRatesOf } from '../model/write-rates';
import type { CatchUp, Recovery, Replacement } from './answer';
import { progressByPast, progressOf } from './catch-up';
import { likelySlowest } from './likely-slowest';
import { liveCopiesOf, type Replaced, replacementOf, type Traffic } from './replacement';

export interface Storage {
  /** The one that is full soonest first. */
  disks: DiskProjection[];
  recovery: Recovery;
  /** Null without the partitions. */
  writes: Traffic | null;
}

/** What takes a pass over every replica. */
interface OfPoll {
  /** What else it rests on. */
  stamp: string;
  writes: Traffic;
  growths: LogGrowths | null;
  replacements: Replacement[];
}

/** Sizes change only from one poll of Kafka to the next, and a cluster is judged several times in between. */
const ofPolls = new WeakMap<ClusterMetadata['partitions'], OfPoll>();

/** Without the partitions each case takes every other broker, so only this many of the fullest are tried. */
const MOST_TRIED_ALIKE = 3;

const brokerThatIsDown = (id: number): Replaced => ({ key: String(id), id, metrics: [] });

function* replacementsOf(brokers: readonly Replaced[], model: ClusterModel, writes: Traffic | null) {
  const replacements: Replacement[] = [];
  for (const broker of brokers) {
    const replacement = yield* replacementOf(broker, model, writes);
    replacements.push(...(replacement ? [replacement] : []));
    yield;
  }
  return replacements;
}

function slowestOf(replacements: readonly Replacement[]): Replacement[] {
  const timed = replacements.filter(({ outcome }) => outcome !== 'unknown');
  const slowest = maxBy(timed, ({ seconds }) => seconds ?? Infinity) ?? maxBy(replacements, ({ bytes }) => bytes);
  return slowest ? [slowest] : [];
}

/** An observer is always a little behind, and is not catching up. */
function brokersBehind({ brokers, partitions }: ClusterMetadata, { areOutOfSyncByDesign }: ClusterReading) {
  const behind = brokers.filter(({ bytesBehind }) => bytesBehind);
  return areOutOfSyncByDesign && !partitions.some(({ reassignment }) => reassignment) ? [] : behind;
}

function* workOutPoll(metadata: ClusterMetadata, model: ClusterModel, reading: ClusterReading): Steps<OfPoll> {
  const { brokers, limit } = model;
  const partitions = model.partitions!;
  const seenOf = ({ measured, capacities }: (typeof brokers)[number]) => [
    measured.most.bytesIn !== undefined,
    capacities.networkBytesPerSecond?.value,
  ];
  const stamp = JSON.stringify([metadata.atMs, limit?.ceilings?.bytesOut?.perSecond, brokers.map(seenOf)]);
  const known = ofPolls.get(metadata.partitions);
  if (known?.stamp === stamp) {
    return known;
  }
  const rates = yield* writeRatesOf(partitions, reading);
  const writes = { rates, liveCopies: yield* liveCopiesOf(partitions, rates) };
  const hasSizes = metadata.partitions.some(({ sizeBytes }) => sizeBytes !== null);
  const growths = hasSizes && metadata.isSecondReading ? yield* growLogs(metadata, rates) : null;

  const down = new Set(partitions.incomplete.flatMap((index) => partitions.all[index]!.replicas));
  brokers.forEach(({ id }) => down.delete(id!));
  const behind = brokersBehind(metadata, reading).flatMap(({ id }) => brokers.filter((broker) => broker.id === id));
  const away = [...[...down].map(brokerThatIsDown), ...behind];
  const tried = yield* replacementsOf(
    hasSizes ? (away.length > 0 ? away : yield* likelySlowest(model, rates)) : [],
    model,
    writes,
  );
  const worked = { stamp, writes, growths, replacements: away.length > 0 ? tried : slowestOf(tried) };
  ofPolls.set(metadata.partitions, worked);
  return worked;
}

/** While a broker is away, the others' meters hold its traffic or its backlog, and say nothing of what is spare. */
function* workOutWithoutKafka(model: ClusterModel, reading: ClusterReading) {
  const heldOf = ({ measured: { most } }: ClusterModel['brokers'][number]) => most.logBytes ?? most.diskUsedBytes ?? -1;
  const holding = reading.brokers.some(isAway) ? [] : model.brokers.filter((broker) => heldOf(broker) >= 0);
  const fullest = holding.sort((a, b) => heldOf(b) - heldOf(a)).slice(0, MOST_TRIED_ALIKE);
  return { writes: null, growths: null, replacements: slowestOf(yield* replacementsOf(fullest, model, null)) };
}

export function* storageOf(
  model: ClusterModel,
  reading: ClusterReading,
  metadata: ClusterMetadata | null,
): Steps<Storage> {
  const { writes, growths, replacements } = metadata
    ? yield* workOutPoll(metadata, model, reading)
    : yield* workOutWithoutKafka(model, reading);
  const behind = new Map((metadata ? brokersBehind(metadata, reading) : []).map((broker) => [broker.id, broker]));
  const returned = metadata ? [] : reading.brokers.filter(({ presence }) => presence === 'catching-up');
  const catchUps = new Map<string, CatchUp>();
  for (const broker of model.brokers) {
    const [ofKafka, identity] = [behind.get(broker.id!), { broker: labelOf(broker), brokerId: broker.id }];
    const trend =
      returned.some(({ name }) => name === identity.broker) &&
      trendOfBroker(broker, broker.volumes[0], reading.diskTrends);
    if (ofKafka) {
      const whole = replacements.find(({ brokerId }) => brokerId === broker.id) ?? null;
      catchUps.set(broker.key, { ...identity, ...progressOf(ofKafka, whole) });
    } else if (trend && broker.volumes.length < 2 && trend.lostBytes > (broker.measured.most.diskUsedBytes ?? 0) / 5) {
      // A smaller loss may be a tooth, and a restart that kept its disks shows none.
      catchUps.set(broker.key, { ...identity, ...progressByPast(trend) });
    }
  }
  const backlogs = new Map(
    [...catchUps].map(([key, each]) => [key, { bytes: each.bytesLeft, seconds: each.secondsLeft }]),
  );
  yield;
  return {
    disks: projectDisks({ model, reading, metadata, growths, backlogs }),
    recovery: { catchingUp: [...catchUps.values()].sort((a, b) => b.bytesLeft - a.bytesLeft), replacements },
    writes,
  };
}

/** For a question about brokers that go. Each is taken to be replaced alone. */
export function* replacementsFor(
  lost: readonly Replaced[],
  downKeys: readonly string[],
  model: ClusterModel,
  { writes, recovery }: Storage,
) {
  const down = recovery.replacements.filter(
    ({ broker, brokerId }) => downKeys.includes(broker) || downKeys.includes(String(brokerId)),
  );
  const running = yield* replacementsOf(lost, model, writes);
  return [...running, ...down.filter(({ broker }) => !running.some((other) => other.broker === broker))];
}
