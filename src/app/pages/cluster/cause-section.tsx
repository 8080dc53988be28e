import { Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatPercent } from '../../../core/base/units';
import type { Explanation } from '../../../core/capacity/explanation';
import { describeClient, describeGroup, describeTopicRates } from '../../../core/capacity/topic-words';
import { Fold } from '../../components/fold';
import { Meter } from '../../components/meter';
import { Section } from '../../components/section';

function Details({ explanation, live }: { explanation: Explanation; live: boolean }) {
  const { topics, remainder, since, broker, clients, groups, notes } = explanation;
  const lines = [...groups.map(describeGroup), ...clients.map(describeClient)];
  return (
    <Fold title="Details" hint={`Shares of ${since ? 'the rise' : 'the present use'} on ${broker}`}>
      {topics.map(({ name, share, now, expected }) => (
        <div key={name}>
          {name}: {formatPercent(share)}
          <Meter ratio={share} tone={live ? 'info' : 'neutral'} />
          <Text color="secondary" variant="bodySmall">
            {describeTopicRates(now, expected)}
          </Text>
        </div>
      ))}
      {remainder !== null && <div>Not assigned to a topic: {formatPercent(remainder)}</div>}
      {lines.map((line) => (
        <div key={line}>{line}</div>
      ))}
      {notes.map(({ message }) => (
        <Text key={message} color="secondary" variant="bodySmall">
          {message}
        </Text>
      ))}
    </Fold>
  );
}

/** The sentence that alerts carry, with its evidence folded away. A cluster on which nothing has risen takes one line. */
export function CauseSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const { explanation, traffic } = cluster;
  const pending = traffic ? 'Looking for what has changed…' : 'Without metrics, no cause can be named.';
  const isBrief = !explanation || (!explanation.cause && explanation.topics.length === 0);
  return (
    <Section title="Cause" dense line={isBrief} badge={!live && explanation && <NotLiveBadge />}>
      <Text color={explanation?.cause && live ? 'primary' : 'secondary'}>{explanation?.summary ?? pending}</Text>
      {explanation && explanation.topics.length + explanation.notes.length > 0 && (
        <Details explanation={explanation} live={live} />
      )}
    </Section>
  );
}
