import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Text, useStyles2 } from '@grafana/ui';
import type { ReactNode } from 'react';

export interface DataColumn<Row> {
  header: string;
  cell(row: Row): ReactNode;
  width?: number | string;
  /** In a narrow page it takes a line of its own, without its header. */
  leads?: boolean;
}

export function known<T>(value: T | null, format: (value: T) => ReactNode): ReactNode {
  return value === null ? <Text color="secondary">unknown</Text> : format(value);
}

interface Props<Row> {
  label: string;
  columns: Array<DataColumn<Row>>;
  rows: Row[];
  keyOf(row: Row): string;
}

/** A table whose rows become cards in a narrow page, so that no figure is out of sight on a phone. */
export function DataTable<Row>({ label, columns, rows, keyOf }: Props<Row>) {
  return (
    <table aria-label={label} className={useStyles2(getStyles)}>
      <thead>
        <tr>
          {columns.map(({ header, width }) => (
            <th key={header} scope="col" style={{ width }}>
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ header, cell, leads }) => (
              <td key={header} data-header={leads ? undefined : header}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const getStyles = (theme: GrafanaTheme2) => {
  const header = { ...theme.typography.bodySmall, color: theme.colors.text.secondary };
  return css({
    width: '100%',
    tableLayout: 'fixed',
    overflowWrap: 'anywhere',
    'th, td': { padding: theme.spacing(1, 2, 1, 0), textAlign: 'left', '&:last-child': { paddingRight: 0 } },
    th: { ...header, fontWeight: theme.typography.fontWeightMedium },
    'tbody tr': { borderTop: `1px solid ${theme.colors.border.weak}` },
    '@container (max-width: 859px)': {
      thead: { display: 'none' },
      'tbody tr': {
        display: 'grid',
        gridTemplateColumns: 'repeat(auto-fill, minmax(96px, 1fr))',
        gap: theme.spacing(0.5, 1.5),
        padding: theme.spacing(1.5, 0),
      },
      td: { padding: 0, gridColumn: '1 / -1' },
      'td[data-header]': {
        gridColumn: 'auto',
        '&::before': { ...header, display: 'block', content: 'attr(data-header)' },
      },
    },
  });
};
