/** A plan as files and commands: stage by stage, and all of it backwards. */
import type { Steps } from '../../../base/steps';
import { counted } from '../../../base/words';
import { directoryOf } from '../../../cluster/model/directories';
import type { ClusterModel, Partitions } from '../../../cluster/model/model';
import type { AdviceFile, Step } from '../answer';
import { keepsList, leaderFirst, type Move, movesIn } from '../search/moves';
import { type Command, namesBrokerDown, quotaCommands, reassign, writeStage } from './commands';
import { electedIn, electionFile, reassignmentFile, reassignmentsOf } from './kafka-files';
import { begin, say, script, TOOLS_FILE } from './scripts';
import { type Stage, stagesOf } from './stages';

const scriptedOf = (commands: readonly Command[]) => commands.map(({ scripted }) => scripted);

/** A leader that was not its partition's first replica is put first to be elected, and the order is put right after. */
function backwards(partitions: Partitions, moves: readonly Move[]): Move[][] {
  // While a replica's broker is down the order cannot be changed, so a leader that was only restored stays.
  const undoable = moves.filter((move) => !keepsList(move) || !namesBrokerDown(partitions, move));
  const back = undoable.map(({ index, from: old, to: from }): Move => {
    const paths = old.replicas.flatMap((id) => {
      const path = directoryOf(partitions, index, old, id);
      return path === undefined ? [] : [[id, path] as const];
    });
    const to = { leader: old.leader, isr: old.isr, replicas: leaderFirst(old), directories: new Map(paths) };
    return { index, from, to, isUnsure: true };
  });
  const reorders = back.map(({ index, to }) => ({
    index,
    from: to,
    to: { ...to, replicas: partitions.all[index]!.replicas },
  }));
  return [back, reorders.filter((move) => !keepsList(move))];
}

interface Subject {
  cluster: string;
  atMs: number;
  summary: string;
  /** The id of the broker that must end up empty. */
  drained: number | null;
}

export class Runbook {
  private readonly files: AdviceFile[] = [];
  private readonly lines: string[] = [];
  private readonly lifts: Command[] = [];
  private stageCount = 0;
  private hasThrottles = false;

  /** `rates` are the bytes a second into each partition. */
  constructor(
    private readonly first: ClusterModel,
    private readonly rates: Float64Array,
  ) {}

  /** The commands for a person to paste, and the stages with their names. */
  *addMoves(moves: readonly Move[], models: readonly ClusterModel[]) {
    const stages: Array<Stage & { name: string }> = [];
    const commands: Command[] = [];
    for (const stage of yield* stagesOf(moves, models, this.rates)) {
      const name = `stage-${String(++this.stageCount).padStart(2, '0')}`;
      const written = writeStage(this.first.partitions!, stage, name);
      this.files.push(...written.files);
      this.hasThrottles ||= Boolean(stage.throttle ?? stage.diskThrottle);
      stages.push({ ...stage, name });
      commands.push(...written.commands);
      yield;
    }
    return { stages, commands };
  }

  addQuota(quota: NonNullable<Step['quota']>) {
    const { set, lift } = quotaCommands(quota);
    this.lifts.push(lift);
    return { set, lift };
  }

  addStep(summary: string, commands: readonly Command[]): void {
    this.lines.push(say(summary), ...scriptedOf(commands));
  }

  /** `last` has every move. The two files of the whole plan are there even where they list nothing. */
  *finish(last: ClusterModel, { cluster, atMs, summary, drained }: Subject): Steps<AdviceFile[]> {
    const { partitions } = this.first;
    const moves = yield* movesIn(last);
    const rows = partitions ? reassignmentsOf(partitions, moves) : [];
    yield;
    const whole = [
      { fileName: 'reassignment.json', text: reassignmentFile(rows) },
      { fileName: 'election.json', text: electionFile(partitions?.all ?? [], electedIn(moves)) },
    ];
    if (this.lines.length === 0) {
      return whole;
    }
    yield;
    const checks = this.checks(last);
    yield;
    const ifThrottled = this.hasThrottles ? ' A throttle may still be set: "sh lift-throttles.sh" lifts it.' : '';
    const stopped = `The plan has stopped early.${ifThrottled} "sh undo.sh" takes back what was done.`;
    const ending = say('Done. The metrics take a minute or two to show it.');
    const title = `The plan for ${cluster}, as it was at ${new Date(atMs).toISOString()}.`;
    const apply = script(
      'apply.sh',
      [title, summary],
      [
        `tell_age ${Math.floor(atMs / 1000)}`,
        ...checks,
        begin(stopped),
        ...this.lines,
        ...(drained === null ? [] : [`expect_empty ${drained}`]),
        ending,
      ],
    );
    const undo = yield* this.undo(moves, last, rows.length > 0, title);
    return [apply, undo, ...(this.hasThrottles ? [this.lifting()] : []), ...whole, TOOLS_FILE, ...this.files];
  }

  /** The cluster must be as it was. Every partition that any stage names is checked, though it may end where it began. */
  private checks({ partitions }: ClusterModel): string[] {
    if (!partitions || partitions.moved.size === 0) {
      return [];
    }
    const rows = [...partitions.moved.keys()].map((index) => {
      const { topic, partition, replicas } = partitions.all[index]!;
      return { topic, partition, replicas };
    });
    this.files.push({ fileName: 'before.json', text: reassignmentFile(rows) });
    return [
      say('Checking that the cluster is still as the plan found it.'),
      `expect before.json ${rows.length}`,
      ...(partitions.incomplete.length === 0 ? ['expect_in_sync'] : []),
    ];
  }

  /** It leads straight back from the end, so that it also works from any place in between. */
  private *undo(
    moves: readonly Move[],
    last: ClusterModel,
    hasReassignment: boolean,
    title: string,
  ): Steps<AdviceFile> {
    const { partitions } = this.first;
    const cancel = reassign('--cancel', 'reassignment.json', ...(this.hasThrottles ? [] : ['--preserve-throttles']));
    const lines = hasReassignment ? [say('Canceling what is under way.'), cancel.scripted] : [];
    let count = 0;
    for (const round of partitions ? backwards(partitions, moves) : []) {
      for (const stage of yield* stagesOf(round, [this.first, last], this.rates)) {
        const { files, commands } = writeStage(partitions!, stage, `undo-${String(++count).padStart(2, '0')}`);
        this.files.push(...files);
        lines.push(say(`Putting back ${counted(stage.moves.length, 'partition')}.`), ...scriptedOf(commands));
        yield;
      }
    }
    const comments = [
      title,
      'This takes the plan back, however far it got. It also overwrites later changes to the same partitions.',
      ...(moves.some((move) => !keepsList(move) && namesBrokerDown(partitions!, move))
        ? ['The brokers that were down must be running again.']
        : []),
    ];
    // The quota goes first, since the rest may take hours.
    const lifts = this.lifts.flatMap(({ scripted }) => [say('Lifting the quota.'), scripted]);
    return script('undo.sh', comments, [
      begin('The plan is not wholly undone. Run undo.sh again.'),
      ...lifts,
      ...lines,
      say('Undone.'),
    ]);
  }

  private lifting(): AdviceFile {
    const comments = ['Lifts the throttles that an interrupted script has left, once no reassignment is under way.'];
    return script('lift-throttles.sh', comments, [
      'verify reassignment.json',
      `has_lifted || fail 'A reassignment is still under way. Wait for it, or run undo.sh.'`,
      `echo 'The throttles are lifted.'`,
    ]);
  }
}
