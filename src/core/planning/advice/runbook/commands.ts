/** The calls of Kafka's tools. Every name in one is a quoted word, so it stays text whatever it holds. */
import { asTyped } from '../../../base/shell-words';
import { groupBy } from '../../../base/statistics';
import type { Partitions } from '../../../cluster/model/model';
import type { AdviceFile, Step } from '../answer';
import type { Move } from '../search/moves';
import { electedIn, electionFile, reassignmentFile, reassignmentsOf } from './kafka-files';
import type { Stage } from './stages';

/** As a person pastes it, and as the scripts have it, with the functions of `tools.sh`. */
export interface Command {
  typed: string;
  scripted: string;
}

function call(tool: string, ...words: Array<string | number>): Command {
  const rest = asTyped(words.map(String));
  return { typed: `${tool} --bootstrap-server "$BOOTSTRAP" ${rest}`, scripted: `run ${tool} ${rest}` };
}

export const reassign = (action: string, file: string, ...more: Array<string | number>) =>
  call('kafka-reassign-partitions', action, '--reassignment-json-file', file, ...more);

const ENTITY_FLAGS = { brokers: '--broker', topics: '--topic', users: '--user', clients: '--client' };

/** By itself, a name that begins with a dash would be read as a flag. */
function entityOf(names: Partial<Record<keyof typeof ENTITY_FLAGS, string>>): string[] {
  const parts = (Object.entries(names) as Array<[keyof typeof ENTITY_FLAGS, string]>).filter(([, name]) => name !== '');
  return parts.some(([, name]) => name.startsWith('-'))
    ? parts.map(([type, name]) => `${ENTITY_FLAGS[type]}=${name}`)
    : parts.flatMap(([type, name]) => ['--entity-type', type, '--entity-name', name]);
}

const alter = (entity: string[], settings: string[]) =>
  call('kafka-configs', '--alter', ...entity, '--add-config', settings.join(','));

export const namesBrokerDown = ({ hostedBy }: Partitions, { from }: Move) =>
  from.replicas.some((id) => !hostedBy.has(id));

/** `--throttle` sets a rate on every broker that holds a replica, and fails on one that is down. This does the same without it. */
function throttleByHand({ all, hostedBy }: Partitions, { moves }: Stage, rate: number): Command[] {
  const ids = new Set(
    moves.flatMap(({ from, to }) => [...from.replicas, ...to.replicas].filter((id) => hostedBy.has(id))),
  );
  const rates = ['leader', 'follower'].map((side) => `${side}.replication.throttled.rate=${rate}`);
  const lists = [...groupBy(moves, ({ index }) => all[index]!.topic)].map(([topic, own]) => {
    const listOf = (side: string, idsOf: (move: Move) => readonly number[]) => {
      const replicas = own.flatMap((move) => idsOf(move).map((id) => `${all[move.index]!.partition}:${id}`));
      return replicas.length > 0 ? [`${side}.replication.throttled.replicas=[${replicas.join(',')}]`] : [];
    };
    return alter(entityOf({ topics: topic }), [
      ...listOf('leader', ({ from }) => from.isr),
      ...listOf('follower', ({ from, to }) => to.replicas.filter((id) => !from.replicas.includes(id))),
    ]);
  });
  return [...[...ids].sort((a, b) => a - b).map((id) => alter(entityOf({ brokers: String(id) }), rates)), ...lists];
}

/** Reassign, wait for the end, which lifts the throttles, and elect. */
export function writeStage(partitions: Partitions, stage: Stage, name: string) {
  const { moves, throttle, diskThrottle } = stage;
  const [files, commands]: [AdviceFile[], Command[]] = [[], []];
  const [rows, elected] = [reassignmentsOf(partitions, moves), electedIn(moves)];
  if (rows.length > 0) {
    const fileName = `${name}-reassignment.json`;
    files.push({ fileName, text: reassignmentFile(rows) });
    const hasBrokerDown = moves.some((move) => namesBrokerDown(partitions, move));
    const flags = [
      ...(throttle && !hasBrokerDown ? ['--throttle', throttle.bytesPerSecond] : []),
      ...(diskThrottle ? ['--replica-alter-log-dirs-throttle', diskThrottle.bytesPerSecond] : []),
    ];
    // --verify lifts every broker's throttles, also those that somebody else has set.
    const keeping = throttle || diskThrottle ? [] : ['--preserve-throttles'];
    const ends = rows.length + rows.flatMap((row) => row.log_dirs ?? []).filter((path) => path !== 'any').length;
    commands.push(
      ...(throttle && hasBrokerDown ? throttleByHand(partitions, stage, throttle.bytesPerSecond) : []),
      reassign('--execute', fileName, ...flags),
      {
        typed: `while ${reassign('--verify', fileName, ...keeping).typed} | grep 'in progress'; do sleep 10; done`,
        scripted: asTyped(['await', fileName, String(ends), ...keeping]),
      },
    );
  }
  if (elected.length > 0) {
    const fileName = `${name}-election.json`;
    files.push({ fileName, text: electionFile(partitions.all, elected) });
    commands.push(call('kafka-leader-election', '--election-type', 'preferred', '--path-to-json-file', fileName));
  }
  return { files, commands };
}

/** The quota is set at the level at which the brokers tag the client's rates, which is the one that counts for it. */
export function quotaCommands({ name, value, user, clientId }: NonNullable<Step['quota']>): {
  set: Command;
  lift: Command;
} {
  const entity = entityOf({ users: user, clients: clientId });
  const scripted = (action: string) => asTyped([action, name, String(value), ...entity]);
  return {
    set: { ...alter(entity, [`${name}=${value}`]), scripted: scripted('set_quota') },
    lift: { ...call('kafka-configs', '--alter', ...entity, '--delete-config', name), scripted: scripted('lift_quota') },
  };
}
