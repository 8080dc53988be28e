/** Puts the disks' own projection in the forecast's terms, so that the two never differ. */
import { minBy } from '../../base/statistics';
import { DAY_MS, formatThreshold } from '../../base/units';
import { counted } from '../../base/words';
import type { DiskProjection } from '../../cluster/disks/projection';
import { describeDisk } from '../../cluster/disks/words';
import { dateOf } from '../peaks/peak';
import { type Crossing, HORIZON_DAYS, reachedOn, undated } from './crossing';

/** Infinity if it stays under the line. Of one that levels off above it nothing says when, so that counts as now. */
function daysToLine(
  { totalBytes, usedBytes, levelBytes, secondsToFull, growthBytesPerSecond }: DiskProjection,
  line: number,
) {
  const leftBytes = line * totalBytes - usedBytes;
  if (leftBytes <= 0 || (levelBytes ?? 0) >= line * totalBytes) {
    return 0;
  }
  const perSecond = secondsToFull === null ? growthBytesPerSecond : (totalBytes - usedBytes) / secondsToFull;
  return levelBytes === null && perSecond ? Math.floor((leftBytes / perSecond) * (1000 / DAY_MS)) : Infinity;
}

const shareOf = ({ usedBytes, totalBytes }: DiskProjection) => usedBytes / totalBytes;

/** Of the disk that is first at the line. Null if none has a projection, or is there already. */
export function diskCrossingOf(disks: readonly DiskProjection[], line: number, today: number) {
  const known = disks.filter((disk) => disk.outcome !== 'unknown' || shareOf(disk) >= line);
  const disk = minBy(known, (each) => daysToLine(each, line));
  if (!disk) {
    return null;
  }
  const [days, theLine] = [daysToLine(disk, line), `the headroom line at ${formatThreshold(line)}`];
  const said = (outcome: Crossing['outcome'], more = '') => ({
    ...undated(outcome, `${describeDisk(disk)} ${more}`.trim()),
    ratio: shareOf(disk),
    levelsOff: disk.outcome === 'levels-off',
  });
  if (shareOf(disk) >= line) {
    return { ...said('reached', `It is over ${theLine}.`), ...reachedOn(today) };
  }
  if (days > HORIZON_DAYS) {
    return said('no-crossing');
  }
  const when =
    disk.levelBytes !== null ? 'on its way there' : days > 0 ? `in about ${counted(days, 'day')}` : 'within a day';
  const date = dateOf(today + days);
  return { ...said('crossing', `It passes ${theLine} ${when}.`), earliest: date, likely: date };
}
