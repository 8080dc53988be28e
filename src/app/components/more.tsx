import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';

/** One quiet line, which opens to what few readers need. */
export function More({ summary, open, children }: { summary: string; open?: boolean; children: ReactNode }) {
  return (
    <details className={useStyles2(getStyles)} open={open}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    ...theme.typography.bodySmall,
    color: theme.colors.text.secondary,
    // Grafana's elements inherit this, and inheritance does not pass through a details element.
    '> *': { boxSizing: 'border-box' },
    '> summary': {
      display: 'list-item',
      width: 'fit-content',
      padding: theme.spacing(0.5, 0),
      cursor: 'pointer',
      '&:focus-visible': { outline: `2px solid ${theme.colors.primary.border}`, outlineOffset: 2 },
    },
  });
