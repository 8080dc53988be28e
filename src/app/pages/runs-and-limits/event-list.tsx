import { DONE } from '../../../core/api/event-words';
import type { AuditEvent } from '../../../core/api/run-replies';
import { useRunner } from '../../api/polling';
import { type DataColumn, DataTable } from '../../components/data-table';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { formatTime } from '../../shared/runs/words';
import { Paged, type ListProps, Nothing } from './paged';

const EVENT_COLUMNS: Array<DataColumn<AuditEvent>> = [
  {
    header: 'What',
    width: '40%',
    leads: true,
    cell: ({ action, runId, limitId, detail }) => (
      <>
        {DONE[action]}{' '}
        {runId === null ? (
          limitId !== null && `limit ${limitId}`
        ) : (
          <AppLink href={links.run(runId)}>{`run ${runId}`}</AppLink>
        )}
        {detail && ` (${detail})`}
      </>
    ),
  },
  { header: 'Cluster', cell: ({ cluster }) => cluster },
  { header: 'Who', cell: ({ by }) => by },
  { header: 'When', cell: ({ at }) => formatTime(at) },
];

export function EventList({ cluster, page }: ListProps) {
  return (
    <Paged
      polled={useRunner('events', { cluster, page }, { keepsPrevious: true })}
      empty={
        <Nothing what="record" cluster={cluster}>
          Who starts or stops a run, and who changes a limit, is noted here.
        </Nothing>
      }
    >
      {(events) => (
        <DataTable label="Record" columns={EVENT_COLUMNS} rows={events} keyOf={(event) => JSON.stringify(event)} />
      )}
    </Paged>
  );
}
