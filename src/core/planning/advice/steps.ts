/** Turns what was planned into the steps of the answer, and writes their commands into the runbook. */
import type { Problem } from '../../base/failure';
import { sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { counted, listNames } from '../../base/words';
import type { Evaluation } from '../../cluster/model/evaluate';
import { nameOf } from '../../cluster/model/model';
import type { Outlook, Step } from './answer';
import { lineOf } from './outlook';
import type { PlannedStep } from './planner';
import type { Runbook } from './runbook/runbook';
import { secondsOf, type Stage } from './runbook/stages';
import { copiersOf, keepsList } from './search/moves';
import { describeAddition, describeCopying, describeLeaders, describeQuota, describeResult } from './words';

type Moving = Extract<PlannedStep, { moves: unknown }>;

const knownOrNull = (value: number) => (Number.isNaN(value) ? null : value);

function problemsOf(stages: readonly Stage[], { model }: Evaluation): Problem[] {
  const throttles = stages.flatMap(({ throttle, diskThrottle }) => [throttle ?? [], diskThrottle ?? []].flat());
  const ids = new Set(throttles.flatMap(({ overloaded }) => overloaded));
  const overloaded = listNames(model.brokers.filter(({ id }) => ids.has(id!)).map(nameOf));
  const problems: Array<Problem | false> = [
    stages.some(({ bytes }) => Number.isNaN(bytes)) && {
      code: 'sizes-unknown',
      message:
        "The partitions' sizes cannot be read, so the fewest replicas are moved, which may not be the fewest bytes. The runner needs Describe on the cluster.",
    },
    throttles.some(({ isGuessed }) => isGuessed) && {
      code: 'throttle-guessed',
      message:
        'The throttle is a guess. For one that fits the brokers, set hardware.network or give the cluster a limit.',
    },
    overloaded !== '' && {
      code: 'no-spare',
      message: `Too little is spare on ${overloaded} for any throttle that still lets the copying end. Expect slower writes there until it has.`,
    },
  ];
  return problems.filter((problem) => problem !== false);
}

function describeMoves(planned: Moving, figures: Parameters<typeof describeCopying>[0], off: string | null) {
  const { kind, moves, before } = planned;
  if (kind === 'leaders') {
    const [restored, fixed] = [moves.filter(keepsList), moves.filter(({ from, to }) => from.leader === to.leader)];
    const summary = describeLeaders(restored.length, moves.length - restored.length - fixed.length, fixed.length, off);
    return { kind: restored.length === moves.length ? 'restore-leaders' : 'move-leaders', summary } as const;
  }
  const copies = moves.map((move) => copiersOf(before.model.partitions!, move).length);
  const [replicas, leaders] = [counted(sum(copies), 'replica'), copies.filter((count) => count === 0).length];
  const where =
    kind === 'disks' ? 'to emptier disks of the same brokers' : off ? `to empty ${off}` : 'to where there is room';
  const evening = leaders > 0 ? `, and then ${counted(leaders, 'leader')}` : '';
  const summary =
    sum(copies) > 0
      ? `Move ${replicas} ${where}${evening}. ${describeCopying(figures)}`
      : describeLeaders(0, leaders, 0, null);
  return {
    kind: sum(copies) === 0 ? 'move-leaders' : kind === 'disks' ? 'move-between-disks' : 'move-replicas',
    summary,
  } as const;
}

/** `off` names the broker that is being emptied. */
export function* writeStep(
  planned: PlannedStep,
  after: Outlook,
  runbook: Runbook,
  off: string | null,
): Steps<{ step: Step; problems: Problem[] }> {
  const common = {
    ...{ result: describeResult(after, lineOf(planned.after)), after, partitions: 0, bytesMoved: 0, seconds: 0 },
    ...{ stages: [], quota: null, brokersToAdd: 0, commands: [], undoCommands: [] },
  };
  if (planned.kind === 'brokers') {
    const { racks } = planned;
    return {
      step: { kind: 'add-brokers', summary: describeAddition(racks), ...common, brokersToAdd: racks.length },
      problems: [],
    };
  }
  if (planned.kind === 'quota') {
    const { suspect, value } = planned;
    const quota = { clientId: suspect.clientId, user: suspect.user, name: suspect.name, value, now: suspect.now };
    const [summary, { set, lift }] = [describeQuota(suspect, value), runbook.addQuota(quota)];
    runbook.addStep(summary, [set]);
    return {
      step: { kind: 'quota', summary, ...common, quota, commands: [set.typed], undoCommands: [lift.typed] },
      problems: [],
    };
  }
  const { stages, commands } = yield* runbook.addMoves(planned.moves, [planned.before.model, planned.after.model]);
  const figures = {
    partitions: planned.moves.length,
    bytesMoved: knownOrNull(sum(stages.map(({ bytes }) => bytes))),
    seconds: knownOrNull(sum(stages.map(secondsOf))),
    stages: stages.map((stage) => ({
      name: stage.name,
      partitions: stage.moves.length,
      bytesMoved: knownOrNull(stage.bytes),
      throttleBytesPerSecond: (stage.throttle ?? stage.diskThrottle)?.bytesPerSecond ?? null,
      seconds: knownOrNull(secondsOf(stage)),
    })),
  };
  const words = describeMoves(planned, figures, off);
  runbook.addStep(words.summary, commands);
  return {
    step: { ...words, ...common, ...figures, commands: commands.map(({ typed }) => typed) },
    problems: problemsOf(stages, planned.before),
  };
}
