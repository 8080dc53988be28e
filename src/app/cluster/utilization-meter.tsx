import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { formatRatio, SOFT_REASONS } from '../../core/limit/ratio';
import { headroomRatio } from '../../core/limit/utilization';
import { formatPercent } from '../../core/units';
import type { ClusterStatus } from '../../core/watch/status';
import { colorOf, type Look } from '../components/states';
import { RATIO_NAMES } from './ratio-names';

interface Props {
  status: ClusterStatus;
  live: boolean;
  tone: Look['tone'];
}

export function UtilizationMeter({ status: { utilization, limit, thresholds }, live, tone }: Props) {
  const styles = useStyles2(getStyles, live ? tone : 'neutral');
  const binding = utilization?.binding;
  const headroom = headroomRatio(thresholds);
  return (
    <div role="group" aria-label="Utilization" className={styles.meter}>
      <Stack alignItems="baseline" justifyContent="space-between">
        <Text color="secondary">{live || !binding ? 'Utilization' : 'Last known utilization'}</Text>
        <Text variant="h2" color={live && binding ? 'maxContrast' : 'secondary'} tabular>
          {binding ? formatRatio(binding) : 'Unknown'}
        </Text>
      </Stack>
      {binding && (
        <div className={styles.track} title={`The mark is the headroom line, at ${formatPercent(headroom)}.`}>
          <div className={styles.fill} style={{ width: `${Math.min(binding.value, 1) * 100}%` }} />
          <div className={styles.mark} style={{ left: `${headroom * 100}%` }} />
        </div>
      )}
      <Text color="secondary" variant="bodySmall">
        {binding
          ? `Bound by ${RATIO_NAMES[binding.kind].toLowerCase()}.`
          : limit
            ? 'The traffic is not known.'
            : 'There is no limit to compare with.'}
        {binding?.soft[0] && ` Soft, because ${binding.soft.map((reason) => SOFT_REASONS[reason]).join(' and ')}.`}
      </Text>
    </div>
  );
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) => ({
  meter: css({ display: 'flex', flexDirection: 'column', gap: theme.spacing(1) }),
  track: css({
    position: 'relative',
    height: 8,
    background: theme.colors.border.weak,
    borderRadius: theme.shape.radius.default,
  }),
  fill: css({ height: '100%', background: colorOf(tone, theme), borderRadius: 'inherit' }),
  mark: css({ position: 'absolute', top: -4, bottom: -4, width: 2, background: theme.colors.text.primary }),
});
