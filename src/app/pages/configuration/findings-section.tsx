import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { LookLabel } from '../../../charts/status/look-label';
import { lookOfState, NOT_LIVE } from '../../../charts/status/looks';
import type { Findings } from '../../../core/api/cluster-replies';
import { freshnessOf, type Contact } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { DataTable, type DataColumn } from '../../components/data-table';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Section } from '../../components/section';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';

type Row = Findings['clusters'][number];

function Problems({ cluster: { problems } }: { cluster: Row }) {
  return (
    <ul className={useStyles2(getStyles)}>
      {problems.length === 0 && <li>No problems, and no blind spots.</li>}
      {problems.map(({ message, state }, index) => (
        <li key={index}>{state === null ? <Text color="secondary">Remark: {message}</Text> : message}</li>
      ))}
    </ul>
  );
}

function columnsOf(contact: Contact): Array<DataColumn<Row>> {
  return [
    {
      header: 'Cluster',
      width: '36%',
      leads: true,
      cell: (cluster) => (
        <Stack direction="column" gap={0} alignItems="flex-start">
          <AppLink href={links.cluster(cluster.name)} inline={false} weight="medium">
            {cluster.name}
          </AppLink>
          <Text color="secondary" variant="bodySmall">
            {cluster.brokerCount === null ? 'No broker seen' : `Brokers: ${cluster.brokerCount}`}
            {cluster.loadRefusal === null ? '. Offered for load tests' : '. Only watched'}
            {cluster.namings.length > 0 && `. Metric names: ${cluster.namings.join(', ')}`}
          </Text>
        </Stack>
      ),
    },
    {
      header: 'State',
      width: 150,
      leads: true,
      cell: (cluster) => <LookLabel look={freshnessOf(cluster, contact).current ? lookOfState(cluster) : NOT_LIVE} />,
    },
    { header: 'Findings', leads: true, cell: (cluster) => <Problems cluster={cluster} /> },
  ];
}

export function FindingsSection() {
  const empty = ({ clusters }: Findings) => clusters.length === 0 && <Empty title="The runner watches no clusters" />;
  return (
    <Section title="What check finds">
      <Loaded polled={useRunner('findings', {})} empty={empty}>
        {({ clusters }, contact) => (
          <DataTable
            label="Findings by cluster"
            columns={columnsOf(contact)}
            rows={clusters}
            keyOf={({ name }) => name}
          />
        )}
      </Loaded>
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2) => css({ margin: 0, paddingLeft: theme.spacing(2) });
