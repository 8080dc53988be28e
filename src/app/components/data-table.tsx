import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import { Button, Icon, Text, useStyles2 } from '@grafana/ui';
import { type ReactNode, useState } from 'react';

const SHOWN_AT_FIRST = 12;

export interface DataColumn<Row> {
  header: string;
  cell(row: Row): ReactNode;
  width?: number | string;
  /** In a narrow page it takes a line of its own, without its header. */
  leads?: boolean;
  /** Makes its header a button. `direction` is null while the table goes by another column. */
  sort?: { direction: 'ascending' | 'descending' | null; onSort(): void };
}

export function known<T>(value: T | null, format: (value: T) => ReactNode): ReactNode {
  return value === null ? <Text color="secondary">unknown</Text> : format(value);
}

interface Props<Row> {
  label: string;
  columns: Array<DataColumn<Row>>;
  rows: Row[];
  keyOf(row: Row): string;
  /** What a row is, in the plural. With it, a long table shows its first rows and a button for the rest. */
  foldsAs?: string;
}

/** A table whose rows become cards in a narrow page, so that no figure is out of sight on a phone. */
export function DataTable<Row>({ label, columns, rows, keyOf, foldsAs }: Props<Row>) {
  const [showsAll, setShowsAll] = useState(false);
  const isLong = foldsAs !== undefined && rows.length > SHOWN_AT_FIRST;
  return (
    <>
      <table
        aria-label={label}
        className={useStyles2(
          getStyles,
          columns.some(({ sort }) => sort),
        )}
      >
        <thead>
          <tr>
            {columns.map(({ header, width, sort }) => (
              <th key={header} scope="col" style={{ width }} aria-sort={sort?.direction ?? undefined}>
                {sort ? (
                  <button type="button" onClick={sort.onSort}>
                    {header}
                    {sort.direction && (
                      <Icon name={sort.direction === 'ascending' ? 'arrow-up' : 'arrow-down'} size="sm" />
                    )}
                  </button>
                ) : (
                  header
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(isLong && !showsAll ? rows.slice(0, SHOWN_AT_FIRST) : rows).map((row) => (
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
      {isLong && (
        <div>
          <Button variant="secondary" size="sm" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? `Show only the first ${SHOWN_AT_FIRST}` : `Show all ${rows.length} ${foldsAs}`}
          </Button>
        </div>
      )}
    </>
  );
}

const getStyles = (theme: GrafanaTheme2, sorts: boolean) => {
  const header = { ...theme.typography.bodySmall, color: theme.colors.text.secondary };
  return css({
    width: '100%',
    tableLayout: 'fixed',
    overflowWrap: 'anywhere',
    'th, td': { padding: theme.spacing(1, 2, 1, 0), textAlign: 'left', '&:last-child': { paddingRight: 0 } },
    th: { ...header, fontWeight: theme.typography.fontWeightMedium },
    'th button': {
      minHeight: 24,
      padding: 0,
      border: 0,
      background: 'none',
      font: 'inherit',
      color: 'inherit',
      textAlign: 'inherit',
      '&:hover': { textDecoration: 'underline' },
    },
    'th[aria-sort]': { color: theme.colors.text.primary },
    'tbody tr': { borderTop: `1px solid ${theme.colors.border.weak}` },
    '@container (max-width: 859px)': {
      'thead tr': { display: sorts ? 'flex' : 'none', flexWrap: 'wrap', columnGap: theme.spacing(2) },
      th: { width: 'auto !important', padding: 0 },
      'tbody tr': {
        display: 'grid',
        gridTemplateColumns: 'repeat(auto-fit, minmax(96px, 1fr))',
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
