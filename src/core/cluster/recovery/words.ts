import { groupBy } from '../../base/statistics';
import { formatBytes, formatBytesPerSecond, formatSeconds } from '../../base/units';
import { capitalized, counted } from '../../base/words';
import { RESOURCES } from '../../capacity/resources';
import { spokenName } from '../../capacity/use-words';
import type { CatchUp, Replacement, Throttle } from './answer';

export function describeCatchUp({
  broker,
  bytesLeft,
  gainBytesPerSecond,
  outcome,
  secondsLeft,
  basis,
}: CatchUp): string {
  const left = `${spokenName(broker).replace(/^broker /, capitalized)} has ${basis === 'past' ? 'about ' : ''}${formatBytes(bytesLeft)} left to copy`;
  if (outcome !== 'catches-up') {
    return outcome === 'never' ? `${left}, and gains no ground.` : `${left}, at a pace that is not known yet.`;
  }
  const pace =
    basis === 'spare' ? 'if it gets all the spare bandwidth' : `at ${formatBytesPerSecond(gainBytesPerSecond!)}`;
  return `${left}: about ${formatSeconds(secondsLeft!)} ${pace}.`;
}

function describeThrottle({ leaders, seconds }: Throttle): string {
  const [lowest, highest] = [leaders[0]!, leaders.at(-1)!].map(({ bytesPerSecond }) =>
    formatBytesPerSecond(bytesPerSecond),
  );
  const rate = lowest === highest ? lowest : `${lowest} to ${highest}`;
  return `A replication throttle of ${rate} keeps the others under their limits, and makes it ${formatSeconds(seconds)}.`;
}

export function describeReplacement(replacement: Replacement): string {
  const { broker, bytes, inflowBytesPerSecond, outcome, seconds, bound, binding, throttle, lostPartitions } =
    replacement;
  const copies = `Replaced with empty disks, ${spokenName(broker)} would copy ${formatBytes(bytes)}`;
  const where = binding && `${spokenName(binding.broker)} (${RESOURCES[binding.resource].label})`;
  const time = {
    'catches-up': () =>
      `${copies} in ${bound.replace('-', ' ')} ${formatSeconds(seconds!)}${where ? `, held back by ${where}` : ''}.`,
    never: () =>
      `${copies}, and ${bound === 'at-most' ? 'might' : 'would'} never catch up: ${where} has too little to spare for the ${formatBytesPerSecond(inflowBytesPerSecond!)} that its partitions take.`,
    unknown: () =>
      inflowBytesPerSecond === null
        ? `${copies}. How long that takes is unknown while the traffic is.`
        : `${copies}. For how long that takes, set hardware.network or measure the limit's ceiling on bytes out.`,
  }[outcome]();
  // Where a link is unseen, a throttle may well exist and only cannot be worked out.
  const unthrottled =
    outcome === 'catches-up' &&
    bound === 'about' &&
    where &&
    'No throttle both lets it catch up and keeps the others under their limits.';
  const lost = lostPartitions > 0 && `It holds the only copy in sync of ${counted(lostPartitions, 'partition')}.`;
  return [time, throttle ? describeThrottle(throttle) : unthrottled, lost].filter(Boolean).join(' ');
}

/** A shell script. A wiped broker is no reassignment, so `kafka-reassign-partitions --throttle` does not reach it. */
export function throttleCommands({ throttle, brokerId }: Replacement): string[] {
  if (!throttle) {
    return [];
  }
  const alter = (type: string, name: string, settings: string) =>
    `kafka-configs --bootstrap-server "$BOOTSTRAP" --alter --entity-type ${type} --entity-name ${name} --add-config '${settings}'`;
  const { leaders, followerBytesPerSecond: ownRate } = throttle;
  const sides = ['leader', ...(ownRate ? ['follower'] : [])];
  return [
    ...[...groupBy(leaders, ({ bytesPerSecond }) => bytesPerSecond)].map(([rate, group]) => {
      const ids = group.map((leader) => leader.brokerId ?? 'ID');
      const command = (id: string) => alter('brokers', id, `leader.replication.throttled.rate=${rate}`);
      return ids.length > 1 ? `for id in ${ids.join(' ')}; do ${command('$id')}; done` : command(String(ids[0]));
    }),
    ...(ownRate ? [alter('brokers', String(brokerId ?? 'ID'), `follower.replication.throttled.rate=${ownRate}`)] : []),
    `for topic in $(kafka-topics --bootstrap-server "$BOOTSTRAP" --list); do ${alter('topics', '$topic', sides.map((side) => `${side}.replication.throttled.replicas=*`).join(','))}; done`,
  ];
}
