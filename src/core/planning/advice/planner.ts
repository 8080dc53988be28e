/** Takes the cheapest kind of step first, and goes on to the next only while some broker is still over the line. */
import { minBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { fullestOf } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { apply } from '../../cluster/model/apply';
import { evaluate, type Evaluation } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import { topicKey } from '../../cluster/model/partition-shares';
import type { Quota } from '../../cluster/model/quota';
import { findAddition, racksFor, spreadEvenly, withBrokers } from './more-brokers';
import { helps, kindsOf, lineOf, overLine, overwhelmedBy, peakOf, type Use, usesOf } from './outlook';
import { findQuota, type Suspect } from './quota';
import { Board } from './search/board';
import { moveBetweenDisks } from './search/disks';
import { drain, type Stuck } from './search/drain';
import { demote, evenLeaders, restoreLeaders } from './search/leaders';
import { applyMoves, type Move, movesOn } from './search/moves';
import { moveReplicas } from './search/replicas';
import { MOVABLE, OF_LEADERS } from './search/weights';
import type { Situation } from './situation';

export type PlannedStep = { before: Evaluation; after: Evaluation } & (
  | { kind: 'leaders' | 'disks' | 'replicas'; moves: Move[] }
  | { kind: 'quota'; suspect: Suspect; value: number }
  | { kind: 'brokers'; racks: Array<string | null> }
);

/** A search's moves, with the model's prediction for them. */
interface Candidate {
  moves: Move[];
  placed: ClusterModel;
  after: Evaluation;
}

/** Evening that is not needed for the line must lower the fullest broker by this share, and by a point at least. */
const WORTH_EVENING = 0.03;

/** A quota that holds back up to this many times as much as another is about as mild. */
const ALIKE_CUT = 1.15;

interface Held {
  suspect: Suspect;
  quota: Quota;
  after: Evaluation;
  /** How much it holds back on all brokers together, as a sum of ratios. */
  cut: number;
}

const totalOf = (evaluation: Evaluation) => sum(usesOf(evaluation).map(({ value }) => value));

function* holding(now: Evaluation, suspect: Suspect): Steps<Held> {
  const quota = yield* findQuota(now, suspect);
  const after = evaluate(yield* apply(now.model, { kind: 'quota', ...quota }));
  return { suspect, quota, after, cut: totalOf(now) - totalOf(after) };
}

export class Planner {
  readonly steps: PlannedStep[] = [];
  /** With the moves so far. It lacks the quota, which is laid over it anew after each move. */
  placed: ClusterModel;
  /** With every step so far. */
  now: Evaluation;
  stuck: Stuck | null = null;
  /** What a drain would fill, where that is why none is given. */
  overwhelmed: Use | undefined;
  /** The resources that leaders are evened by. */
  readonly evened: ResourceName[];
  private quota: Quota | null = null;

  constructor(private readonly situation: Situation) {
    this.now = situation.evaluation;
    this.placed = this.now.model;
    const pressing = kindsOf(overLine(this.now, OF_LEADERS));
    this.evened = pressing.length > 0 ? pressing : [fullestOf(usesOf(this.now, OF_LEADERS))?.kind ?? 'boundary'];
  }

  /** `named` is the client that made the rise. `dominant` is merely the largest, so it is the last resort. */
  *relieve(named: readonly Suspect[], dominant: readonly Suspect[]): Steps<void> {
    const mayCopy = this.situation.may === 'copy';
    const leaders = this.situation.may === 'nothing' ? null : yield* this.findLeaders();
    if (leaders && helps(this.now, leaders.after)) {
      this.take('leaders', leaders);
    }
    yield* this.holdBack(named, () => true);
    if (mayCopy && this.isOver(['disk-space'])) {
      yield* this.takeIfItHelps('disks', moveBetweenDisks);
    }
    if (mayCopy && this.isOver(MOVABLE)) {
      yield* this.takeIfItHelps('replicas', (board) => this.copyAndEven(board));
    }
    yield* this.holdBack(this.quota ? [] : dominant, (after) => overLine(after, OF_LEADERS).length === 0);
    if (leaders && this.steps.every(({ kind }) => kind === 'disks')) {
      const evening = this.steps.length === 0 ? leaders : yield* this.findLeaders();
      const [before, after] = [this.now, evening.after].map((each) => peakOf(each, this.evened)) as [number, number];
      if (after < before - Math.max(0.01, WORTH_EVENING * before)) {
        this.take('leaders', evening);
      }
    }
    if (mayCopy || !this.placed.partitions) {
      yield* this.addBrokers();
    }
  }

  *empty(id: number): Steps<void> {
    const start = { now: this.now, placed: this.placed };
    if (this.placed.brokers.some((broker) => broker.id === id)) {
      const demoted = yield* this.search((board) => demote(board, id));
      // Where its followers cannot carry its leaders, each goes straight to its new broker.
      if (peakOf(demoted.after, OF_LEADERS) <= Math.max(lineOf(this.now), peakOf(this.now, OF_LEADERS))) {
        this.take('leaders', demoted);
      }
    }
    const drained = yield* this.search((board) => this.drainAndEven(board, id));
    const stuck = this.stuck!;
    if (stuck.homeless.length + stuck.unhealthy.length === 0) {
      this.take('replicas', drained);
      this.overwhelmed = overwhelmedBy(start.now, this.now);
      yield* this.addBrokers();
      if (this.overwhelmed) {
        // A script that fills the others' disks must not lie ready to be run.
        this.steps.splice(0, this.steps.filter(({ kind }) => kind !== 'brokers').length);
        [this.now, this.placed] = [this.steps[0]?.after ?? start.now, start.placed];
      }
      return;
    }
    // Half a drain is of no use.
    [this.now, this.placed, this.steps.length] = [start.now, start.placed, 0];
    if (stuck.unhealthy.length === 0) {
      const racks = [this.placed.brokers.find((broker) => broker.id === id)?.rack ?? racksFor(this.placed, 1, id)[0]!];
      const { after } = yield* this.search(
        (board) => this.drainAndEven(board, id),
        yield* withBrokers(this.placed, racks),
      );
      if (this.stuck!.homeless.length === 0) {
        this.steps.push({ kind: 'brokers', racks, before: this.now, after });
        this.now = after;
      }
    }
    this.stuck = stuck;
  }

  boardOn(model: ClusterModel): Board {
    const { closed, may } = this.situation;
    const { all } = model.partitions!;
    // A held client would use its whole quota on any broker that its partitions went to.
    const held = this.quota?.topic && topicKey(this.quota.topic);
    const pinned = held
      ? new Set(all.flatMap(({ topic }, index) => (topicKey(topic) === held ? index : [])))
      : undefined;
    return new Board(model, { evened: this.evened, closed, mayReorder: may !== 'elect', pinned });
  }

  private isOver(kinds?: readonly ResourceName[]): boolean {
    return overLine(this.now, kinds).length > 0;
  }

  private *withQuota(model: ClusterModel): Steps<ClusterModel> {
    return this.quota ? yield* apply(model, { kind: 'quota', ...this.quota }) : model;
  }

  private *search(find: (board: Board) => Steps<unknown>, from = this.placed, fixesLeaders = false): Steps<Candidate> {
    const board = this.boardOn(yield* this.withQuota(from));
    yield;
    yield* find(board);
    const moves = yield* movesOn(board, fixesLeaders);
    const placed = yield* applyMoves(from, moves);
    return { moves, placed, after: evaluate(yield* this.withQuota(placed)) };
  }

  private take(kind: 'leaders' | 'disks' | 'replicas', { moves, placed, after }: Candidate): void {
    if (moves.length > 0) {
      this.steps.push({ kind, moves, before: this.now, after });
      [this.placed, this.now] = [placed, after];
    }
  }

  private *takeIfItHelps(kind: 'disks' | 'replicas', find: (board: Board) => Steps<void>): Steps<void> {
    const candidate = yield* this.search(find);
    if (helps(this.now, candidate.after)) {
      this.take(kind, candidate);
    }
  }

  /** From the first replicas, since that is where Kafka puts the leaders back. From the present only if that ends better. */
  private *findLeaders(): Steps<Candidate> {
    let hasRestored = false;
    function* restoreAndEven(board: Board) {
      hasRestored = yield* restoreLeaders(board);
      yield* evenLeaders(board);
    }
    const restored = yield* this.search(restoreAndEven, this.placed, true);
    const peakAfter = ({ after }: Candidate) =>
      peakOf(after, [...this.evened, ...kindsOf(overLine(after, OF_LEADERS))]);
    if (!hasRestored || peakAfter(restored) <= Math.min(lineOf(this.now), peakOf(this.now, this.evened))) {
      return restored;
    }
    const fromPresent = yield* this.search(evenLeaders, this.placed, true);
    return peakAfter(fromPresent) < peakAfter(restored) - 1e-6 ? fromPresent : restored;
  }

  private *copyAndEven(board: Board): Steps<void> {
    yield* moveReplicas(board);
    yield* evenLeaders(board);
  }

  private *drainAndEven(board: Board, id: number): Steps<void> {
    this.stuck = yield* drain(board, id);
    yield* evenLeaders(board);
    if (board.open.some(({ worst }) => worst.value > board.line)) {
      yield* this.copyAndEven(board);
    }
  }

  /** Of the quotas that help, the first that leaves the fewest over the line. */
  private *holdBack(suspects: readonly Suspect[], isWorthIt: (after: Evaluation) => boolean): Steps<void> {
    const helpful: Held[] = [];
    for (const suspect of this.isOver() ? suspects : []) {
      const held = yield* holding(this.now, suspect);
      helpful.push(...(helps(this.now, held.after) && isWorthIt(held.after) ? [held] : []));
    }
    let best = minBy(helpful, ({ after }) => overLine(after).length);
    if (best && this.steps.length > 0) {
      // Moves that made room only for the flood are dropped where about as mild a quota does without them.
      const { evaluation } = this.situation;
      const alone = yield* holding(evaluation, best.suspect);
      if (overLine(alone.after).length === 0 && alone.cut <= ALIKE_CUT * best.cut) {
        [best, this.now, this.placed, this.steps.length] = [alone, evaluation, evaluation.model, 0];
      }
    }
    if (best) {
      const { suspect, quota, after } = best;
      this.steps.push({ kind: 'quota', suspect, value: quota.value, before: this.now, after });
      [this.quota, this.now] = [quota, after];
    }
  }

  private *addBrokers(): Steps<void> {
    if (!this.isOver(MOVABLE)) {
      return;
    }
    // Without the partitions, brokers are advised only where even load would not do.
    if (!this.placed.partitions && overLine(yield* spreadEvenly(this.now.model), MOVABLE).length === 0) {
      return;
    }
    const addition = yield* findAddition(this.now, this.situation.drained, (racks) => this.fill(racks));
    if (addition) {
      this.steps.push({ kind: 'brokers', before: this.now, ...addition });
      this.now = addition.after;
    }
  }

  private *fill(racks: Array<string | null>): Steps<Evaluation> {
    if (!this.placed.partitions) {
      return yield* spreadEvenly(yield* withBrokers(this.now.model, racks));
    }
    return (yield* this.search((board) => this.copyAndEven(board), yield* withBrokers(this.placed, racks))).after;
  }
}
