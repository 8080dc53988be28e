import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';
import { LookLabel } from '../../charts/status/look-label';
import type { Look } from '../../charts/status/looks';
import { formatSeconds } from '../../core/units';
import { useContact } from '../api/freshness';
import type { Polled } from '../api/polling';
import { FAILURE_TITLES } from './failure-alert';

export const NOT_ENOUGH_DATA: Look = { word: 'Not enough data', icon: 'question-circle', tone: 'neutral' };

interface AnsweredProps<T> {
  polled: Polled<T>;
  /** Without `isCurrent` the value is old, and must lose its color. */
  children: (value: T, isCurrent: boolean) => ReactNode;
}

/** What `Loaded` is to a page, for one of its sections: it fails quietly, since the page has its own alert. */
export function Answered<T>({ polled, children }: AnsweredProps<T>) {
  const { answer, failure } = polled;
  const { inTouch, silenceSeconds } = useContact(polled);
  const isShown = answer && failure?.kind !== 'forbidden';
  const cause = failure?.kind === 'forbidden' ? 'You may not see this' : failure && FAILURE_TITLES[failure.kind];
  const trouble = failure ? `${cause}. ${failure.message}` : '';
  if (!isShown) {
    return (
      <Text color={failure ? 'warning' : 'secondary'}>{failure ? `No answer. ${trouble}` : 'Working it out…'}</Text>
    );
  }
  return (
    <>
      {!inTouch && <Text color="warning">{`This answer is ${formatSeconds(silenceSeconds)} old. ${trouble}`}</Text>}
      {children(answer.value, inTouch)}
    </>
  );
}

/** The answer in a word, and then in a sentence. */
export function Verdict({ look, muted, children }: { look: Look; muted: boolean; children: ReactNode }) {
  return (
    <p className={useStyles2(getStyles).verdict}>
      <LookLabel look={look} muted={muted} /> <span>{children}</span>
    </p>
  );
}

export function Sentences({ label, sentences }: { label: string; sentences: readonly string[] }) {
  const styles = useStyles2(getStyles);
  return (
    sentences.length > 0 && (
      <ul aria-label={label} className={styles.list}>
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    )
  );
}

export function Assumptions({ assumptions, open }: { assumptions: readonly string[]; open?: boolean }) {
  const styles = useStyles2(getStyles);
  return (
    assumptions.length > 0 && (
      <details className={styles.details} open={open}>
        <summary>Assumptions</summary>
        <Sentences label="Assumptions" sentences={assumptions} />
      </details>
    )
  );
}

const getStyles = (theme: GrafanaTheme2) => ({
  verdict: css({ margin: 0, '> :first-child': { marginRight: theme.spacing(0.75) } }),
  list: css({ margin: 0, paddingLeft: theme.spacing(2.5), color: theme.colors.text.secondary }),
  details: css({
    ...theme.typography.bodySmall,
    color: theme.colors.text.secondary,
    summary: {
      display: 'list-item',
      width: 'fit-content',
      padding: theme.spacing(0.5, 0),
      cursor: 'pointer',
      '&:focus-visible': { outline: `2px solid ${theme.colors.primary.border}`, outlineOffset: 2 },
    },
  }),
});
