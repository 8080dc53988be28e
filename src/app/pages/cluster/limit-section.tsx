import { Text } from '@grafana/ui';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { counted } from '../../../core/base/words';
import type { Workload } from '../../../core/capacity/workload';
import { Facts } from '../../components/facts';
import { Section } from '../../components/section';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { factsOfLimit, LimitNotes, ProvisionalBadge } from '../../shared/limits/limit-figures';
import { formatTime } from '../../shared/runs/words';

const dateOf = (iso: string | null | undefined) => iso && formatTime(iso);

function summarizeWorkload({ acks, replicationFactor, consumerGroups }: Workload): string {
  return `acks=${acks}, replication factor ${replicationFactor}, ${counted(consumerGroups, 'consumer group')}`;
}

/** Why there is none, and how to get one. */
export function NoLimit({ cluster, variant }: { cluster: ClusterDetail; variant?: 'bodySmall' }) {
  const { name, run, loadRefusal, problems, basis } = cluster;
  const faults = problems.filter(({ code }) => code === 'limit-lost' || code === 'limit-unreadable');
  if (faults.length > 0) {
    return faults.map(({ message }) => message).join(' ');
  }
  if (run?.request.kind === 'search') {
    return 'There is no limit yet. The search gives one when it completes.';
  }
  const test = (
    <AppLink variant={variant} href={links.newTest({ cluster: loadRefusal === null ? name : undefined })}>
      Run a test
    </AppLink>
  );
  return (
    <>
      There is no limit yet{basis === 'estimated' && ', only an estimate'}. {test}{' '}
      {loadRefusal === null ? 'on this cluster' : 'on a test cluster like this one'}, or{' '}
      <AppLink variant={variant} href={links.runs({ tab: 'limits' })}>
        import a limit
      </AppLink>
      .
    </>
  );
}

export function LimitSection({ cluster }: { cluster: ClusterDetail }) {
  const { limit, limitSource, limitId } = cluster;
  if (!limit) {
    return (
      <Section title="Limit per broker" line>
        <Text color="secondary">
          <NoLimit cluster={cluster} />
        </Text>
      </Section>
    );
  }
  return (
    <Section title="Limit per broker" badge={<ProvisionalBadge limit={limit} />}>
      <Facts
        facts={[
          ...factsOfLimit(limit),
          ['Source', limitSource],
          ['Cluster size', counted(limit.brokerCount, 'broker')],
          ['Workload', limit.workload && summarizeWorkload(limit.workload)],
          ['Profile', limit.profile],
          ['Measured', dateOf(limit.measuredAt)],
          ['Accepted', dateOf(limit.acceptedAt)],
          ['Next retest', dateOf(cluster.nextRetestAt)],
        ]}
      />
      <LimitNotes limit={limit} />
      {limitId !== null && (
        <div>
          <AppLink href={links.runs({ tab: 'limits' })}>See its record, and other limits</AppLink>
        </div>
      )}
    </Section>
  );
}
