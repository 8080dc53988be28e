import { Stack, Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatBytes, formatPercent } from '../../../core/base/units';
import { capitalized, counted } from '../../../core/base/words';
import { RESOURCES } from '../../../core/capacity/resources';
import { DISK_PAGE_SECONDS, DISK_WARNING_SECONDS } from '../../../core/cluster/disks/due';
import type { DiskProjection } from '../../../core/cluster/disks/projection';
import { describeGrowth, describeOutcome, nameDisk } from '../../../core/cluster/disks/words';
import { Meter } from '../../components/meter';
import { Section } from '../../components/section';

const MOST_SHOWN = 3;

function toneOf({ secondsToFull, isFirm, outcome }: DiskProjection): Look['tone'] {
  if ((secondsToFull ?? Infinity) < DISK_WARNING_SECONDS) {
    return isFirm && secondsToFull! < DISK_PAGE_SECONDS ? 'error' : 'warning';
  }
  return outcome === 'unknown' ? 'neutral' : 'info';
}

/** The disks that are full soonest, or level off highest. */
export function DisksSection({ cluster: { disks, headroomRatio }, live }: { cluster: ClusterDetail; live: boolean }) {
  if (disks.length === 0) {
    return (
      <Section title="Disks" line>
        <Text color="secondary">Not measured. {RESOURCES['disk-space'].hint}</Text>
      </Section>
    );
  }
  const shown = disks.slice(0, MOST_SHOWN);
  const doubts = [...new Set(shown.flatMap((disk) => disk.doubts))];
  return (
    <Section title="Disks" badge={!live && <NotLiveBadge />}>
      {shown.map((disk) => (
        <div key={nameDisk(disk)}>
          <Stack justifyContent="space-between" wrap="wrap" columnGap={2} rowGap={0}>
            <span>{nameDisk(disk)}</span>
            <Text tabular>{capitalized(describeOutcome(disk))}</Text>
          </Stack>
          <Meter
            ratio={disk.usedBytes / disk.totalBytes}
            headroomRatio={headroomRatio}
            tone={live ? toneOf(disk) : 'neutral'}
          />
          <Text color="secondary" variant="bodySmall">
            {formatPercent(disk.usedBytes / disk.totalBytes)} of {formatBytes(disk.totalBytes)} now.{' '}
            {describeGrowth(disk)}
          </Text>
        </div>
      ))}
      {(doubts.length > 0 || disks.length > shown.length) && (
        <Text element="p" color="secondary" variant="bodySmall">
          {disks.length > shown.length && `These are the worst of ${counted(disks.length, 'disk')}. `}
          {doubts.join(' ')}
        </Text>
      )}
    </Section>
  );
}
