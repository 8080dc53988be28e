import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { useStyles2 } from '@grafana/ui';
import { Fragment, type ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  isNumber?: boolean;
  /** Left out where the page is narrow, so the details must hold it too. */
  isMinor?: boolean;
}

interface Props<Row> {
  label: string;
  columns: Array<Column<Row>>;
  rows: Row[];
  keyOf(row: Row): string | number;
  /** Shown under the row, across the table. */
  detailsOf(row: Row): ReactNode;
}

/** Rows that open to show details. Grafana's InteractiveTable would not let the address say which one is open. */
export function FoldingTable<Row>({ label, columns, rows, keyOf, detailsOf }: Props<Row>) {
  const styles = useStyles2(getStyles);
  const marksOf = ({ isNumber, isMinor }: Column<Row>) => ({ 'data-number': isNumber, 'data-minor': isMinor });
  return (
    <table aria-label={label} className={styles}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.title} scope="col" {...marksOf(column)}>
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const details = detailsOf(row);
          return (
            <Fragment key={keyOf(row)}>
              <tr data-open={details ? true : undefined}>
                {columns.map((column) => (
                  <td key={column.title} {...marksOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
              {details && (
                <tr data-details>
                  <td colSpan={columns.length}>{details}</td>
                </tr>
              )}
            </Fragment>
          );
        })}
      </tbody>
    </table>
  );
}

const getStyles = (theme: GrafanaTheme2) =>
  css({
    width: '100%',
    borderCollapse: 'collapse',
    overflowWrap: 'normal',
    fontVariantNumeric: 'tabular-nums',
    'th, td': { padding: theme.spacing(0.75, 1), borderBottom: `1px solid ${theme.colors.border.weak}` },
    th: { color: theme.colors.text.secondary, fontWeight: theme.typography.fontWeightMedium, whiteSpace: 'nowrap' },
    'tbody tr:last-child td': { borderBottom: 0 },
    '[data-number]': { textAlign: 'right', whiteSpace: 'nowrap' },
    '[data-open], [data-details]': { background: theme.colors.background.secondary },
    '[data-open] td': { borderBottomColor: 'transparent' },
    '[data-details] td': { padding: theme.spacing(0.5, 2, 2), overflowWrap: 'anywhere' },
    '@container (max-width: 760px)': {
      '[data-minor]': { display: 'none' },
      'th, td': { paddingInline: theme.spacing(0.5) },
    },
  });
