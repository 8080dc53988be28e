import { Text } from '@grafana/ui';
import { LookLabel, NotLiveBadge } from '../../../charts/status/look-label';
import { lookOfState, type Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { formatBytesPerSecond, formatCount, formatPercent } from '../../../core/base/units';
import { BROKER_STATES } from '../../../core/cluster/conditions/states';
import { reachOfRatio } from '../../../core/cluster/ranking';
import type { Ranking } from '../../../core/base/steady-order';
import { spokenName } from '../../../core/capacity/use-words';
import type { BrokerStatus } from '../../../core/cluster/status';
import type { Freshness } from '../../api/freshness';
import { DataTable, known, type DataColumn } from '../../components/data-table';
import { Section } from '../../components/section';
import { useSteadyOrder } from '../../components/use-steady-order';
import { RatioMeter } from './ratio-meter';

const LOOKS: Record<BrokerStatus['presence'], Look> = {
  down: { word: 'Down', icon: 'times-circle', tone: 'error' },
  'metrics-missing': { word: 'Metrics missing', icon: 'question-circle', tone: 'warning' },
  'catching-up': { word: 'Catching up', icon: 'sync', tone: 'warning' },
  up: { word: 'Up', icon: 'check', tone: 'success' },
};

const lookOf = ({ state, bindingResource }: BrokerStatus) =>
  state === 'congested' || state === 'near-limit' ? lookOfState({ state, bindingResource }) : LOOKS[state];

const WORST_FIRST: Ranking<BrokerStatus> = {
  keyOf: ({ name }) => name,
  groupOf: ({ state }) => BROKER_STATES.indexOf(state),
  figureOf: ({ bindingResource }) => bindingResource?.value ?? 0,
  reachOf: reachOfRatio,
};

/** With the id that Kafka's own tools take, where that is known and is not its name already. */
function nameOf({ name }: BrokerStatus, { loss }: ClusterDetail) {
  const { id = null, rack } = loss.brokers.find(({ metrics }) => metrics === name) ?? {};
  const facts = [id !== null && String(id) !== name && `id ${id}`, rack && `rack ${rack}`].filter(Boolean);
  return (
    <>
      <Text weight="medium">{spokenName(name)}</Text>{' '}
      <Text color="secondary" variant="bodySmall">
        {facts.join(', ')}
      </Text>
    </>
  );
}

function columnsOf(cluster: ClusterDetail, { live, current }: Freshness): Array<DataColumn<BrokerStatus>> {
  return [
    { header: 'Broker', leads: true, cell: (broker) => nameOf(broker, cluster) },
    {
      header: 'State',
      width: 150,
      cell: (broker) => <LookLabel look={lookOf(broker)} muted={!current} />,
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
      width: '10%',
      cell: ({ utilization }) => known(utilization, ({ binding }) => formatRatio(binding)),
    },
    { header: 'Messages/s', width: '9%', cell: (broker) => known(broker.messagesPerSecond, formatCount) },
    { header: 'Bytes in', width: '10%', cell: (broker) => known(broker.bytesPerSecond, formatBytesPerSecond) },
    { header: 'Handlers idle', width: '8%', cell: (broker) => known(broker.handlerIdleRatio, formatPercent) },
    { header: 'Under-replicated', width: '7%', cell: (broker) => known(broker.underReplicatedPartitions, String) },
  ];
}

export function BrokerTable({ cluster, freshness }: { cluster: ClusterDetail; freshness: Freshness }) {
  const brokers = useSteadyOrder(cluster.brokers, WORST_FIRST);
  if (brokers.length === 0) {
    return (
      <Section title="Brokers" line>
        <Text color="secondary">None is known yet.</Text>
      </Section>
    );
  }
  const unmatched = cluster.loss.brokers.some(({ id, metrics }) => id !== null && metrics === null) && freshness.live;
  return (
    <Section title="Brokers" badge={!freshness.live && <NotLiveBadge />} dense>
      <DataTable
        label="Brokers, worst first"
        columns={columnsOf(cluster, freshness)}
        rows={brokers}
        foldsAs="brokers"
        keyOf={({ name }) => name}
      />
      {unmatched && (
        <Text color="secondary" variant="bodySmall">
          Some brokers go by their id elsewhere on this page, because it is not known which metrics are theirs. Set
          brokerIds in the config to tell.
        </Text>
      )}
    </Section>
  );
}
