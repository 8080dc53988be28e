import { Text } from '@grafana/ui';
import { formatPercent } from '../../../core/base/units';
import { counted } from '../../../core/base/words';
import { RESOURCES } from '../../../core/capacity/resources';
import type { ResourceNeed, Sizing } from '../../../core/planning/sizing/answer';
import { listResources } from '../../../core/planning/sizing/words';
import { type DataColumn, DataTable, known } from '../../components/data-table';
import { Section } from '../../components/section';

export function ResourceTable({ sizing: { resources, unseen, brokers } }: { sizing: Sizing }) {
  const columns: Array<DataColumn<ResourceNeed>> = [
    {
      header: 'Resource',
      width: '30%',
      leads: true,
      cell: ({ name }) => `${RESOURCES[name].label}${unseen.includes(name) ? ' (the rate alone)' : ''}`,
    },
    { header: 'Needs', cell: (need) => known(need.brokers, (count) => counted(count, 'broker')) },
    { header: `On ${counted(brokers, 'broker')}`, cell: ({ ratio }) => known(ratio, formatPercent) },
    { header: 'After a loss', cell: ({ ratioAfterLoss }) => known(ratioAfterLoss, formatPercent) },
  ];
  const rows = resources.filter(({ ratio }) => ratio !== null);
  return (
    <Section title="By resource">
      <DataTable label="Resources" columns={columns} rows={rows} keyOf={({ name }) => name} />
      {unseen.length > 0 && <Text color="secondary">Unseen, so they may need more: {listResources(unseen)}.</Text>}
    </Section>
  );
}
