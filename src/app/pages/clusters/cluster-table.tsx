import { Badge, Stack, Text } from '@grafana/ui';
import { LookLabel } from '../../../charts/status/look-label';
import { NOT_LIVE, STATE_LOOKS } from '../../../charts/status/looks';
import { Sparkline } from '../../../charts/time/sparkline';
import type { ClusterRow, Clusters } from '../../../core/api/cluster-replies';
import { formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { describeUse } from '../../../core/capacity/use-words';
import { formatSeconds } from '../../../core/base/units';
import { freshnessOf, type Contact, type Freshness } from '../../api/freshness';
import { DataTable, known, type DataColumn } from '../../components/data-table';
import { Meter } from '../../components/meter';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';

type Row = ClusterRow & Freshness & { isTested: boolean };

const quiet = (text: string) => <Text color="secondary">{text}</Text>;

function nameOf({ name, summary, state, current, isTested }: Row) {
  return (
    <>
      <Stack alignItems="center" wrap="wrap" rowGap={0}>
        <AppLink href={links.cluster(name)} inline={false} weight="medium" variant="h6">
          {name}
        </AppLink>
        {isTested && current && <Badge color="blue" icon="play" text="Under test" />}
      </Stack>
      <Text element="p" variant="bodySmall" color="secondary">
        {current ? summary : `Last known state: ${STATE_LOOKS[state].word}. ${summary}`}
      </Text>
    </>
  );
}

function bindingOf({ bindingResource: binding, headroomRatio, state, live }: Row) {
  if (!binding) {
    return quiet('unknown');
  }
  return (
    <div title={describeUse(binding)}>
      <Text color={live ? 'primary' : 'secondary'} weight="medium">
        {formatRatio(binding)}
      </Text>
      {quiet(` ${RESOURCES[binding.kind].label}`)}
      <Meter ratio={binding.value} headroomRatio={headroomRatio} tone={live ? STATE_LOOKS[state].tone : 'neutral'} />
    </div>
  );
}

function utilizationOf({ utilization, sparkline, headroomRatio, live, basis }: Row) {
  return (
    <>
      {utilization ? (
        <Text color={live ? 'primary' : 'secondary'}>{formatRatio(utilization.binding)}</Text>
      ) : (
        quiet(basis ? 'unknown' : 'no limit')
      )}
      {sparkline.some((value) => value !== null) && <Sparkline values={sparkline} {...{ headroomRatio, live }} />}
    </>
  );
}

function lossOf({ brokersItCanLose, brokerCount, canLoseBroker, basis, live }: Row) {
  return known(live ? brokersItCanLose : null, (count) => (
    <span title={canLoseBroker.summary}>
      <Text weight="medium">{count || 'None'}</Text>
      {brokerCount !== null && quiet(` of ${brokerCount}`)}
      {canLoseBroker.verdict === 'unknown' && quiet(', by load')}
      {basis === 'estimated' && quiet(' (est.)')}
    </span>
  ));
}

function ageOf({ ageSeconds, live }: Row) {
  const age = ageSeconds === null ? 'none' : formatSeconds(ageSeconds);
  return live ? age : <LookLabel look={{ word: age, icon: 'history', tone: 'warning' }} />;
}

function columnsOf(sparklineSeconds: number): Array<DataColumn<Row>> {
  return [
    {
      header: 'State',
      width: 150,
      leads: true,
      cell: ({ state, current }) => <LookLabel look={current ? STATE_LOOKS[state] : NOT_LIVE} />,
    },
    { header: 'Cluster', leads: true, cell: nameOf },
    { header: 'Runs out first', width: '16%', cell: bindingOf },
    { header: `Utilization, ${formatSeconds(sparklineSeconds)}`, width: '13%', cell: utilizationOf },
    { header: 'Can lose', width: 116, cell: lossOf },
    { header: 'Data age', width: 88, cell: ageOf },
    {
      header: 'Limit age',
      width: 72,
      cell: ({ hasLimit, basis, limitAgeSeconds }) =>
        limitAgeSeconds === null
          ? quiet(hasLimit ? 'undated' : basis ? 'estimate' : 'no limit')
          : formatSeconds(limitAgeSeconds),
    },
  ];
}

export function ClusterTable({
  list: { clusters, sparklineSeconds, running },
  contact,
}: {
  list: Clusters;
  contact: Contact;
}) {
  const rows = clusters.map((cluster) => ({
    ...cluster,
    ...freshnessOf(cluster, contact),
    isTested: running.some((run) => run.cluster === cluster.name),
  }));
  return (
    <DataTable
      label="Clusters, worst first"
      columns={columnsOf(sparklineSeconds)}
      rows={rows}
      keyOf={({ name }) => name}
    />
  );
}
