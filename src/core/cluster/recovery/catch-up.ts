/** The bytes and the time that a broker which is behind has left. */
import { sum } from '../../base/statistics';
import type { DiskTrend } from '../../capacity/disk-trend';
import type { BrokerMetadata } from '../metadata';
import type { CatchUp, Replacement } from './answer';

/** A broker that has gained nothing for less than this may be starting, or waiting out a throttle. */
const LEAST_STALL_SECONDS = 60;
/** The gain on a leader that is owed less than this share of the backlog is mostly noise. */
const LEAST_SHARE = 0.1;

type Progress = Omit<CatchUp, 'broker' | 'brokerId'>;

/** It is done when the slowest of its leaders is, which can be long after the total would be. */
export function progressOf(
  { bytesBehind, bytesBehindLeaders, gains }: BrokerMetadata,
  whole: Replacement | null,
): Progress {
  const bytesLeft = bytesBehind ?? 0;
  const gain = gains ? sum([...gains.bytesPerSecond.values()]) : null;
  const common = { bytesLeft, gainBytesPerSecond: gain, secondsLeft: null, basis: 'gain' } as const;
  if (gains && gain! > 0) {
    const ofLeaders = [...(bytesBehindLeaders ?? [])].flatMap(([leader, bytes]) => {
      const onLeader = gains.bytesPerSecond.get(leader) ?? 0;
      return bytes >= LEAST_SHARE * bytesLeft && onLeader > 0 ? bytes / onLeader : [];
    });
    return { ...common, outcome: 'catches-up', secondsLeft: Math.max(bytesLeft / gain!, ...ofLeaders) };
  }
  if (gains && gains.seconds >= LEAST_STALL_SECONDS) {
    return { ...common, outcome: 'never' };
  }
  return whole?.seconds
    ? { ...common, outcome: 'catches-up', secondsLeft: (whole.seconds * bytesLeft) / whole.bytes, basis: 'spare' }
    : { ...common, outcome: 'unknown' };
}

/** Without Kafka's word, a broker is taken to be on its way back to what it held before. */
export function progressByPast({ lostBytes, regainBytesPerSecond: gain }: DiskTrend): Progress {
  const common = { bytesLeft: lostBytes, basis: 'past' } as const;
  return gain > 0
    ? { ...common, outcome: 'catches-up', gainBytesPerSecond: gain, secondsLeft: lostBytes / gain }
    : { ...common, outcome: 'unknown', gainBytesPerSecond: null, secondsLeft: null };
}
