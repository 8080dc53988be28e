import { Stack, Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatPercent } from '../../../core/base/units';
import type { Explanation } from '../../../core/capacity/explanation';
import { describeClient, describeGroup, describeTopicRates } from '../../../core/capacity/topic-words';
import { spokenName } from '../../../core/capacity/use-words';
import { describeGrowing } from '../../../core/cluster/disks/words';
import { Meter } from '../../components/meter';
import { More } from '../../components/more';
import { Section } from '../../components/section';

function Details({ explanation, live, isSaid }: { explanation: Explanation; live: boolean; isSaid: boolean }) {
  const { summary, topics, remainder, since, broker, clients, groups, notes } = explanation;
  const lines = [...groups.map(describeGroup), ...clients.map(describeClient)];
  return (
    <More summary="Evidence">
      <Stack direction="column" gap={1}>
        {!isSaid && <div>{summary}</div>}
        {topics.length > 0 && (
          <div>{`Shares of ${since ? 'the rise' : 'the present use'} on ${spokenName(broker ?? 'the broker')}:`}</div>
        )}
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
      </Stack>
    </More>
  );
}

/** A disk can fill without any rise, and then the topic that is kept is to blame, not the one that is written most. */
function growingOf({ bindingResource, disks: [disk], explanation }: ClusterDetail): string | null {
  return bindingResource?.fullWithin && disk && !explanation?.cause ? describeGrowing(disk) : null;
}

/** The sentence that alerts carry, with its evidence folded away. A cluster on which nothing has risen takes one line. */
export function CauseSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const { explanation, traffic } = cluster;
  const growing = growingOf(cluster);
  const pending = traffic ? 'Looking for what has changed…' : 'Without metrics, no cause can be named.';
  const isNamed = Boolean(growing ?? explanation?.cause);
  const isBrief = !isNamed && !explanation?.topics.length;
  return (
    <Section title="Cause" dense line={isBrief} badge={!live && explanation && <NotLiveBadge />}>
      <Text color={isNamed && live ? 'primary' : 'secondary'}>{growing ?? explanation?.summary ?? pending}</Text>
      {explanation && explanation.topics.length + explanation.notes.length > 0 && (
        <Details explanation={explanation} live={live} isSaid={!growing} />
      )}
    </Section>
  );
}
