import { css } from '@emotion/css';
import { colorManipulator, type GrafanaTheme2 } from '@grafana/data';
import { Icon, Text, useStyles2 } from '@grafana/ui';
import { colorOf, lookOfState, NOT_LIVE, type Look } from '../../../charts/status/looks';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { formatSeconds } from '../../../core/base/units';
import { headlineOf } from '../../../core/cluster/headline';
import type { Freshness } from '../../api/freshness';
import { Sentences } from '../../components/assumptions';
import { More } from '../../components/more';

function describeAge({ brokerCount, reportingBrokerCount }: ClusterDetail, { live, ageSeconds }: Freshness): string {
  if (ageSeconds === null) {
    return 'No metrics';
  }
  const age = formatSeconds(ageSeconds);
  if (!live) {
    return `Last metrics ${age} ago`;
  }
  const isPartial = reportingBrokerCount < (brokerCount ?? 0);
  return isPartial ? `${reportingBrokerCount} of ${brokerCount} brokers report, ${age} ago` : `Live, ${age} ago`;
}

/** What someone who was just paged reads first. */
export function Headline({ cluster, freshness }: { cluster: ClusterDetail; freshness: Freshness }) {
  const { current } = freshness;
  const reported = lookOfState(cluster);
  const look = current ? reported : NOT_LIVE;
  const styles = useStyles2(getStyles, look.tone);
  const { sentence, details } = headlineOf(cluster);
  const [next, ...rest] = details;
  const [lead, ...further] = sentence.split(/(?<=\.)(?= )/);
  return (
    <section aria-label="State" className={styles.headline}>
      <div>
        <h2 className={styles.state} aria-live="polite">
          <Icon name={look.icon} size="xl" />
          {look.word}
        </h2>
        <Text color="secondary" variant="bodySmall" tabular>
          {describeAge(cluster, freshness)}
        </Text>
      </div>
      <div>
        <p className={styles.sentence}>
          <strong>{current ? lead : `Last known state: ${reported.word}. ${lead}`}</strong>
          {further.join('')}
        </p>
        {next && (
          <Text element="p" color="secondary">
            {next}
          </Text>
        )}
        {rest.length > 0 && (
          <More summary={`${rest.length} more`}>
            <Sentences label="Problems" sentences={rest} />
          </More>
        )}
      </div>
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, tone: Look['tone']) => ({
  headline: css({
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 1fr)',
    alignItems: 'center',
    gap: theme.spacing(0.5, 4),
    padding: theme.spacing(1.5, 2),
    overflowWrap: 'anywhere',
    background:
      tone === 'error' || tone === 'warning'
        ? colorManipulator.alpha(theme.colors[tone].main, theme.isDark ? 0.1 : 0.05)
        : theme.colors.background.secondary,
    borderLeft: `4px solid ${colorOf(tone, theme)}`,
    borderRadius: theme.shape.radius.default,
    '@container (min-width: 700px)': { gridTemplateColumns: 'max-content minmax(0, 1fr)' },
    // Read from across a room.
    '@container (min-width: 2000px)': { zoom: 1.5 },
  }),
  state: css({
    ...theme.typography.h3,
    minWidth: 120,
    margin: 0,
    color: colorOf(tone, theme),
    svg: { margin: theme.spacing(-0.5, 1, 0, 0) },
  }),
  sentence: css({
    ...theme.typography.h5,
    margin: 0,
    fontWeight: theme.typography.fontWeightRegular,
    strong: { fontWeight: theme.typography.fontWeightMedium },
  }),
});
