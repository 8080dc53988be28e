import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Stack, Text, useStyles2 } from '@grafana/ui';
import { useMemo, useSyncExternalStore } from 'react';
import { NotLiveBadge } from '../../../charts/status/look-label';
import type { ClusterDetail } from '../../../core/api/cluster-replies';
import type { Ranking } from '../../../core/base/steady-order';
import { doubtsOf, formatRatio } from '../../../core/capacity/ratio';
import { RESOURCES } from '../../../core/capacity/resources';
import { spokenName } from '../../../core/capacity/use-words';
import type { Use } from '../../../core/cluster/conditions/binding';
import { splitResources } from '../../../core/cluster/headline';
import { reachOfRatio } from '../../../core/cluster/ranking';
import { describeRunsOut } from '../../../core/cluster/runs-out';
import { Sentences } from '../../components/assumptions';
import { More } from '../../components/more';
import { Section } from '../../components/section';
import { useSteadyOrder } from '../../components/use-steady-order';
import { RatioMeter } from './ratio-meter';

function onResize(notify: () => void) {
  addEventListener('resize', notify);
  return () => removeEventListener('resize', notify);
}

/** Under the first, as many as fit beside the chart. More would push the cause and the first step off the screen. */
const countUnfolded = () => Math.max(4, Math.floor((innerHeight - 590) / 40));

const FULLEST_FIRST: Ranking<Use> = {
  keyOf: ({ kind }) => kind,
  groupOf: () => 0,
  figureOf: ({ value }) => value,
  reachOf: reachOfRatio,
};

interface Props {
  cluster: ClusterDetail;
  live: boolean;
}

function Resource({ use, leads, tellsWhen, cluster, live }: Props & { use: Use; leads: boolean; tellsWhen: boolean }) {
  const doubts = use.soft.length > 0 ? `It may be off, because ${doubtsOf(use)}.` : undefined;
  const when = tellsWhen && live && cluster.runsOut && `${describeRunsOut(cluster.runsOut, use.kind)}.`;
  return (
    <li title={leads ? undefined : doubts}>
      <Stack justifyContent="space-between" alignItems="baseline" gap={2}>
        <span>
          <Text variant={leads ? 'h5' : 'body'}>{RESOURCES[use.kind].label}</Text>{' '}
          <Text color="secondary">on {spokenName(use.broker)}</Text>
        </span>
        <Stack shrink={0}>
          <Text variant={leads ? 'h3' : 'body'} color={live ? 'primary' : 'secondary'} tabular>
            {formatRatio(use)}
          </Text>
        </Stack>
      </Stack>
      <RatioMeter ratio={use} cluster={cluster} live={live} />
      {(leads || when) && (
        <Text element="p" color="secondary" variant="bodySmall">
          {[when, leads && doubts, leads && !cluster.basis && 'Without a limit, something else may run out sooner.']
            .filter(Boolean)
            .join(' ')}
        </Text>
      )}
    </li>
  );
}

/** Each resource on its worst broker. The one that runs out first leads, and the emptiest and the unseen are folded. */
export function ResourcesSection({ cluster, live }: Props) {
  const styles = useStyles2(getStyles);
  const { seen, unseen } = useMemo(() => splitResources(cluster), [cluster]);
  const [first] = seen;
  const unfolded = useSyncExternalStore(onResize, countUnfolded);
  const others = useSteadyOrder(seen, FULLEST_FIRST).filter((use) => use !== first);
  if (!first) {
    return (
      <Section title="What runs out first" line>
        <Text color="secondary">Not known without the brokers&apos; metrics.</Text>
      </Section>
    );
  }
  const shown = [first, ...others.slice(0, unfolded)];
  // The time stands under its own resource, unless that is folded away.
  const dated = shown.find(({ kind }) => kind === cluster.runsOut?.resource) ?? first;
  const rows = (uses: Use[]) =>
    uses.map((use) => (
      <Resource key={use.kind} leads={use === first} tellsWhen={use === dated} {...{ use, cluster, live }} />
    ));
  const folded = others.slice(unfolded);
  const summary = [folded.length > 0 && `${folded.length} more`, unseen.length > 0 && `${unseen.length} not measured`];
  return (
    <Section title="What runs out first" badge={!live && <NotLiveBadge />} dense>
      <ul aria-label="Resources" className={styles}>
        {rows(shown)}
      </ul>
      {summary.some(Boolean) && (
        <More summary={summary.filter(Boolean).join(', and ')}>
          {folded.length > 0 && (
            <ul aria-label="More resources" className={styles}>
              {rows(folded)}
            </ul>
          )}
          <Sentences
            label="How to measure them"
            sentences={unseen.map(({ name }) => `${RESOURCES[name].label}: ${RESOURCES[name].hint}`)}
          />
        </More>
      )}
    </Section>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gap: theme.spacing(0.75),
    listStyle: 'none',
    color: theme.colors.text.primary,
    '+ ul': { marginTop: theme.spacing(1) },
  });
