import { LinkButton } from '@grafana/ui';
import type { Look } from '../../../../charts/status/looks';
import type { DriftReply } from '../../../../core/api/answer-replies';
import { useRunner } from '../../../api/polling';
import { Assumptions } from '../../../components/assumptions';
import { Facts } from '../../../components/facts';
import { Section } from '../../../components/section';
import { NOT_ENOUGH_DATA, Verdict } from '../../../components/verdict';
import { links } from '../../../navigation/links';
import { Answered } from './answered';

const POLL_SECONDS = 10;

const LOOKS: Record<DriftReply['outcome'], Look> = {
  alike: { word: 'Alike', icon: 'check-circle', tone: 'success' },
  drifted: { word: 'Drifted', icon: 'exclamation-triangle', tone: 'warning' },
  unknown: NOT_ENOUGH_DATA,
};

function Offer({ cluster, drift: { outcome, imitation, testCluster } }: { cluster: string; drift: DriftReply }) {
  return (
    outcome !== 'alike' &&
    imitation && (
      <div>
        <LinkButton
          size="sm"
          variant="secondary"
          href={links.newTest({ cluster: testCluster ?? undefined, like: cluster })}
        >
          Set up a search like this traffic
        </LinkButton>
      </div>
    )
  );
}

export function DriftSection({ cluster, live }: { cluster: string; live: boolean }) {
  const polled = useRunner('drift', { cluster }, { pollSeconds: POLL_SECONDS });
  const isBrief = !polled.answer?.value.traits.length;
  return (
    <Section title="Is the traffic like the test?" line={isBrief}>
      <Answered polled={polled}>
        {(drift, inTouch) => (
          <>
            <Verdict look={LOOKS[drift.outcome]} muted={!inTouch || !live}>
              {drift.summary}
            </Verdict>
            {drift.traits.length > 0 && (
              <Facts
                facts={drift.traits.map(({ label, now, tested, effect }) => [
                  label,
                  `${now ?? 'Unknown'} now, ${tested ?? 'unknown'} in the test. ${effect ?? ''}`,
                ])}
              />
            )}
            <Offer cluster={cluster} drift={drift} />
            {!isBrief && <Assumptions assumptions={drift.assumptions} />}
          </>
        )}
      </Answered>
    </Section>
  );
}
