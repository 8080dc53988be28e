import { Button, Stack, Text } from '@grafana/ui';
import { useState } from 'react';
import { LookLabel, NotLiveBadge } from '../../../charts/status/look-label';
import { STATE_LOOKS, type Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { formatBytesPerSecond, formatCount, formatPercent } from '../../../core/base/units';
import { BROKER_STATES } from '../../../core/cluster/conditions/states';
import { byName } from '../../../core/metrics/nodes';
import type { BrokerStatus } from '../../../core/cluster/status';
import type { Freshness } from '../../api/freshness';
import { DataTable, known, type DataColumn } from '../../components/data-table';
import { Section } from '../../components/section';
import { RatioMeter } from './ratio-meter';

const SHOWN_AT_FIRST = 12;

const LOOKS: Record<BrokerStatus['state'], Look> = {
  congested: STATE_LOOKS.congested,
  'near-limit': STATE_LOOKS['near-limit'],
  down: { word: 'Down', icon: 'times-circle', tone: 'error' },
  'metrics-missing': { word: 'Metrics missing', icon: 'question-circle', tone: 'warning' },
  'catching-up': { word: 'Catching up', icon: 'sync', tone: 'warning' },
  up: { word: 'Up', icon: 'check', tone: 'success' },
};

function columnsOf(cluster: ClusterDetail, { live, current }: Freshness): Array<DataColumn<BrokerStatus>> {
  return [
    { header: 'Broker', leads: true, cell: ({ name }) => <Text weight="medium">{name}</Text> },
    {
      header: 'State',
      width: 150,
      cell: (broker) => <LookLabel look={LOOKS[broker.state]} muted={!current} />,
    },
    {
      header: 'Runs out first',
      width: '18%',
      cell: ({ bindingResource }) =>
        known(bindingResource ?? null, (binding) => (
          <>
            {formatRatio(binding)} <Text color="secondary">{RESOURCES[binding.kind].label}</Text>
            <RatioMeter ratio={binding} cluster={cluster} live={live} />
          </>
        )),
    },
    {
      header: 'Utilization',
      width: '9%',
      cell: ({ utilization }) => known(utilization, ({ binding }) => formatRatio(binding)),
    },
    { header: 'Messages/s', width: '11%', cell: (broker) => known(broker.messagesPerSecond, formatCount) },
    { header: 'Bytes in', width: '11%', cell: (broker) => known(broker.bytesPerSecond, formatBytesPerSecond) },
    { header: 'Handlers idle', width: '11%', cell: (broker) => known(broker.handlerIdleRatio, formatPercent) },
    { header: 'Under-replicated', width: '12%', cell: (broker) => known(broker.underReplicatedPartitions, String) },
  ];
}

function troubledFirst(brokers: readonly BrokerStatus[], then: 'name' | 'fullest') {
  const rank = ({ state }: BrokerStatus) => BROKER_STATES.indexOf(state);
  const load = ({ bindingResource }: BrokerStatus) => bindingResource?.value ?? 0;
  return brokers.toSorted((a, b) => rank(a) - rank(b) || (then === 'fullest' && load(b) - load(a)) || byName(a, b));
}

export function BrokerTable({ cluster, freshness }: { cluster: ClusterDetail; freshness: Freshness }) {
  const [showsAll, setShowsAll] = useState(false);
  const isLong = cluster.brokers.length > SHOWN_AT_FIRST;
  const isCut = isLong && !showsAll;
  // Rows that swap places as traffic wanders are hard to read, so only a list that is cut goes by its fullest resource.
  const brokers = troubledFirst(cluster.brokers, isCut ? 'fullest' : 'name');
  return (
    <Section title="Brokers" badge={!freshness.live && <NotLiveBadge />} dense>
      <DataTable
        label="Brokers, worst first"
        columns={columnsOf(cluster, freshness)}
        rows={isCut ? brokers.slice(0, SHOWN_AT_FIRST) : brokers}
        keyOf={({ name }) => name}
      />
      {isLong && (
        <Stack>
          <Button variant="secondary" size="sm" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? `Show only the worst ${SHOWN_AT_FIRST}` : `Show all ${brokers.length} brokers`}
          </Button>
        </Stack>
      )}
    </Section>
  );
}
