import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';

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
