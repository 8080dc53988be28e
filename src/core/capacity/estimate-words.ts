/** How an estimate is said. The command, the page and the judgment take it from here. */
import { formatBytes, formatBytesPerSecond, formatSeconds } from '../base/units';
import { counted, listNames } from '../base/words';
import type { Estimate } from './estimate';
import type { ResourceName } from './resources';

type Evidence = Estimate['evidence'];

const NAMES: Partial<Record<ResourceName, string>> = {
  handlers: 'request handlers',
  'network-threads': 'network threads',
  cpu: 'CPU',
  'network-in': 'the inbound link',
  'network-out': 'the outbound link',
  'disk-io': 'disk I/O',
};

export const nameInEstimate = (resource: ResourceName) => NAMES[resource] ?? resource;

/** "proven 21 MB/s, likely 40 MB/s and at most 52 MB/s". Empty without any figure. */
export function describeRange({ proven, likely, atMost }: Estimate['bytesPerSecond']): string {
  const figures = Object.entries({ proven, likely, 'at most': atMost });
  return listNames(figures.flatMap(([name, rate]) => (rate === null ? [] : `${name} ${formatBytesPerSecond(rate)}`)));
}

export function describeUnseen(unseen: readonly ResourceName[]): string {
  const isLink = (resource: ResourceName) => resource === 'network-in' || resource === 'network-out';
  const lacksLink = unseen.filter(isLink).length > 1;
  return listNames([...new Set(unseen.map((each) => (lacksLink && isLink(each) ? 'the link' : nameInEstimate(each))))]);
}

/** The range, what binds and what is unseen. Without any figure, why there is none. */
export function summarizeEstimate({ bytesPerSecond, binding, unseen, problems }: Omit<Estimate, 'evidence'>): string {
  const range = describeRange(bytesPerSecond);
  if (!range) {
    return problems.at(-1)!.message;
  }
  const first = binding ? nameInEstimate(binding) : 'something unseen, as its congestion shows';
  return [
    `Estimated from history, per broker: ${range}.`,
    bytesPerSecond.likely !== null && `First to run out: ${first}.`,
    unseen.length > 0 && `Unseen, and may run out sooner: ${describeUnseen(unseen)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const CHANGES = { version: 'Kafka version', hardware: 'hardware', cost: 'cost for the same traffic' };

const SIGNS: Record<NonNullable<Evidence['congestion']>['signs'][number], string> = {
  'handlers-busy': 'busy handlers',
  'resource-full': 'full network threads or CPU',
  'replicas-behind': 'replicas behind',
  plateau: 'a plateau with slow writes',
};

/** What the figures rest on, as labels and values. */
export function factsOfEstimate(
  { messageBytes, evidence }: Estimate,
  formatTime: (iso: string) => string,
): Array<[label: string, value: string]> {
  const { from, hours, changed, restarts, carried, congestion } = evidence;
  if (from === null) {
    return [];
  }
  const cut = changed ? `, when the brokers' ${CHANGES[changed]} changed` : '';
  const restarted = restarts > 0 ? `, with ${counted(restarts, 'restart')}` : '';
  return [
    ['History', `${formatSeconds(hours * 3600)} since ${formatTime(from)}${cut}${restarted}`],
    ['Messages', `${formatBytes(messageBytes!)} now`],
    [
      'Carried',
      carried
        ? `${formatBytesPerSecond(carried.load.bytesPerSecond)} by ${carried.broker}, for over an hour from ${formatTime(carried.from)}. Credit for disk or CPU can last longer than that.`
        : 'Nothing for over an hour',
    ],
    [
      'Congestion',
      congestion
        ? `At ${formatBytesPerSecond(congestion.bytesPerSecond)}, with ${listNames(congestion.signs.map((sign) => SIGNS[sign]))}: ${counted(congestion.episodes, 'time')}, ${formatSeconds(congestion.minutes * 60)} in all, until ${formatTime(congestion.lastAt)}`
        : 'None that lasted and came with the traffic',
    ],
  ];
}
