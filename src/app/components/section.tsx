import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Beside the title. */
  badge?: ReactNode;
  /** Less room between its parts. */
  dense?: boolean;
  children: ReactNode;
}

/** A titled box that looks like a dashboard's panel. */
export function Section({ title, badge, dense = false, children }: Props) {
  const styles = useStyles2(getStyles, dense);
  return (
    <section aria-label={title} className={styles.section}>
      <header className={styles.header}>
        <Text element="h2" variant="h6">
          {title}
        </Text>
        {badge}
      </header>
      {children}
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, dense: boolean) => ({
  section: css({
    display: 'flex',
    flexDirection: 'column',
    gap: theme.spacing(dense ? 0.5 : 1.5),
    minWidth: 0,
    padding: theme.spacing(1.5, 2, 2),
    overflowWrap: 'anywhere',
    background: theme.components.panel.background,
    border: `1px solid ${theme.components.panel.borderColor}`,
    borderRadius: theme.shape.radius.default,
  }),
  header: css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    justifyContent: 'space-between',
    gap: theme.spacing(1),
  }),
});
