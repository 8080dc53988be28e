/** Follows the commands of a plan as Kafka would, from its files alone, for holding the plan to its promises. */
import type { AdviceReply } from '../../src/core/planning/advice/answer';
import { type Layout, pathOf, type Placed } from './placed-clusters';

/** With every partition's leader, in-sync replicas and disks spelled out. */
export const settled = ({ partitions, down = [] }: Layout): Placed[] =>
  partitions.map(
    ({ replicas, isr = replicas.filter((id) => !down.includes(id)), leader = isr[0] ?? -1, disks, ...rest }) => ({
      ...rest,
      ...{
        replicas,
        leader,
        isr: isr.toSorted(),
        disks: Object.fromEntries(replicas.map((id) => [id, disks?.[id] ?? 0])),
      },
    }),
  );

function indexOf(partitions: Placed[], { topic, partition }: { topic: string; partition: number }): number {
  return partitions.flatMap((each, index) => ((each.topic ?? 'orders') === topic ? index : []))[partition];
}

/** As Kafka's tool and controller do, it refuses what they would. */
export function reassign(layout: Layout, text: string): Layout {
  const partitions = settled(layout);
  for (const { replicas, log_dirs: paths, ...name } of JSON.parse(text).partitions) {
    const own = partitions[indexOf(partitions, name)];
    if (
      new Set(replicas).size < replicas.length ||
      replicas.some((id) => id > layout.brokers || layout.down?.includes(id))
    ) {
      throw new Error(`Kafka refuses the replicas ${replicas}.`);
    }
    const diskOf = (id: number, at: number) =>
      !paths || paths[at] === 'any'
        ? (own.disks[id] ?? 0)
        : layout.diskBytes.findIndex((_, disk) => pathOf(disk) === paths[at]);
    own.disks = Object.fromEntries(replicas.map((id, at) => [id, diskOf(id, at)]));
    own.isr = replicas.filter((id) => own.isr.includes(id) || !own.replicas.includes(id)).sort();
    own.leader = replicas.includes(own.leader) ? own.leader : replicas.find((id) => own.isr.includes(id));
    own.replicas = replicas;
  }
  return { ...layout, partitions };
}

export function elect(layout: Layout, text: string): Layout {
  const partitions = settled(layout);
  for (const name of JSON.parse(text).partitions) {
    const own = partitions[indexOf(partitions, name)];
    if (!own.isr.includes(own.replicas[0])) {
      throw new Error(`The preferred leader ${own.replicas[0]} is not in sync.`);
    }
    own.leader = own.replicas[0];
  }
  return { ...layout, partitions };
}

export const textOf = ({ files }: AdviceReply, name: string) => files.find(({ fileName }) => fileName === name)?.text;

/** The cluster at the start, and after each reassignment and election of the script. */
export function carryOut(layout: Layout, advice: AdviceReply, script: string): Layout[] {
  const states = [{ ...layout, partitions: settled(layout) }];
  const calls = (textOf(advice, script) ?? '').matchAll(/(--execute --reassignment|--path-to)-json-file (\S+)/g);
  for (const [, flag, name] of calls) {
    states.push((flag === '--path-to' ? elect : reassign)(states.at(-1), textOf(advice, name)));
  }
  return states;
}
