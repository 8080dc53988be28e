import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, useStyles2, useTheme2 } from '@grafana/ui';
import { NotLiveBadge } from '../charts/status/look-label';
import { colorOf, STATE_LOOKS } from '../charts/status/looks';
import { formatPercent } from '../core/base/units';
import { fillUse, spokenName } from '../core/capacity/use-words';
import type { Reading } from './reading';

interface Props {
  cluster: string | undefined;
  reading: Reading;
  isLive: boolean;
  notes: string[];
}

/** The mean never leads while a resource is short, since it could look calm. */
function describe(cluster: string | undefined, { utilization, binding, headroomRatio }: Reading): string {
  const share = utilization && `at ${formatPercent(utilization.value)} of its limit`;
  const position = [cluster, share].filter(Boolean).join(' ');
  if (!binding) {
    return position;
  }
  const use = fillUse(binding.kind, spokenName(binding.broker), formatPercent(binding.value));
  const filling = binding.fullWithin ? `, and is on course to fill within ${binding.fullWithin}` : '';
  return filling || binding.value > (headroomRatio ?? 0)
    ? `${cluster ? `${cluster}: ` : ''}${use}${filling}.`
    : `${position && `${position}. `}Fullest now: ${use}.`;
}

export function Headline({ cluster, reading, isLive, notes }: Props) {
  const styles = useStyles2(getStyles);
  const { word, icon, tone } = STATE_LOOKS[reading.state ?? 'unknown'];
  const color = colorOf(isLive ? tone : 'neutral', useTheme2());
  return (
    <div data-testid="panel-headline">
      <div className={styles.line}>
        <strong style={{ color }}>
          <Icon name={icon} /> {word}
        </strong>
        <span>{describe(cluster, reading)}</span>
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
