import { Stack, Text } from '@grafana/ui';
import type { Plan } from '../../core/api/replies';
import { formatBytes, formatBytesPerSecond, formatSeconds } from '../../core/units';
import { describeCrew } from '../../core/workers';
import { describeWorkload } from '../../core/workload';
import { Facts } from '../components/facts';
import { counted, describeSizes } from '../run/words';

function Figure({ label, value, remark }: { label: string; value: string; remark: string }) {
  return (
    <Stack direction="column" gap={0} flex="1 1 150px">
      <Text color="secondary">{label}</Text>
      <Text variant="h3">{value}</Text>
      <Text color="secondary" variant="bodySmall">
        {remark}
      </Text>
    </Stack>
  );
}

export function PlanFacts({ plan }: { plan: Plan }) {
  const { request } = plan;
  const isFixedRate = request.kind === 'load' && request.bytesPerSecond !== 'max';
  const rate = formatBytesPerSecond(plan.highestBytesPerSecond);
  return (
    <>
      <Stack wrap="wrap" gap={2}>
        <Figure label="Time" value={`About ${formatSeconds(plan.seconds)}`} remark="You can stop it at any time" />
        <Figure
          label="Disk per broker"
          value={`Up to ${formatBytes(plan.diskBytesPerBroker)}`}
          remark={`Of a budget of ${formatBytes(plan.budgetBytesPerBroker)}`}
        />
      </Stack>
      <Facts
        facts={[
          ['Cluster id', `${plan.clusterId} (${counted(plan.brokerCount, 'broker')})`],
          ['Sizes', describeSizes(request)],
          [
            'Rate',
            isFixedRate ? `${rate} for the cluster, with record framing` : `What the cluster takes, up to ${rate}`,
          ],
          ['Workload', describeWorkload(request.workload)],
          ['Workers', describeCrew(request, plan.mostWorkers)],
        ]}
      />
    </>
  );
}
