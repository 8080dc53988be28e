import { Badge, Text } from '@grafana/ui';
import { SafeRegionChart } from '../../charts/safe-region-chart';
import { headroomRatio } from '../../core/limit/utilization';
import type { ClusterStatus } from '../../core/watch/status';
import type { Freshness } from '../api/freshness';
import { Section } from '../components/section';
import { RATIO_NAMES } from './ratio-names';

export function ChartSection({ status, freshness: { live } }: { status: ClusterStatus; freshness: Freshness }) {
  const { limit, run, traffic, trail, thresholds, utilization } = status;
  const binds = utilization?.binding.kind ?? 'boundary';
  return (
    <Section title="Safe region" badge={!live && <Badge color="darkgrey" icon="history" text="Not live" />}>
      {binds !== 'boundary' && (
        <Text color="warning">
          {RATIO_NAMES[binds]} bind, which this chart cannot show: there is less room than the dot suggests.
        </Text>
      )}
      <SafeRegionChart
        limit={limit}
        headroomRatio={headroomRatio(thresholds)}
        search={run?.request.kind === 'search' ? run : null}
        traffic={traffic}
        trail={trail}
        live={live}
      />
    </Section>
  );
}
