import { Button, Text } from '@grafana/ui';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { headlineOf } from '../../../core/cluster/headline';
import { useContact } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { Section } from '../../components/section';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { idOfTab } from './cluster-tabs';

/** A large cluster's plan takes the runner seconds. */
const POLL_SECONDS = 60;

/** The first step of the plan. Until there is one, or where none can be worked out, the usual advice stands in. */
export function FirstStep({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const { repair, advice } = headlineOf(cluster);
  // The whole plan shares this answer, and must not change while somebody copies it.
  const isPlanOpen = useQueryParams().get('tab') === 'advice';
  const enabled = advice !== null && live;
  const polled = useRunner(
    'advice',
    { cluster: cluster.name },
    { enabled: enabled && !isPlanOpen, pollSeconds: !isPlanOpen && POLL_SECONDS },
  );
  const { inTouch } = useContact(polled);
  const [first] = (enabled && inTouch && polled.answer?.value.steps) || [];
  const isAwaited = enabled && !polled.answer && !polled.failure;

  if (!repair && !advice) {
    const unknown = cluster.hasFault
      ? 'Mend what the sentence above names.'
      : cluster.run?.request.kind === 'search'
        ? 'Wait for the search, which gives a limit.'
        : 'Get a limit, to know how much room there is.';
    return (
      <Section title="First step" line>
        <Text color="secondary">
          {!live
            ? 'Get the metrics back. Until then, assume that any incident goes on.'
            : cluster.state === 'ok'
              ? 'Nothing needs doing.'
              : unknown}
        </Text>
      </Section>
    );
  }
  const openPlan = () => {
    setQueryParams({ tab: 'advice' });
    const tab = document.getElementById(idOfTab('advice'));
    tab?.focus({ preventScroll: true });
    tab?.scrollIntoView({ block: 'start' });
  };
  const toPlan = first && (
    <Button size="sm" variant="secondary" onClick={openPlan}>
      Show the whole plan
    </Button>
  );
  return (
    <Section title="First step" dense badge={toPlan}>
      <Text color={live ? 'primary' : 'secondary'}>
        {[repair, first ? first.summary : advice].filter(Boolean).join(' ')}{' '}
        <Text color="secondary">{isAwaited ? 'Working out a plan for this cluster…' : (first?.result ?? '')}</Text>
      </Text>
    </Section>
  );
}
