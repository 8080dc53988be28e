import { Stack, Text } from '@grafana/ui';
import { LookLabel, NotLiveBadge } from '../../../charts/status/look-label';
import type { Look } from '../../../charts/status/looks';
import type { ClusterFit, FitAnswer } from '../../../core/planning/sizing/fit';
import { formatCost, formatLeft, listResources } from '../../../core/planning/sizing/words';
import { RESOURCES } from '../../../core/capacity/resources';
import { Assumptions } from '../../components/assumptions';
import { type DataColumn, DataTable, known } from '../../components/data-table';
import { Section } from '../../components/section';
import { NOT_ENOUGH_DATA } from '../../components/verdict';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { useQueryParams } from '../../navigation/use-query-params';
import { planOfTopic } from './fields';

export const FIT_TITLE = 'Clusters, best first';

const LOOKS: Record<ClusterFit['verdict'], Look> = {
  yes: { word: 'Fits', icon: 'check-circle', tone: 'success' },
  no: { word: 'Does not fit', icon: 'times-circle', tone: 'error' },
  unknown: NOT_ENOUGH_DATA,
};

/** Beside the form, the table must go by its own width, or it would squeeze its columns until words break. */
const OWN_WIDTH = { containerType: 'inline-size' } as const;

function Reasons({ fit: { summary, doubts, unseen } }: { fit: ClusterFit }) {
  return (
    <Text color="secondary" variant="bodySmall">
      {[summary, ...doubts, unseen.length > 0 && `Unseen: ${listResources(unseen)}.`].filter(Boolean).join(' ')}
    </Text>
  );
}

export function FitResult({ answer, inTouch }: { answer: FitAnswer; inTouch: boolean }) {
  const plan = planOfTopic(useQueryParams());
  const columns: Array<DataColumn<ClusterFit>> = [
    {
      header: 'Cluster',
      width: '50%',
      leads: true,
      cell: (fit) => (
        <Stack direction="column" gap={0.5}>
          <Stack gap={1.5} wrap="wrap">
            <AppLink href={plan ? links.plan({ ...plan, cluster: fit.name }) : links.cluster(fit.name)}>
              {fit.name}
            </AppLink>
            <LookLabel look={LOOKS[fit.verdict]} muted={!inTouch} />
            {fit.basis === 'estimated' && <Text color="secondary">by an estimate</Text>}
          </Stack>
          <Reasons fit={fit} />
        </Stack>
      ),
    },
    { header: 'Left after a loss', cell: ({ leftRatio }) => known(leftRatio, formatLeft) },
    {
      header: 'Runs out first',
      cell: ({ binding }) => known(binding, (name) => RESOURCES[name].label),
    },
    {
      header: 'Brokers to add',
      cell: ({ brokersToAdd, addedCostPerMonth: cost }) =>
        known(brokersToAdd, (count) => `${count}${cost ? ` (${formatCost(cost)})` : ''}`),
    },
  ];
  return (
    <Section title={FIT_TITLE} badge={!inTouch && <NotLiveBadge />}>
      <div role="status">{answer.summary}</div>
      <div style={OWN_WIDTH}>
        <DataTable label="Clusters" columns={columns} rows={answer.clusters} keyOf={({ name }) => name} />
      </div>
      <Assumptions assumptions={answer.assumptions} open />
    </Section>
  );
}
