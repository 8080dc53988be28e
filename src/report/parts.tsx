import { Fragment, type ReactNode } from 'react';

export type Fact = [label: string, value: string | number | false | null | undefined];

/** One without a value is left out. */
export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl>
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value], index) => (
          <Fragment key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export interface Column<Row> {
  header: string;
  cell(row: Row, index: number): ReactNode;
  kind?: 'number' | 'prose';
}

/** In a narrow window it scrolls sideways, by keyboard too. */
export function Table<Row>({ label, columns, rows }: { label: string; columns: Array<Column<Row>>; rows: Row[] }) {
  return (
    <div className="scroll" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ header, kind }) => (
              <th key={header} scope="col" className={kind}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ header, cell, kind }) => (
                <td key={header} className={kind}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
