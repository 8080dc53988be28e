import { Stack, Text } from '@grafana/ui';
import { LookLabel } from '../../../../charts/status/look-label';
import type { Look } from '../../../../charts/status/looks';
import type { ClusterDetail } from '../../../../core/api/cluster-replies';
import { formatRatio } from '../../../../core/capacity/ratio';
import { RESOURCES } from '../../../../core/capacity/resources';
import {
  fullestSurvivor,
  type LossAnswer,
  type LossOutcome,
  type LossVerdict,
} from '../../../../core/cluster/loss/answer';
import { listNames } from '../../../../core/base/words';
import { type DataColumn, DataTable, known } from '../../../components/data-table';
import { Meter } from '../../../components/meter';
import { NOT_ENOUGH_DATA } from '../../../components/verdict';
import { toneOfRatio } from '../../../shared/limits/tones';

const LOOKS: Record<LossVerdict, Look> = {
  yes: { word: 'Yes', icon: 'check-circle', tone: 'success' },
  no: { word: 'No', icon: 'times-circle', tone: 'error' },
  unknown: NOT_ENOUGH_DATA,
};
const LOAD_FITS: Look = { ...NOT_ENOUGH_DATA, word: 'Load fits' };

export function lookOfLoss({ verdict, capacity }: Pick<LossOutcome, 'verdict' | 'capacity'>): Look {
  return verdict === 'unknown' && capacity === 'yes' ? LOAD_FITS : LOOKS[verdict];
}

function describePartitions({ partitions }: LossOutcome): string | null {
  if (!partitions) {
    return null;
  }
  const { offline, underMinIsr, unknown } = partitions;
  const parts = [offline && `${offline} offline`, underMinIsr && `${underMinIsr} under min ISR`];
  return parts.filter(Boolean).join(', ') || (unknown > 0 ? null : 'All keep min ISR');
}

interface Props {
  answer: LossAnswer;
  cluster: ClusterDetail;
  isCurrent: boolean;
}

export function LossTable({ answer: { outcomes, threshold }, cluster, isCurrent }: Props) {
  const columns: Array<DataColumn<LossOutcome>> = [
    {
      header: 'If it loses',
      leads: true,
      cell: ({ scenario, title, lostShownNames: lost }) => (
        <Stack direction="column" gap={0}>
          <Text weight="medium">{title}</Text>
          <Text color="secondary" variant="bodySmall">
            {(scenario === 'any-one' ? 'Worst: ' : '') + (listNames(lost) || 'down already')}
          </Text>
        </Stack>
      ),
    },
    {
      header: 'Answer',
      width: '17%',
      leads: true,
      cell: (outcome) => <LookLabel look={lookOfLoss(outcome)} muted={!isCurrent} />,
    },
    {
      header: 'Fullest survivor',
      width: '30%',
      leads: true,
      cell: (outcome) => {
        const survivor = fullestSurvivor(outcome);
        if (!survivor?.fullest) {
          return <Text color="secondary">{outcome.survivors.length > 0 ? 'Utilization unknown' : 'No survivor'}</Text>;
        }
        const { shownName, fullest, isWorstCase } = survivor;
        return (
          <>
            {formatRatio(fullest, threshold, isWorstCase)}{' '}
            <Text color="secondary">
              {RESOURCES[fullest.kind].label.toLowerCase()}, on {shownName}
            </Text>
            <Meter ratio={fullest.value} tone={isCurrent ? toneOfRatio(fullest, cluster) : 'neutral'} />
          </>
        );
      },
    },
    { header: 'Partitions', width: '22%', cell: (outcome) => known(describePartitions(outcome), String) },
  ];
  return <DataTable label="Losses" columns={columns} rows={outcomes} keyOf={({ scenario }) => scenario} />;
}
