import { Text } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { describeCatchUp } from '../../../core/cluster/recovery/words';
import { Meter } from '../../components/meter';
import { Section } from '../../components/section';
import { ReplacementText } from './answers/replacement-text';

const MOST_SHOWN = 3;

/** The brokers that are catching up, and how long a new one would take. */
export function RecoverySection({ cluster: { recovery }, live }: { cluster: ClusterDetail; live: boolean }) {
  const { catchingUp, replacements } = recovery;
  return (
    <Section title="Recovery" badge={!live && <NotLiveBadge />}>
      {catchingUp.slice(0, MOST_SHOWN).map((catchUp) => {
        const whole = replacements.find(({ broker }) => broker === catchUp.broker)?.bytes;
        const tone = catchUp.outcome === 'never' ? 'error' : 'info';
        return (
          <div key={catchUp.broker}>
            <Text element="p">{describeCatchUp(catchUp)}</Text>
            {whole ? <Meter ratio={Math.max(0, 1 - catchUp.bytesLeft / whole)} tone={live ? tone : 'neutral'} /> : null}
          </div>
        );
      })}
      {replacements.slice(0, MOST_SHOWN).map((replacement) => (
        <ReplacementText key={replacement.broker} replacement={replacement} />
      ))}
    </Section>
  );
}
