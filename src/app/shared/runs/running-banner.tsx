import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, Text, useStyles2 } from '@grafana/ui';
import { useContact } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { describeTimeLeft } from './words';

const MOST_SHOWN = 3;

/** Tells every page's reader that a cluster's load is ours. `except` is the run whose own page this is. */
export function RunningBanner({ except }: { except?: string }) {
  const styles = useStyles2(getStyles);
  const polled = useRunner('running', {});
  const { inTouch } = useContact(polled);

  const runs = polled.answer?.value.running.filter(({ id }) => id !== except) ?? [];
  if (runs.length === 0 || polled.failure?.kind === 'forbidden') {
    return null;
  }
  return (
    <section aria-label="Running tests" className={styles}>
      {runs.slice(0, MOST_SHOWN).map((run) => (
        <div key={run.id}>
          <Icon name={inTouch ? 'play' : 'history'} />
          <span>
            <Text weight="medium">{`A test ${inTouch ? 'is' : 'was'} loading ${run.cluster}.`}</Text>{' '}
            {inTouch ? `Started by ${run.startedBy}. ${describeTimeLeft(run)}.` : 'It may still be running.'}{' '}
            <AppLink href={links.run(run.id)} color="primary">
              Watch it
            </AppLink>
          </span>
        </div>
      ))}
      {runs.length > MOST_SHOWN && (
        <div>
          <AppLink href={links.runs()} color="primary">{`See all ${runs.length} running tests`}</AppLink>
        </div>
      )}
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gap: theme.spacing(0.5),
    padding: theme.spacing(1, 2),
    overflowWrap: 'anywhere',
    background: theme.colors.info.transparent,
    border: `1px solid ${theme.colors.info.borderTransparent}`,
    borderRadius: theme.shape.radius.default,
    '> div': { display: 'flex', gap: theme.spacing(1) },
    svg: { flexShrink: 0, marginTop: 3, color: theme.colors.info.text },
  });
