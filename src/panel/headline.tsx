import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, useStyles2, useTheme2 } from '@grafana/ui';
import { NotLiveBadge } from '../charts/status/look-label';
import { colorOf, lookOfState } from '../charts/status/looks';
import { formatPercent } from '../core/base/units';
import { asSentence, fillUse, spokenName } from '../core/capacity/use-words';
import { type Reading, SOME_DOUBT } from './reading';

interface Props {
  cluster: string | undefined;
  reading: Reading;
  isLive: boolean;
  notes: string[];
}

/** The mean never leads while a resource is short, since it could look calm. */
function describe({ utilization, binding, isBindingKnown, headroomRatio, runningBrokers }: Reading): string {
  const subject = runningBrokers === 1 ? 'It' : 'The average broker';
  const mean = utilization ? `${subject} is at ${formatPercent(utilization.value)} of its limit.` : '';
  if (!binding) {
    return mean;
  }
  const use = fillUse(binding.kind, spokenName(binding.broker), formatPercent(binding.value));
  const filling = binding.fullWithin ? `, and is on course to fill within ${binding.fullWithin}` : '';
  return filling || binding.value > (headroomRatio ?? 0)
    ? asSentence(`${use}${filling}.`)
    : `${isBindingKnown ? 'Fullest now' : 'Busiest now'}: ${use}. ${mean}`;
}

/** A figure tells near from over only if it accounts for the state. Otherwise what does may be over. */
function lookOf({ state, binding, isBindingKnown, utilization }: Reading) {
  const ofMean = utilization && { ...utilization, soft: utilization.isSoft ? SOME_DOUBT : [] };
  const fullest = binding ?? ofMean;
  const tells = isBindingKnown || (fullest?.value ?? 0) > 1;
  return lookOfState({ state: state ?? 'unknown', bindingResource: tells ? fullest : null });
}

export function Headline({ cluster, reading, isLive, notes }: Props) {
  const styles = useStyles2(getStyles);
  const { word, icon, tone } = lookOf(reading);
  const color = colorOf(isLive ? tone : 'neutral', useTheme2());
  return (
    <div data-testid="panel-headline">
      <div className={styles.line}>
        <strong style={{ color }}>
          <Icon name={icon} /> {word}
        </strong>
        <span>{[cluster, describe(reading)].filter(Boolean).join(': ')}</span>
        {!isLive && <NotLiveBadge />}
      </div>
      {notes.length > 0 && <div className={styles.notes}>{notes.join(' ')}</div>}
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  line: css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    gap: theme.spacing(0, 1),
    overflowWrap: 'anywhere',
    strong: { fontSize: theme.typography.h5.fontSize, fontWeight: theme.typography.fontWeightMedium },
  }),
  notes: css({ color: theme.colors.warning.text, fontSize: theme.typography.bodySmall.fontSize }),
});
