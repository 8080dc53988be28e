/** What people should know of the hosts' series. None of it changes a cluster's state. */
import type { Problem } from '../base/failure';
import { formatPercent } from '../base/units';
import { listNames } from '../base/words';
import { hostsOfBroker } from './machines';
import type { StrangerPart } from './queries';
import { byPart, type Row } from './rows';
import type { Layout, Placement } from './survey';
import { type BrokerTarget, hostOf, podOfBroker } from './targets';
import type { HostUse } from './use';

/** As kube-prometheus's alert CPUThrottlingHigh has it. */
const MUCH_THROTTLED_RATIO = 0.25;

const KEY = 'metrics.prometheus.hosts';

export const isUnmatched = ({ machine, container, claims }: Placement) => !machine && !container && claims.length === 0;

export const hostsUnread = (why: string): Problem => ({
  code: 'hosts-unread',
  message: `The series of the brokers' hosts are not read, so what only they show of CPU, links and disks is unseen. ${why}`,
});

function describeStranger({ labels: { instance, namespace, pod, persistentvolumeclaim: claim } }: Row): string {
  const inNamespace = namespace ? `${namespace}/` : '';
  return instance ?? (pod ? `the pod ${inNamespace}${pod}` : claim ? `the claim ${inNamespace}${claim}` : 'a host');
}

/** Leaves out what is a broker's, and what is a controller's. */
function unclaimed({ placements }: Layout, rows: readonly Row[], nodes: readonly BrokerTarget[]): Row[] {
  const instances = new Set([...placements.values()].flatMap(({ machine }) => machine?.instances ?? []));
  const hosts = new Set(nodes.flatMap((node) => (placements.has(node.name) ? [] : hostsOfBroker(node, [], []))));
  const pods = nodes.flatMap((node) => podOfBroker(node) ?? []);
  return rows.filter(({ labels: { instance, namespace, pod, persistentvolumeclaim: claim } }) =>
    instance === undefined
      ? !pods.some((own) => own.namespace === namespace && (own.name === pod || claim?.endsWith(own.name)))
      : !instances.has(instance) && !hosts.has(hostOf(instance)),
  );
}

/** `strangers` answer `strangersQuery`, and `nodes` are the cluster's brokers and controllers. */
export function layoutProblems(layout: Layout, strangers: readonly Row[], nodes: readonly BrokerTarget[]): Problem[] {
  const all = [...layout.placements];
  const parts = byPart<StrangerPart>(unclaimed(layout, strangers, nodes));
  const namesOf = (some: typeof all) => listNames(some.map(([name]) => name));
  const doubted = all.filter(([, { doubt }]) => doubt);
  const unmatched = all.filter(([, placement]) => isUnmatched(placement) && !placement.doubt);
  // Most of a shared server's hosts are rightly nobody's. A few that the cluster's own selector picks are not.
  const selected = parts('selected-machine').length <= all.length ? parts('selected-machine') : [];
  const others = unmatched.length > 0 ? [...parts('machine'), ...parts('container'), ...parts('claim')] : [];
  const examples = [...new Set([...selected, ...others].map(describeStranger).sort())];
  const unplaced = all.filter(([, { logsDoubt }]) => logsDoubt);

  const problems: Problem[] = [];
  if (doubted.length > 0) {
    const [name, { doubt }] = doubted[0]!;
    const message = `Host series are not used for ${namesOf(doubted)}. As for ${name}, ${doubt}. Say which are meant with "selector" or "names" under ${KEY}.`;
    problems.push({ code: 'host-ambiguous', message });
  }
  if (examples.length > 0) {
    const series = `The series of ${examples.slice(0, 3).join(', ')}${examples.length > 3 ? ' and others' : ''} match no broker, and are not used.`;
    const brokers = unmatched.length > 0 ? ` No host is found for ${namesOf(unmatched)}.` : '';
    const message = `${series}${brokers} If brokers run there, set "label" or "names" under ${KEY}.`;
    problems.push({ code: 'host-unmatched', message });
  }
  if (unplaced.length > 0) {
    const [name, { logsDoubt }] = unplaced[0]!;
    const message = `It is not clear which file system holds the logs of ${namesOf(unplaced)}. As for ${name}, ${logsDoubt}. Set bootstrap, or ${KEY}.mountpoints.`;
    problems.push({ code: 'log-volume-unknown', message });
  }
  return problems;
}

export function useProblems(uses: ReadonlyMap<string, HostUse>): Problem[] {
  const where = (holds: (use: HostUse) => boolean) => [...uses].filter(([, use]) => holds(use));
  const tell = (code: Problem['code'], some: Array<[string, HostUse]>, say: (names: string) => string) =>
    some.length > 0 ? [{ code, message: say(listNames(some.map(([name]) => name))) }] : [];
  const throttled = where(({ throttledRatio }) => throttledRatio >= MUCH_THROTTLED_RATIO);
  const worst = Math.max(...throttled.map(([, { throttledRatio }]) => throttledRatio));
  return [
    ...tell(
      'host-metrics-old',
      where(({ isStale }) => isStale),
      (names) => `Host series of ${names} have stopped or only just begun, so what they would show is unseen.`,
    ),
    ...tell(
      'cpu-throttled',
      throttled,
      (names) =>
        `The CPU of ${names} is throttled by its quota in up to ${formatPercent(worst)} of the periods, which stalls requests whatever the mean use. Raise the CPU limit, or remove it.`,
    ),
    ...tell(
      'link-throttled',
      where(({ heldPerSecond }) => heldPerSecond > 0),
      (names) =>
        `EC2 is holding back packets of ${names}, whose link has exceeded its allowance. Set hardware.network to the instance type's baseline, or choose a larger type.`,
    ),
  ];
}
