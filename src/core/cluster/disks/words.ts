import { formatBytes, formatBytesPerSecond, formatPercent, formatSeconds } from '../../base/units';
import { listNames } from '../../base/words';
import { spokenName } from '../../capacity/use-words';
import type { DiskProjection } from './projection';

/** "broker 2 (/var/lib/kafka)". */
export function nameDisk({ broker, paths }: DiskProjection): string {
  return spokenName(broker) + (paths.length > 0 ? ` (${listNames(paths)})` : '');
}

/** "will be full in 3 h", "levels off at 62% (1.24 TB)". */
export function describeOutcome({ outcome, secondsToFull, isFirm, levelBytes, totalBytes }: DiskProjection): string {
  switch (outcome) {
    case 'fills':
      return `${isFirm ? 'will be' : 'may be'} full in ${formatSeconds(secondsToFull!)}`;
    case 'grows':
      return 'will not be full within a year';
    case 'levels-off':
      return `levels off at ${formatPercent(levelBytes! / totalBytes)} (${formatBytes(levelBytes!)})`;
    case 'unknown':
      return 'cannot be projected yet';
  }
}

/** Empty for a disk that does not grow. */
export function describeGrowth({ growthBytesPerSecond: growth, topic }: DiskProjection): string {
  return growth
    ? `It grows by ${formatBytesPerSecond(growth)}${topic ? `, most of all in the topic ${topic}` : ''}.`
    : '';
}

/** Null where no topic is known to grow. */
export function describeGrowing(disk: DiskProjection): string | null {
  return disk.topic ? `The topic ${disk.topic} keeps growing on ${nameDisk(disk)}, more than any other.` : null;
}

export function describeDisk(disk: DiskProjection): string {
  const { usedBytes, totalBytes, doubts } = disk;
  const now = `${formatPercent(usedBytes / totalBytes)} of ${formatBytes(totalBytes)}`;
  const parts = [
    `The disk of ${nameDisk(disk)} is at ${now}, and ${describeOutcome(disk)}.`,
    describeGrowth(disk),
    ...doubts,
  ];
  return parts.filter(Boolean).join(' ');
}
