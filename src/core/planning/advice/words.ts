/** The steps and their results, in sentences. */
import { groupBy } from '../../base/statistics';
import { formatBytes, formatBytesPerSecond, formatCount, formatPercentAgainst, formatSeconds } from '../../base/units';
import { counted, listNames } from '../../base/words';
import { fillUse, spokenName } from '../../capacity/use-words';
import type { Outlook, Step } from './answer';
import type { Suspect } from './quota';

/** "broker 2 is using 96% of its limit on incoming traffic". */
export function describeOutlook({ resource, broker, ratio }: Outlook, line: number, would = false): string {
  return fillUse(resource, spokenName(broker), formatPercentAgainst(ratio, line), would);
}

export function describeResult(after: Outlook, line: number): string {
  const over = after.brokersOverLine;
  const standing =
    over === 0
      ? 'every broker is under the line'
      : `${counted(over, 'broker')} ${over > 1 ? 'are' : 'is'} still over the line`;
  return `Then ${standing}: at the fullest, ${describeOutlook(after, line, true)}.`;
}

export function describeCopying({
  bytesMoved,
  seconds,
  stages,
}: Pick<Step, 'bytesMoved' | 'seconds' | 'stages'>): string {
  const rates = stages.flatMap(({ throttleBytesPerSecond }) => throttleBytesPerSecond ?? []);
  const [lowest, highest] = [Math.min(...rates), Math.max(...rates)].map(formatBytesPerSecond);
  const throttle = `throttled to ${lowest === highest ? lowest : `between ${lowest} and ${highest}`} a broker`;
  const inStages = stages.length > 1 ? `, in ${counted(stages.length, 'stage')}` : '';
  return bytesMoved === null || seconds === null
    ? `The copying is ${throttle}${inStages}.`
    : `It copies ${formatBytes(bytesMoved)} in about ${formatSeconds(Math.max(1, seconds))}, ${throttle}${inStages}.`;
}

export function describeLeaders(restored: number, moved: number, fixed: number, off: string | null): string {
  const back =
    restored > 0 &&
    `give ${counted(restored, 'partition')} back to ${restored > 1 ? 'their preferred leaders' : 'its preferred leader'}`;
  const away = moved > 0 && `move ${counted(moved, 'leader')} to other replicas`;
  const stay = fixed > 0 && `make ${counted(fixed, 'present leader')} the preferred one`;
  const what = off
    ? `move ${counted(restored + moved, 'leader')} off ${off}`
    : listNames([back, away, stay].filter((part) => part !== false));
  return `${what.replace(/^./, (first) => first.toUpperCase())}. It copies no data.`;
}

export function describeQuota({ clientId, user, name, usual, now }: Suspect, value: number): string {
  const who = [clientId && `client "${clientId}"`, user && `user "${user}"`].filter(Boolean).join(' of ');
  const format = (rate: number) =>
    name === 'request_percentage' ? `${formatCount(rate)}% of a thread` : formatBytesPerSecond(rate);
  const what = { producer_byte_rate: 'writes', consumer_byte_rate: 'reads', request_percentage: 'request time' }[name];
  const why =
    usual === null
      ? `It is the largest client, at up to ${format(now)}. It is not known whether it has risen.`
      : `It is at up to ${format(now)}${usual > 0 ? `, and would be at ${format(usual)} without the rise` : ''}.`;
  return `Hold the ${what} of ${who} to ${format(value)} on each broker (${name}=${value}). ${why}`;
}

export function describeAddition(racks: ReadonlyArray<string | null>): string {
  const named = [...groupBy(racks, (rack) => rack)].flatMap(([rack, all]) =>
    rack === null ? [] : `${all.length} in rack ${rack}`,
  );
  const where = named.length > 0 ? ` (${named.join(', ')})` : '';
  return `Add ${counted(racks.length, 'broker')}${where}, and then ask again for the moves: Kafka puts nothing on a new broker by itself.`;
}
