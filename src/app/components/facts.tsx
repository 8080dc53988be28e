import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { Fragment } from 'react';

/** Labeled values. One without a value is left out. */
export function Facts({ facts }: { facts: Array<[label: string, value: string | null | undefined]> }) {
  const styles = useStyles2(getStyles);
  return (
    <dl className={styles}>
      {facts
        .filter(([, value]) => value)
        .map(([label, value], index) => (
          <Fragment key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'grid',
    gridTemplateColumns: 'max-content minmax(0, 1fr)',
    gap: theme.spacing(0.5, 2),
    margin: 0,
    dt: { color: theme.colors.text.secondary, fontWeight: theme.typography.fontWeightRegular },
    'dt, dd': { margin: 0, lineHeight: theme.typography.body.lineHeight },
  });
