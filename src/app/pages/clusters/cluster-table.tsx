import { css } from '@emotion/css';
import { Badge, Stack, Text } from '@grafana/ui';
import { memo } from 'react';
import { LookLabel } from '../../../charts/status/look-label';
import { type Look, lookOfState, NOT_LIVE, STATE_LOOKS } from '../../../charts/status/looks';
import { Sparkline } from '../../../charts/time/sparkline';
import type { ClusterRow, Clusters } from '../../../core/api/cluster-replies';
import { formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { describeUse } from '../../../core/capacity/use-words';
import { formatSeconds } from '../../../core/base/units';
import { describeRunsOut } from '../../../core/cluster/runs-out';
import { freshnessOf, type Contact, type Freshness } from '../../api/freshness';
import { DataTable, known, type DataColumn } from '../../components/data-table';
import { Meter } from '../../components/meter';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import type { useSort } from './use-sort';

type SortBy = ReturnType<typeof useSort>['by'];
type Row = ClusterRow & Freshness & { isTested: boolean };

/** A sentence that gained a line would push every row under it down. The cluster's page has all of it. */
const twoLines = css({
  lineHeight: '18px',
  '@container (min-width: 860px)': {
    display: '-webkit-box',
    WebkitBoxOrient: 'vertical',
    WebkitLineClamp: 2,
    height: 36,
    overflow: 'hidden',
  },
});

const quiet = (text: string) => <Text color="secondary">{text}</Text>;

/** Rows are drawn again each second, as their data ages. What costs most is kept until it changes. */
const State = memo(function State(look: Look) {
  return <LookLabel look={look} />;
});

const Name = memo(function Name({ name, summary, isTested }: { name: string; summary: string; isTested: boolean }) {
  return (
    <>
      <Stack alignItems="center" wrap="wrap" rowGap={0}>
        <AppLink href={links.cluster(name)} inline={false} weight="medium" variant="h6">
          {name}
        </AppLink>
        {isTested && <Badge color="blue" icon="play" text="Under test" />}
      </Stack>
      <div className={twoLines} title={summary}>
        <Text variant="bodySmall" color="secondary">
          {summary}
        </Text>
      </div>
    </>
  );
});

const SteadySparkline = memo(Sparkline);

function nameOf(row: Row) {
  const { name, summary, current, isTested } = row;
  const said = current ? summary : `Last known state: ${lookOfState(row).word}. ${summary}`;
  return <Name name={name} summary={said} isTested={isTested && current} />;
}

function bindingOf({ bindingResource: binding, runsOut, headroomRatio, state, live }: Row) {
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
      {live && (
        <Text element="p" variant="bodySmall" color="secondary">
          {runsOut ? describeRunsOut(runsOut, binding.kind) : 'No forecast yet'}
        </Text>
      )}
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
      {sparkline.some((value) => value !== null) && <SteadySparkline values={sparkline} {...{ headroomRatio, live }} />}
    </>
  );
}

export const isByLoad = ({ brokersItCanLose, canLoseBroker }: ClusterRow) =>
  brokersItCanLose !== null && canLoseBroker.verdict === 'unknown';

function lossOf(row: Row) {
  const { brokersItCanLose, brokerCount, canLoseBroker, basis, live } = row;
  return known(live ? brokersItCanLose : null, (count) => (
    <span title={canLoseBroker.summary}>
      <Text weight="medium">{count || 'None'}</Text>
      {brokerCount !== null && quiet(` of ${brokerCount}`)}
      {isByLoad(row) && quiet(', by load')}
      {basis === 'estimated' && quiet(', estimated')}
    </span>
  ));
}

function ageOf({ ageSeconds, live }: Row) {
  const age = ageSeconds === null ? 'none' : formatSeconds(ageSeconds);
  return live ? age : <LookLabel look={{ word: age, icon: 'history', tone: 'warning' }} />;
}

function columnsOf(by: SortBy): Array<DataColumn<Row>> {
  return [
    {
      header: 'State',
      sort: by('state'),
      width: 150,
      leads: true,
      cell: (row) => <State {...(row.current ? lookOfState(row) : NOT_LIVE)} />,
    },
    { header: 'Cluster', sort: by('name'), leads: true, cell: nameOf },
    { header: 'Runs out first', sort: by('runs-out'), width: '20%', leads: true, cell: bindingOf },
    {
      header: 'Utilization of the average broker',
      sort: by('utilization'),
      width: '13%',
      cell: utilizationOf,
    },
    { header: 'Can lose', sort: by('can-lose'), width: 96, cell: lossOf },
    { header: 'Data age', sort: by('data-age'), width: 84, cell: ageOf },
    {
      header: 'Limit age',
      sort: by('limit-age'),
      width: 72,
      cell: ({ hasLimit, basis, limitAgeSeconds }) =>
        limitAgeSeconds === null
          ? quiet(hasLimit ? 'undated' : basis ? 'estimate' : 'no limit')
          : formatSeconds(limitAgeSeconds),
    },
  ];
}

interface Props {
  list: Clusters;
  contact: Contact;
  sortBy: SortBy;
}

export function ClusterTable({ list: { clusters, running }, contact, sortBy }: Props) {
  const rows = clusters.map((cluster) => ({
    ...cluster,
    ...freshnessOf(cluster, contact),
    isTested: running.some((run) => run.cluster === cluster.name),
  }));
  return <DataTable label="Clusters" columns={columnsOf(sortBy)} rows={rows} keyOf={({ name }) => name} />;
}
