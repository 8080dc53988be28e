/** Joins pieces into one history for each broker, whatever names it went by. */
import { groupBy } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { HOUR_MS } from '../../base/units';
import { type BrokerHistory, type KeptMeasure } from '../../capacity/history/cluster-history';
import { byName } from '../../metrics/nodes';
import { type Grid, startOfStep, stepAt, unknownColumn } from '../../metrics/past/step-readings';
import { REMEMBER_MS } from '../evidence/roster';
import { Stints } from '../evidence/stints';
import { explainGaps } from './gaps';
import type { Piece, PieceBroker } from './piece';

/** The steps of the whole history, from `first` to `last`, that one broker of one piece gives. */
interface Part {
  broker: PieceBroker;
  /** The step at which its piece begins. */
  offset: number;
  first: number;
  last: number;
}

/** A pod that is replaced has its new address within this time. */
const REPLACED_WITHIN_MS = HOUR_MS;

function partsOf({ brokers, fromMs, steps }: Piece, grid: Grid): Part[] {
  const offset = stepAt(grid, fromMs);
  const parts: Part[] = [];
  for (const broker of brokers) {
    let part: Part | undefined;
    for (let step = Math.max(0, offset); step < Math.min(grid.steps, offset + steps); step++) {
      if (!broker.presence[step - offset]) {
        part = undefined;
      } else if (part) {
        part.last = step;
      } else {
        parts.push((part = { broker, offset, first: step, last: step }));
      }
    }
  }
  return parts;
}

/** Each name's parts. An address that another took over from, and that is used again later, is then another broker's. */
function stintsOf(parts: readonly Part[], grid: Grid): Part[][] {
  const named = [...groupBy(parts, ({ broker }) => `${broker.name}\0${broker.pod}`).values()];
  const newcomers = named.map(([part]) => part!.first);
  const soon = REPLACED_WITHIN_MS / grid.stepMs;
  const wasReplaced = (earlier: Part, later: Part) =>
    later.first - earlier.last > soon && newcomers.some((step) => step > earlier.last && step <= earlier.last + soon);
  return named.flatMap((own) => {
    const stints: Part[][] = [];
    own.forEach((part, at) =>
      at === 0 || wasReplaced(own[at - 1]!, part) ? stints.push([part]) : stints.at(-1)!.push(part),
    );
    return stints;
  });
}

/** Each broker's parts, oldest first. */
function followNames(parts: readonly Part[], grid: Grid): Part[][] {
  const all = stintsOf(parts, grid);
  const stints = new Stints();
  const spans = all.map((own) => ({
    firstMs: startOfStep(grid, own[0]!.first),
    lastMs: startOfStep(grid, own.at(-1)!.last),
    pod: own[0]!.broker.pod,
  }));
  spans.forEach((span, index) => stints.add({ ...span, name: String(index), isDrained: false }));
  const next = new Map<number, number>();
  for (const { from, to, atMs } of stints.findSuccessions(() => false)) {
    const [earlier, later] = [spans[Number(from)]!, spans[Number(to)]!];
    if (atMs - earlier.lastMs < REMEMBER_MS || (earlier.pod !== undefined && earlier.pod === later.pod)) {
      next.set(Number(from), Number(to));
    }
  }
  const successors = new Set(next.values());
  const chainFrom = (index: number | undefined): Part[] =>
    index === undefined ? [] : [...all[index]!, ...chainFrom(next.get(index))];
  return all.flatMap((_, index) => (successors.has(index) ? [] : [chainFrom(index)]));
}

/** Adds the changes that hold from this part's first step on, unless nothing has changed. */
function addChanges<Change extends { step: number }>(
  joined: Change[],
  changes: readonly Change[],
  { offset, first, last }: Part,
) {
  const since = Math.max(
    0,
    changes.findLastIndex(({ step }) => step + offset <= first),
  );
  const textOf = (change: Change | undefined) => JSON.stringify({ ...change, step: 0 });
  for (const change of changes.slice(since).filter(({ step }) => step + offset <= last)) {
    if (textOf(change) !== textOf(joined.at(-1))) {
      joined.push({ ...change, step: Math.max(first, change.step + offset) });
    }
  }
}

function joinParts(parts: readonly Part[], { steps }: Grid): BrokerHistory {
  const { name } = parts.at(-1)!.broker;
  const joined: BrokerHistory = { name, presence: new Uint8Array(steps), columns: {}, versions: [], capacities: [] };
  for (const part of parts) {
    const { broker, offset, first, last } = part;
    const [from, to] = [first - offset, last + 1 - offset];
    joined.presence.set(broker.presence.subarray(from, to), first);
    for (const key in broker.columns) {
      const measure = key as KeptMeasure;
      (joined.columns[measure] ??= unknownColumn(steps)).set(broker.columns[measure]!.subarray(from, to), first);
    }
    addChanges(joined.versions, broker.versions, part);
    addChanges(joined.capacities, broker.capacities, part);
  }
  return joined;
}

/** The pieces have the grid's step, and come oldest first. */
export function* joinPieces(pieces: readonly Piece[], grid: Grid): Steps<BrokerHistory[]> {
  const parts: Part[] = [];
  for (const piece of pieces) {
    parts.push(...partsOf(piece, grid));
    yield;
  }
  const brokers: Array<{ history: BrokerHistory; bornMs: number | undefined }> = [];
  for (const own of followNames(parts, grid)) {
    brokers.push({ history: joinParts(own, grid), bornMs: own[0]!.broker.bornMs });
    yield;
  }
  yield* explainGaps(brokers, grid);
  return brokers.map(({ history }) => history).sort(byName);
}
