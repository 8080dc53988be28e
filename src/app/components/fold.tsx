import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Icon, Stack, Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  hint: string;
  /** How it starts. */
  open?: boolean;
  children: ReactNode;
}

/** Unlike Grafana's Collapse, it keeps its fields mounted while closed, so the form goes on checking them. */
export function Fold({ title, hint, open, children }: Props) {
  return (
    <details className={useStyles2(getStyles)} open={open}>
      <summary>
        <Icon name="angle-right" size="lg" />
        <Stack direction="column" gap={0}>
          <Text weight="medium">{title}</Text>
          <Text color="secondary" variant="bodySmall">
            {hint}
          </Text>
        </Stack>
      </summary>
      <Stack direction="column" gap={2}>
        {children}
      </Stack>
    </details>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    paddingTop: theme.spacing(1.5),
    borderTop: `1px solid ${theme.colors.border.weak}`,
    // Grafana's elements inherit this, and inheritance does not pass through a details element.
    '> *': { boxSizing: 'border-box' },
    summary: {
      display: 'flex',
      gap: theme.spacing(0.5),
      cursor: 'pointer',
      borderRadius: theme.shape.radius.default,
      '&::-webkit-details-marker': { display: 'none' },
      '&:focus-visible': { outline: `2px solid ${theme.colors.primary.main}`, outlineOffset: 2 },
      svg: { flexShrink: 0, marginTop: 2 },
    },
    '&[open] > summary': { marginBottom: theme.spacing(2), svg: { transform: 'rotate(90deg)' } },
  });
