import { RadioButtonGroup, Stack, Text } from '@grafana/ui';
import { SafeRegionChart } from '../../../charts/region/safe-region-chart';
import { SCOPE_CHOICES, SPACING_CHOICES, UNIT_CHOICES } from '../../../charts/region/views';
import { noteOffChart } from '../../../charts/region/off-chart';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { HistoryChart } from '../../../core/planning/history/points';
import { trailOfHistory } from '../../../core/planning/history/trail';
import { Section } from '../../components/section';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { NoLimit } from './limit-section';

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

interface ChoiceProps<Value> {
  label: string;
  /** Its key in the address. */
  name: string;
  options: Array<{ value: Value; label: string }>;
  value: Value;
  disabledOptions?: Value[];
}

function Choice<Value extends string>({ label, name, ...props }: ChoiceProps<Value>) {
  const onChange = (value: Value) => setQueryParams({ [name]: value }, 'replace');
  return <RadioButtonGroup aria-label={label} size="sm" {...props} onChange={onChange} />;
}

/** So high that the cause and the first step still begin on the first screen. */
const HEIGHT = 'clamp(220px, min(100vh - 530px, 70vw), 900px)';

export function ChartSection(props: Props) {
  const { cluster, live, endsNow } = props;
  const { limit, run, traffic, brokers, brokerCount, bindingResource: binding, headroomRatio } = cluster;
  const query = useQueryParams();
  const scope = query.get('scope') === 'cluster' && brokerCount ? 'cluster' : 'broker';
  // A limit varies far less with message size in bytes than in messages, so more of it fits a linear axis.
  const unit = query.get('unit') === 'messages' ? 'messages' : 'bytes';
  const spacing = query.get('axis') === 'log' ? 'log' : 'linear';
  const search = run?.request.kind === 'search' ? run : null;
  const estimate = cluster.basis === 'estimated' ? cluster.estimate : null;
  const trail = trailOf(props);
  if (!limit && !estimate && !search && !traffic && !cluster.trail.length && !trail.some(Boolean)) {
    return (
      <Section title="Safe region" line>
        <Text color="secondary">There is no limit and no traffic to draw.</Text>
      </Section>
    );
  }
  const hidesBrokers = scope === 'cluster' && brokerCount! > 1;
  const warnings = [
    cluster.basis && binding && noteOffChart(binding, headroomRatio, hidesBrokers),
    scope === 'cluster' &&
      cluster.reportingBrokerCount < brokerCount! &&
      'Brokers without metrics are counted at the mean of the others.',
  ].filter(Boolean);
  const controls = (
    <Stack wrap="wrap" alignItems="center">
      {!live && <NotLiveBadge />}
      <Choice
        label="Figures"
        name="scope"
        options={SCOPE_CHOICES}
        disabledOptions={brokerCount ? [] : ['cluster']}
        value={scope}
      />
      <Choice label="Unit" name="unit" options={UNIT_CHOICES} value={unit} />
      <Choice label="Rate axis" name="axis" options={SPACING_CHOICES} value={spacing} />
    </Stack>
  );
  return (
    <Section title="Safe region" badge={controls} dense>
      <SafeRegionChart
        {...{ limit, estimate, brokers, scope, unit, spacing, search, trail, headroomRatio }}
        runningBrokers={brokerCount}
        oneBrokerRatio={cluster.oneBrokerRatio}
        traffic={traffic ?? cluster.trail.at(-1) ?? null}
        live={live && traffic !== null}
        minHeight={HEIGHT}
      />
      {warnings.length > 0 && (
        <Text color="warning" variant="bodySmall">
          {warnings.join(' ')}
        </Text>
      )}
      {!cluster.basis && !search && (
        <Text color="secondary" variant="bodySmall">
          <NoLimit cluster={cluster} variant="bodySmall" />
        </Text>
      )}
      {!endsNow && (
        <Text color="secondary" variant="bodySmall">
          The trail shows the chosen time range. The dots and the state show the present.
        </Text>
      )}
    </Section>
  );
}
