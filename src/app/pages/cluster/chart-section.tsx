import { RadioButtonGroup, Stack, Text } from '@grafana/ui';
import { SafeRegionChart } from '../../../charts/region/safe-region-chart';
import { SCOPE_CHOICES, UNIT_CHOICES } from '../../../charts/region/views';
import { noteOffChart } from '../../../charts/region/off-chart';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { HistoryChart } from '../../../core/planning/history/points';
import { trailOfHistory } from '../../../core/planning/history/trail';
import { Section } from '../../components/section';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';

interface Props {
  cluster: ClusterDetail;
  live: boolean;
  history: HistoryChart | undefined;
  /** Whether the time range reaches the present. */
  endsNow: boolean;
}

/** The runner's own recent samples carry the trail on from the last step of history to the dot. */
function trailOf({ cluster: { trail }, history, endsNow }: Props) {
  const past = trailOfHistory(history?.points ?? []);
  const lastMs = history?.points.at(-1)?.atMs ?? -Infinity;
  return endsNow ? [...past, ...(history ? trail.slice(-1) : trail).filter(({ atMs }) => atMs > lastMs)] : past;
}

export function ChartSection(props: Props) {
  const { cluster, live, endsNow } = props;
  const { limit, run, traffic, brokers, brokerCount } = cluster;
  const query = useQueryParams();
  const scope = query.get('scope') === 'cluster' && brokerCount ? 'cluster' : 'broker';
  const unit = query.get('unit') === 'bytes' ? 'bytes' : 'messages';
  const offChart = cluster.bindingResource && noteOffChart(cluster.bindingResource, cluster.headroomRatio);
  const isEstimate = scope === 'cluster' && brokers.some(({ presence }) => presence === 'metrics-missing');
  const controls = (
    <Stack wrap="wrap" alignItems="center">
      {!live && <NotLiveBadge />}
      <RadioButtonGroup
        aria-label="Figures"
        size="sm"
        options={SCOPE_CHOICES}
        disabledOptions={brokerCount ? [] : ['cluster']}
        value={scope}
        onChange={(value) => setQueryParams({ scope: value }, 'replace')}
      />
      <RadioButtonGroup
        aria-label="Unit"
        size="sm"
        options={UNIT_CHOICES}
        value={unit}
        onChange={(value) => setQueryParams({ unit: value }, 'replace')}
      />
    </Stack>
  );
  return (
    <Section title="Safe region" badge={controls}>
      {offChart && <Text color="warning">{offChart}</Text>}
      {isEstimate && <Text color="warning">Brokers without metrics are counted at the mean of the others.</Text>}
      {!endsNow && (
        <Text color="secondary">The trail shows the chosen time range. The dots and the state show the present.</Text>
      )}
      <SafeRegionChart
        {...{ limit, brokers, scope, unit }}
        headroomRatio={cluster.headroomRatio}
        runningBrokers={brokerCount}
        oneBrokerRatio={cluster.oneBrokerRatio}
        search={run?.request.kind === 'search' ? run : null}
        traffic={traffic ?? cluster.trail.at(-1) ?? null}
        trail={trailOf(props)}
        live={live && traffic !== null}
      />
    </Section>
  );
}
