import { LinkButton, Stack, Text } from '@grafana/ui';
import { LookLabel } from '../../../charts/status/look-label';
import type { AuditEvent, RunRow } from '../../../core/api/replies';
import { describeDuration, nameOfRun } from '../../../core/run-words';
import { UNKNOWN } from '../../../core/words';
import { useRunner } from '../../api/polling';
import { type DataColumn, DataTable } from '../../components/data-table';
import { Empty } from '../../components/empty';
import { AppLink } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { LimitCard } from '../../shared/limits/limit-card';
import { DONE } from '../../shared/runs/describe-event';
import { lookOfRun, VERDICT_LOOKS } from '../../shared/runs/looks';
import { describeOrder, describeTimeLeft, formatTime } from '../../shared/runs/words';
import { Paged } from './paged';

/** Limits are cards, so fewer fit a page. */
const LIMITS_A_PAGE = 5;

interface Props {
  cluster: string | undefined;
  page: number;
}

function Nothing({ what, cluster, children }: { what: string; cluster: string | undefined; children: string }) {
  return (
    <Empty
      title={`No ${what} yet${cluster ? ` on ${cluster}` : ''}`}
      button={<LinkButton href={links.newTest({ cluster })}>Set up a test</LinkButton>}
    >
      {children}
    </Empty>
  );
}

function resultOf({ verdict, limitId }: RunRow) {
  if (verdict) {
    return <LookLabel look={VERDICT_LOOKS[verdict]} />;
  }
  return limitId === null ? <Text color="secondary">none</Text> : `Limit ${limitId}`;
}

const runColumns = (inTouch: boolean): Array<DataColumn<RunRow>> => [
  {
    header: 'Run',
    leads: true,
    cell: (run) => (
      <Stack direction="column" gap={0} alignItems="flex-start">
        <AppLink href={links.run(run.id)} inline={false} weight="medium">
          {nameOfRun(run)}
        </AppLink>
        <Text color="secondary" variant="bodySmall">
          {describeOrder(run.request)}
        </Text>
      </Stack>
    ),
  },
  { header: 'Status', width: '13%', cell: (run) => <LookLabel look={lookOfRun(run, inTouch)} /> },
  { header: 'Result', width: '14%', cell: resultOf },
  { header: 'Trials', width: '7%', cell: ({ trialCount }) => trialCount },
  { header: 'Started', width: '15%', cell: ({ startedAt }) => formatTime(startedAt) },
  { header: 'By', width: '13%', cell: ({ startedBy }) => startedBy },
  { header: 'Time', width: '12%', cell: (run) => describeDuration(run) ?? (inTouch ? describeTimeLeft(run) : UNKNOWN) },
];

export function RunList({ cluster, page }: Props) {
  return (
    <Paged
      polled={useRunner('runs', { cluster, page }, { keepsPrevious: true })}
      empty={
        <Nothing what="runs" cluster={cluster}>
          A search loads a test cluster until it congests, and so finds its limit.
        </Nothing>
      }
    >
      {(runs, inTouch) => <DataTable label="Runs" columns={runColumns(inTouch)} rows={runs} keyOf={({ id }) => id} />}
    </Paged>
  );
}

export function LimitList({ cluster, page }: Props) {
  return (
    <Paged
      polled={useRunner('limits', { cluster, page, pageSize: LIMITS_A_PAGE }, { keepsPrevious: true })}
      empty={
        <Nothing what="stored limits" cluster={cluster}>
          A search that completes gives one, and so does an import. A limit is listed under the cluster that it was
          measured on.
        </Nothing>
      }
    >
      {(rows, inTouch) => rows.map((row) => <LimitCard key={row.id} row={row} inTouch={inTouch} />)}
    </Paged>
  );
}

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

export function EventList({ cluster, page }: Props) {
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
