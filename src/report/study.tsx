import { formatBytes, formatBytesPerSecond } from '../core/base/units';
import { withBound } from '../core/capacity/words';
import type { StudyResult, StudyRow } from '../core/testing/study';
import { type Column, Section, Table } from './parts';

interface Props {
  study: StudyResult;
  sizesBytes: number[];
  /** The run whose report this is. */
  runId: string;
}

/** A row for each value of the factor, and a bar for each message size. */
export function Study({ study: { factor, rows, findings, assumptions }, sizesBytes, runId }: Props) {
  const highest = Math.max(...rows.flatMap(({ points }) => points.map((point) => point.payloadBytesPerSecond)));
  const columns: Array<Column<StudyRow>> = [
    { header: factor, cell: ({ value }) => <strong>{value}</strong> },
    { header: 'Run', cell: ({ runId: own }) => (own === runId ? 'this one' : own) },
    ...sizesBytes.map((size) => ({
      header: `${formatBytes(size)} messages`,
      cell({ points, status }: StudyRow) {
        const point = points.find(({ messageBytes }) => messageBytes === size);
        if (!point) {
          return <span className="muted">{status ?? 'not begun'}</span>;
        }
        const width = `${(100 * point.payloadBytesPerSecond) / highest}%`;
        return (
          <>
            {withBound(point, formatBytesPerSecond(point.payloadBytesPerSecond))}
            <div className={`bar ${point.bound}`} style={{ width }} />
          </>
        );
      },
    })),
  ];
  return (
    <Section title={`The limit against ${factor}`}>
      {findings.map((finding) => (
        <p key={finding}>{finding}</p>
      ))}
      <div className="study">
        <Table label="Study" columns={columns} rows={rows} />
      </div>
      <p className="muted">Rates in this table are payload per broker, before compression. {assumptions.join(' ')}</p>
    </Section>
  );
}
