import { LinkButton, Stack, Text, TextLink } from '@grafana/ui';
import type { ReactNode } from 'react';
import type { AuditEvent, RunRow } from '../../core/api/replies';
import { useRunner } from '../api/polling';
import { Empty } from '../components/empty';
import { links } from '../links';
import { LookLabel, lookOfRun } from '../run/looks';
import { type Column, RecordTable } from '../run/record-table';
import { describeDuration, describeOrder, describeTimeLeft, formatTime, nameOfRun } from '../run/words';
import { DONE } from './describe-event';
import { LimitCard } from './limit-card';
import { Paged } from './paged';

/** Limits are cards, so fewer fit a page. */
const LIMITS_A_PAGE = 5;

interface Props {
  cluster: string | undefined;
  page: number;
}

/** For names, which may be long and have no spaces. */
const Breakable = ({ children }: { children: ReactNode }) => (
  <span style={{ overflowWrap: 'anywhere' }}>{children}</span>
);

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

const runColumns = (inTouch: boolean): Array<Column<RunRow>> => [
  {
    title: 'Run',
    cell: (run) => (
      <Stack direction="column" gap={0} alignItems="flex-start">
        <TextLink href={links.run(run.id)} inline={false}>
          <Breakable>{nameOfRun(run)}</Breakable>
        </TextLink>
        <Text color="secondary" variant="bodySmall">
          {describeOrder(run.request)}
        </Text>
      </Stack>
    ),
  },
  { title: 'Status', cell: (run) => <LookLabel look={lookOfRun(run, inTouch)} /> },
  { title: 'Result', cell: ({ limitId }) => limitId !== null && `Limit ${limitId}`, isMinor: true },
  { title: 'Started', cell: ({ startedAt }) => formatTime(startedAt) },
  { title: 'By', cell: ({ startedBy }) => <Breakable>{startedBy}</Breakable>, isMinor: true },
  { title: 'Trials', cell: ({ trialCount }) => trialCount, isNumber: true, isMinor: true },
  {
    title: 'Time',
    cell: (run) => describeDuration(run) ?? (inTouch && describeTimeLeft(run)),
    isNumber: true,
    isMinor: true,
  },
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
      {(runs, inTouch) => <RecordTable label="Runs" columns={runColumns(inTouch)} rows={runs} keyOf={({ id }) => id} />}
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

const EVENT_COLUMNS: Array<Column<AuditEvent>> = [
  { title: 'When', cell: ({ at }) => formatTime(at) },
  { title: 'Who', cell: ({ by }) => <Breakable>{by}</Breakable> },
  {
    title: 'What',
    cell: ({ action, runId, limitId, detail }) => (
      <Breakable>
        {DONE[action]}{' '}
        {runId === null ? `limit ${limitId}` : <TextLink href={links.run(runId)}>{`run ${runId}`}</TextLink>}
        {detail && ` (${detail})`}
      </Breakable>
    ),
  },
  { title: 'Cluster', cell: ({ cluster }) => <Breakable>{cluster}</Breakable>, isMinor: true },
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
        <RecordTable label="Record" columns={EVENT_COLUMNS} rows={events} keyOf={(event) => JSON.stringify(event)} />
      )}
    </Paged>
  );
}
