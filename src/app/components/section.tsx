import { css, cx } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Beside the title. */
  badge?: ReactNode;
  /** Less room between its parts. */
  dense?: boolean;
  /** It has little to say, so that stands beside its title, on one line where there is room. */
  line?: boolean;
  children: ReactNode;
}

/** A titled box that looks like a dashboard's panel. */
export function Section({ title, badge, dense = false, line = false, children }: Props) {
  const styles = useStyles2(getStyles, dense);
  return (
    <section aria-label={title} className={cx(styles.section, line && styles.line)}>
      <header className={styles.header}>
        <Text element="h2" variant="h6">
          {title}
        </Text>
        {!line && badge}
      </header>
      {children}
      {line && badge}
    </section>
  );
}

const getStyles = (theme: GrafanaTheme2, dense: boolean) => ({
  section: css({
    display: 'flex',
    flexDirection: 'column',
    gap: theme.spacing(dense ? 0.5 : 1.5),
    minWidth: 0,
    padding: theme.spacing(1.5, 2, dense ? 1.5 : 2),
    overflowWrap: 'anywhere',
    background: theme.components.panel.background,
    border: `1px solid ${theme.components.panel.borderColor}`,
    borderRadius: theme.shape.radius.default,
  }),
  line: css({
    flexFlow: 'row wrap',
    alignItems: 'baseline',
    alignContent: 'start',
    gap: theme.spacing(0.5, 2),
    padding: theme.spacing(1, 2),
    '> :nth-child(2)': { flex: '1 1 240px' },
  }),
  header: css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    justifyContent: 'space-between',
    gap: theme.spacing(1),
  }),
});
