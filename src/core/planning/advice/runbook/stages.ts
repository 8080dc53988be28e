/** Cuts moves into stages. A small stage ends soon, holds little twice, and is a place at which to stop. */
import type { Steps } from '../../../base/steps';
import type { ClusterModel, Partitions } from '../../../cluster/model/model';
import { bytesOf, copiersOf, type Move } from '../search/moves';
import { type End, type SpareOf, sparesIn, type Throttle, throttleFor } from './throttle';

const MOST_ELECTIONS = 1000;
const MOST_COPIES = 500;
/** For each broker that sends or fetches. One larger partition gets a stage by itself. */
const MOST_BROKER_COPIES = 50;
const MOST_BROKER_BYTES = 200e9;
/** A partition with under this share of the others' inflow makes no difference to them. */
const IDLE_SHARE = 0.001;

export interface Stage {
  moves: Move[];
  /** NaN is unknown. */
  bytes: number;
  /** Between brokers, and between one broker's disks. */
  throttle: Throttle | null;
  diskThrottle: Throttle | null;
}

export const secondsOf = ({ throttle, diskThrottle }: Stage) =>
  Math.max(throttle?.seconds ?? 0, diskThrottle?.seconds ?? 0);

class Copying {
  readonly moves: Move[] = [];
  private readonly ends = new Map<string, End & { copies: number }>();

  constructor(private readonly spareAt: SpareOf) {}

  /** Says whether it had room. New messages may take half of what a broker can spare, so that the rest goes to the backlog. */
  add(move: Move, ends: readonly End[]): boolean {
    const isFull = (end: End) => {
      const own = this.ends.get(end.role + end.id);
      const { spare = Infinity, least = 0 } = (own && this.spareAt(end)) ?? {};
      const isTooBusy = own && own.inflow + end.inflow > Math.max(spare / 2, least, (1 + IDLE_SHARE) * own.inflow);
      return own && (isTooBusy || own.copies >= MOST_BROKER_COPIES || own.bytes + end.bytes > MOST_BROKER_BYTES);
    };
    if (this.moves.length >= MOST_COPIES || ends.some(isFull)) {
      return false;
    }
    this.moves.push(move);
    for (const end of ends) {
      const { bytes = 0, inflow = 0, inSync = 0, copies = 0 } = this.ends.get(end.role + end.id) ?? {};
      const total = { bytes: bytes + end.bytes, inflow: inflow + end.inflow, inSync: inSync + end.inSync };
      this.ends.set(end.role + end.id, { ...end, ...total, copies: copies + 1 });
    }
    return true;
  }

  throttleOf(isOnDisk: boolean): Throttle | null {
    const ends = [...this.ends.values()].filter(({ role }) => (role === 'rewrites') === isOnDisk);
    return ends.length > 0 ? throttleFor(ends, this.spareAt) : null;
  }
}

function endsOf(partitions: Partitions, move: Move, inflow: number): End[] {
  const { index, from } = move;
  const bytes = partitions.all[index]!.sizeBytes ?? NaN;
  const own = copiersOf(partitions, move).map((id): End => ({
    id,
    role: from.replicas.includes(id) ? 'rewrites' : 'fetches',
    bytes,
    inflow,
    inSync: 0,
  }));
  const copies = own.filter(({ role }) => role === 'fetches').length;
  const inSync = inflow * (from.isr.length - 1);
  const sender: End = { id: from.leader, role: 'sends', bytes: copies * bytes, inflow: copies * inflow, inSync };
  return copies > 0 ? [...own, sender] : own;
}

/** Copies first, and then the moves that only change leaders. `rates` are the bytes a second into each partition. */
export function* stagesOf(
  moves: readonly Move[],
  models: readonly ClusterModel[],
  rates: Float64Array,
): Steps<Stage[]> {
  const partitions = models[0]!.partitions!;
  const spareAt = sparesIn(models);
  const copyings: Copying[] = [];
  const elections: Move[] = [];
  // A stage lasts as long as its largest partition takes, so those of like size go together.
  const sizeOf = ({ index }: Move) => partitions.all[index]!.sizeBytes ?? 0;
  for (const move of moves.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const ends = endsOf(partitions, move, rates[move.index] || 0);
    if (ends.length === 0) {
      elections.push(move);
    } else if (!copyings.some((copying) => copying.add(move, ends))) {
      copyings.push(new Copying(spareAt));
      copyings.at(-1)!.add(move, ends);
    }
    yield;
  }
  const stages: Stage[] = [];
  for (const copying of copyings) {
    const [throttle, diskThrottle] = [copying.throttleOf(false), copying.throttleOf(true)];
    stages.push({ moves: copying.moves, bytes: bytesOf(partitions, copying.moves), throttle, diskThrottle });
    yield;
  }
  for (let from = 0; from < elections.length; from += MOST_ELECTIONS) {
    stages.push({ moves: elections.slice(from, from + MOST_ELECTIONS), bytes: 0, throttle: null, diskThrottle: null });
  }
  return stages;
}
