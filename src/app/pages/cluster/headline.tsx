import { css } from '@emotion/css';
import { colorManipulator, type GrafanaTheme2 } from '@grafana/data';
import { Icon, Stack, Text, useStyles2 } from '@grafana/ui';
import { colorOf, NOT_LIVE, STATE_LOOKS, type Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { doubtsOf } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { spokenName } from '../../../core/capacity/use-words';
import { formatSeconds } from '../../../core/base/units';
import { headlineOf } from '../../../core/cluster/headline';
import type { Freshness } from '../../api/freshness';
import { UtilizationMeter } from './utilization-meter';

function describeAge({ live, ageSeconds }: Freshness): string {
  if (ageSeconds === null) {
    return 'No metrics';
  }
  return `${live ? 'Live: metrics' : 'The last metrics'} are ${formatSeconds(ageSeconds)} old`;
}

interface Props {
  cluster: ClusterDetail;
  freshness: Freshness;
}

/** What someone who was just paged reads first. */
export function Headline({ cluster, freshness }: Props) {
  const { live, current } = freshness;
  const reported = STATE_LOOKS[cluster.state];
  const look = current ? reported : NOT_LIVE;
  const styles = useStyles2(getStyles, look.tone);
  const { sentence, details, advice } = headlineOf(cluster);
  const { bindingResource: binding, utilization } = cluster;
  const doubts = utilization && doubtsOf(utilization.binding);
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
        <p className={styles.sentence}>{current ? sentence : `Last known state: ${reported.word}. ${sentence}`}</p>
        {details.length > 0 && (
          <ul aria-label="Problems" className={styles.details}>
            {details.map((detail, index) => (
              <li key={index}>{detail}</li>
            ))}
          </ul>
        )}
        {advice && current && (
          <Text element="p">
            <Text weight="medium">What to do:</Text> {advice}
          </Text>
        )}
      </div>
      <div role="group" aria-label="Utilization" className={styles.words}>
        {binding && (
          <UtilizationMeter
            name={`${RESOURCES[binding.kind].label} on ${spokenName(binding.broker)}`}
            {...{ cluster, live }}
            ratio={binding}
          />
        )}
        <UtilizationMeter
          name={live || !cluster.utilization ? 'Utilization' : 'Last known utilization'}
          {...{ cluster, live }}
          ratio={cluster.utilization?.binding}
        />
        {(doubts || !cluster.utilization) && (
          <Text color="secondary" variant="bodySmall">
            {doubts
              ? `The utilization may be off, because ${doubts}.`
              : cluster.limit
                ? 'The traffic is not known.'
                : cluster.basis
                  ? 'The estimate has no likely rate to compare with.'
                  : 'There is no limit to compare with.'}
          </Text>
        )}
      </div>
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) => ({
  headline: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    gap: theme.spacing(2, 5),
    padding: theme.spacing(2),
    overflowWrap: 'anywhere',
    background:
      tone === 'error' || tone === 'warning'
        ? colorManipulator.alpha(theme.colors[tone].main, theme.isDark ? 0.1 : 0.05)
        : theme.colors.background.secondary,
    borderLeft: `4px solid ${colorOf(tone, theme)}`,
    borderRadius: theme.shape.radius.default,
    '@container (min-width: 700px)': { gridTemplateColumns: 'minmax(0, 1fr) clamp(260px, 32% - 16px, 720px)' },
    // Read from across a room.
    '@container (min-width: 2000px)': { zoom: 1.5 },
  }),
  words: css({ display: 'flex', flexDirection: 'column', gap: theme.spacing(0.75) }),
  state: css({ margin: 0, color: colorOf(tone, theme), svg: { margin: theme.spacing(-0.5, 1, 0, 0) } }),
  sentence: css({ ...theme.typography.h4, margin: 0, fontWeight: theme.typography.fontWeightRegular }),
  details: css({ margin: 0, listStyle: 'none', color: theme.colors.text.secondary }),
});
