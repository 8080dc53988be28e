import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';
import type { ClusterRow } from '../../../core/api/cluster-replies';
import { freshnessOf } from '../../api/freshness';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';

interface Props {
  isConnected?: boolean;
  clusters?: ClusterRow[];
  hasAlertRules?: boolean;
}

function stepsOf({
  isConnected = false,
  clusters = [],
  hasAlertRules = false,
}: Props): Array<{ title: string; isDone: boolean; text: NonNullable<ReactNode> }> {
  const link = (href: string, words: string) => (isConnected ? <AppLink href={href}>{words}</AppLink> : words);
  const hasMetrics = (cluster: ClusterRow) => freshnessOf(cluster, { inTouch: true, silenceSeconds: 0 }).live;
  const countOf = (has: (cluster: ClusterRow) => boolean) =>
    clusters.length > 0 ? ` Done for ${clusters.filter(has).length} of ${clusters.length}.` : '';
  const allHave = (has: (cluster: ClusterRow) => boolean) => clusters.length > 0 && clusters.every(has);
  return [
    {
      title: 'Start a runner',
      isDone: isConnected,
      text: (
        <>
          Name your clusters and a token in its config file, and run <code>kafka-headroom serve</code> on a host that
          reaches them.
        </>
      ),
    },
    { title: 'Connect Grafana to it', isDone: isConnected, text: "An Admin saves the runner's address and token." },
    {
      title: "Get each cluster's metrics",
      isDone: allHave(hasMetrics),
      text: `The runner names any that it cannot read.${countOf(hasMetrics)}`,
    },
    {
      title: 'Give each cluster a limit',
      isDone: allHave(({ hasLimit }) => hasLimit),
      text: (
        <>
          {link(links.newTest(), 'Run a test')} on a test cluster, or{' '}
          {link(links.runs({ tab: 'limits' }), 'import a limit')}.{countOf(({ hasLimit }) => hasLimit)}
        </>
      ),
    },
    {
      title: 'Set up alerts',
      isDone: hasAlertRules,
      text: (
        <>
          {link(links.alerts(), 'Install the alert rules')}, and {link(links.clusters(), 'watch your clusters')}.
        </>
      ),
    },
  ];
}

/** Each step is ticked off as the runner shows it to be done. */
export function SetupSteps(props: Props) {
  const styles = useStyles2(getStyles);
  const steps = stepsOf(props);
  const next = steps.findIndex(({ isDone }) => !isDone);
  return (
    <ol aria-label="Steps" className={styles.steps}>
      {steps.map(({ title, isDone, text }, index) => (
        <li key={title} aria-current={index === next ? 'step' : undefined}>
          <span
            className={styles.number}
            data-done={isDone}
            role="img"
            aria-label={isDone ? 'Done' : `Step ${index + 1}`}
          >
            {isDone ? <Icon name="check" /> : index + 1}
          </span>
          <div>
            <Text weight="medium">{title}</Text>
            <Text element="p" color="secondary">
              {text}
            </Text>
          </div>
        </li>
      ))}
    </ol>
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  steps: css({
    display: 'grid',
    gap: theme.spacing(1.5),
    margin: 0,
    listStyle: 'none',
    li: { display: 'grid', gridTemplateColumns: '24px minmax(0, 1fr)', gap: theme.spacing(1.5) },
  }),
  number: css({
    display: 'grid',
    placeItems: 'center',
    height: 24,
    border: `1px solid ${theme.colors.border.strong}`,
    borderRadius: theme.shape.radius.circle,
    fontSize: theme.typography.bodySmall.fontSize,
    '&[data-done=true]': { color: theme.colors.success.text, borderColor: 'currentColor' },
    '[aria-current] > &': {
      color: theme.colors.primary.contrastText,
      background: theme.colors.primary.main,
      border: 0,
    },
  }),
});
