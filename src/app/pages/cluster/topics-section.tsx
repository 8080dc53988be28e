import { Stack, Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatPercent } from '../../../core/base/units';
import { RESOURCES } from '../../../core/capacity/resources';
import { describeTopicRates } from '../../../core/capacity/topic-words';
import { Meter } from '../../components/meter';
import { Section } from '../../components/section';

/** For the whole cluster, ranked by what binds. */
export function TopicsSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const { topTopics: topics = [], topTopicsBy } = cluster;
  return (
    <Section title="Top topics" line={topics.length === 0} badge={!live && topics.length > 0 && <NotLiveBadge />}>
      <Text color="secondary" variant="bodySmall">
        {topics.length === 0
          ? 'The metrics show no traffic by topic.'
          : `${topTopicsBy ? RESOURCES[topTopicsBy].label : 'Bytes in'}, shared out by topic over the whole cluster`}
      </Text>
      {topics.map((rates) => (
        <div key={rates.topic}>
          <Stack justifyContent="space-between" gap={2}>
            <span>{rates.topic}</span>
            <Stack shrink={0}>
              <Text tabular>{formatPercent(rates.share)}</Text>
            </Stack>
          </Stack>
          <Meter ratio={rates.share} tone={live ? 'info' : 'neutral'} />
          <Text color="secondary" variant="bodySmall">
            {describeTopicRates(rates)}
          </Text>
        </div>
      ))}
    </Section>
  );
}
