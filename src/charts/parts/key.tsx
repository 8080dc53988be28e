import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import type { KeyEntry } from '../region/region-legend';
import { KeyList } from './legend';

/** What a chart's symbols mean. */
export function Key({ entries }: { entries: KeyEntry[] }) {
  return <KeyList entries={entries} className={useStyles2(getStyles)} />;
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    display: 'flex',
    flexWrap: 'wrap',
    gap: theme.spacing(0, 1.5),
    minHeight: 22,
    margin: 0,
    listStyle: 'none',
    fontSize: theme.typography.bodySmall.fontSize,
    li: { display: 'flex', alignItems: 'center', gap: theme.spacing(0.25) },
    svg: { flexShrink: 0 },
  });
