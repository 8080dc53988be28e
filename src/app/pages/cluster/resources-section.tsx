import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import { doubtsOf, formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { spokenName } from '../../../core/capacity/use-words';
import { splitResources } from '../../../core/cluster/headline';
import { Section } from '../../components/section';
import { RatioMeter } from './ratio-meter';

/** Each resource on its worst broker, the one that binds first. Those that are unseen fold into one line. */
export function ResourcesSection({ cluster, live }: { cluster: ClusterDetail; live: boolean }) {
  const styles = useStyles2(getStyles);
  const { seen, unseen } = splitResources(cluster);
  return (
    <Section title="Resources" badge={!live && <NotLiveBadge />} dense>
      {seen.length > 0 && (
        <ul aria-label="Seen resources" className={styles.seen}>
          {seen.map((use, index) => (
            <li key={use.kind} title={use.soft.length > 0 ? `It only warns, because ${doubtsOf(use)}.` : undefined}>
              <Stack justifyContent="space-between" gap={2}>
                <span>
                  <Text weight={index === 0 ? 'bold' : 'regular'}>{RESOURCES[use.kind].label}</Text>{' '}
                  <Text color="secondary">on {spokenName(use.broker)}</Text>
                </span>
                <Stack shrink={0}>
                  <Text tabular>{formatRatio(use)}</Text>
                </Stack>
              </Stack>
              <RatioMeter ratio={use} cluster={cluster} live={live} />
            </li>
          ))}
        </ul>
      )}
      {unseen.length > 0 && (
        <details className={styles.unseen}>
          <summary>Unseen: {unseen.map(({ name }) => RESOURCES[name].label).join(', ')}</summary>
          <ul aria-label="How to see them">
            {unseen.map(({ name }) => (
              <li key={name}>
                <Text color="primary">{RESOURCES[name].label}:</Text> {RESOURCES[name].hint}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  seen: css({
    display: 'grid',
    gridTemplateColumns: 'repeat(auto-fill, minmax(min(280px, 100%), 1fr))',
    gap: theme.spacing(1, 3),
    alignItems: 'end',
    listStyle: 'none',
    overflowWrap: 'anywhere',
  }),
  unseen: css({
    color: theme.colors.text.secondary,
    summary: { display: 'list-item', cursor: 'pointer' },
    ul: { margin: theme.spacing(0.5, 0, 0, 2), listStyle: 'none' },
  }),
});
