import type { RunDetail } from '../../../core/api/run-replies';
import { formatSetSeconds } from '../../../core/base/units';
import { counted } from '../../../core/base/words';
import { kafkaVersionOf } from '../../../core/testing/run-words';
import { describeWorkers } from '../../../core/testing/workers';
import { describeWorkload } from '../../../core/capacity/workload';
import { Facts } from '../../components/facts';
import { Section } from '../../components/section';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { describeOrder, describeSizes } from '../../shared/runs/words';

export function SetupSection({ run }: { run: RunDetail }) {
  const { request } = run;
  const search = request.kind === 'search' ? request : null;
  return (
    <Section
      title="Setup"
      badge={
        <AppLink href={links.cluster(run.cluster)} variant="bodySmall" inline={false}>
          Open the cluster
        </AppLink>
      }
    >
      <Facts
        facts={[
          ['Cluster id', `${run.clusterId} (${counted(run.brokerCount, 'broker')})`],
          ['Kafka', run.limit?.limit.fingerprint?.kafkaVersion ?? kafkaVersionOf(run)],
          search ? ['Sizes', describeSizes(search)] : ['Load', describeOrder(request)],
          ['Profile', search?.profile],
          ['Strategy', search?.strategy],
          ['Soak', search?.soakSeconds ? formatSetSeconds(search.soakSeconds) : undefined],
          ['Workload', describeWorkload(request.workload)],
          ['Workers', describeWorkers(request)],
        ]}
      />
    </Section>
  );
}
