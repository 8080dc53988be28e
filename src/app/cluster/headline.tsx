import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, Stack, Text, useStyles2 } from '@grafana/ui';
import { formatSeconds } from '../../core/units';
import type { ClusterStatus } from '../../core/watch/status';
import type { Freshness } from '../api/freshness';
import { colorOf, STATE_LOOKS, type Look } from '../components/states';
import { UtilizationMeter } from './utilization-meter';

const NOT_LIVE: Look = { word: 'Not live', icon: 'history', tone: 'neutral' };

function describeAge({ live, ageSeconds }: Freshness): string {
  if (ageSeconds === null) {
    return 'No metrics';
  }
  return `${live ? 'Live: metrics' : 'The last metrics'} are ${formatSeconds(ageSeconds)} old`;
}

/** What someone who was just paged reads first. */
export function Headline({ status, freshness }: { status: ClusterStatus; freshness: Freshness }) {
  const reported = STATE_LOOKS[status.state];
  const look = freshness.current ? reported : NOT_LIVE;
  const styles = useStyles2(getStyles, look.tone);
  const problems = status.problems.filter(({ state, message }) => state !== null && message !== status.summary);
  return (
    <section aria-label="State" className={styles.headline}>
      <div className={styles.words}>
        <Stack alignItems="baseline" columnGap={2} rowGap={0} wrap="wrap">
          <h2 className={styles.state} aria-live="polite">
            <Icon name={look.icon} size="xl" />
            {look.word}
          </h2>
          <Text color="secondary" variant="bodySmall" tabular>
            {describeAge(freshness)}
          </Text>
        </Stack>
        <p className={styles.sentence}>
          {freshness.current ? status.summary : `Last known state: ${reported.word}. ${status.summary}`}
        </p>
        {problems.length > 0 && (
          <ul aria-label="Problems" className={styles.problems}>
            {problems.map(({ message }, index) => (
              <li key={index}>{message}</li>
            ))}
          </ul>
        )}
      </div>
      <UtilizationMeter status={status} live={freshness.live} tone={look.tone} />
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) => ({
  headline: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: theme.spacing(2, 4),
    padding: theme.spacing(2),
    overflowWrap: 'anywhere',
    background: theme.colors.background.secondary,
    borderLeft: `4px solid ${colorOf(tone, theme)}`,
    borderRadius: theme.shape.radius.default,
    '@container (min-width: 700px)': { gridTemplateColumns: 'minmax(0, 1fr) clamp(308px, 28% - 18px, 528px)' },
  }),
  words: css({ display: 'flex', flexDirection: 'column', gap: theme.spacing(1) }),
  state: css({ margin: 0, color: colorOf(tone, theme), svg: { margin: theme.spacing(-0.5, 1, 0, 0) } }),
  sentence: css({ margin: 0, fontSize: theme.typography.h5.fontSize }),
  problems: css({ margin: 0, paddingLeft: theme.spacing(2.5), color: theme.colors.text.secondary }),
});
