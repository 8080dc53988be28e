import { Button, Stack, Text } from '@grafana/ui';
import { LookLabel } from '../../../charts/status/look-label';
import type { RunDetail } from '../../../core/api/run-replies';
import { describeCauses, formatRate, nameOfAim, PURPOSE_WORDS } from '../../../core/testing/run-words';
import { deliveredRatio } from '../../../core/testing/search/bracket-steps';
import type { Trial } from '../../../core/testing/trial/trial';
import { formatPercent } from '../../../core/base/units';
import { UNKNOWN } from '../../../core/base/words';
import { Meter } from '../../components/meter';
import { Section } from '../../components/section';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';
import { VERDICT_LOOKS } from '../../shared/runs/looks';
import { type Column, FoldingTable } from './folding-table';
import { TrialEvidence } from './trial-evidence';

type Row = Trial & { number: number; isOpen: boolean; time?: string };

/** The track is what was offered, and the bar what was delivered. */
function DeliveredShare({ trial }: { trial: Trial }) {
  const ratio = deliveredRatio(trial);
  if (ratio === null) {
    return UNKNOWN;
  }
  return (
    <Stack alignItems="center" justifyContent="flex-end">
      <div style={{ width: 72 }}>
        <Meter ratio={ratio} tone={VERDICT_LOOKS[trial.verdict].tone} />
      </div>
      <span style={{ minWidth: '5ch' }}>{formatPercent(ratio)}</span>
    </Stack>
  );
}

const COLUMNS: Array<Column<Row>> = [
  {
    title: 'Trial',
    cell: ({ number, isOpen }) => (
      <Button
        variant="secondary"
        fill="text"
        size="sm"
        icon={isOpen ? 'angle-down' : 'angle-right'}
        aria-label={`Evidence of trial ${number}`}
        aria-expanded={isOpen}
        style={{ paddingInline: 0, minWidth: 36 }}
        onClick={() => setQueryParams({ trial: isOpen ? undefined : String(number) }, 'replace')}
      >
        {number}
      </Button>
    ),
  },
  { title: 'For', cell: (trial) => <span style={{ whiteSpace: 'nowrap' }}>{nameOfAim(trial)}</span> },
  {
    title: 'Purpose',
    cell: ({ purpose, time }) => `${PURPOSE_WORDS[purpose]}${time ? ` ${time}` : ''}`,
    isMinor: true,
  },
  { title: 'Producers', cell: ({ producers }) => producers, isNumber: true, isMinor: true },
  { title: 'Offered', cell: ({ target, evidence }) => formatRate(target, evidence.offered), isNumber: true },
  { title: 'Delivered', cell: ({ target, delivered }) => formatRate(target, delivered), isNumber: true, isMinor: true },
  { title: 'Share delivered', cell: (trial) => <DeliveredShare trial={trial} />, isNumber: true, isMinor: true },
  {
    title: 'Verdict',
    cell: ({ verdict, causes }) => (
      <Stack wrap="wrap" rowGap={0} columnGap={1}>
        <LookLabel look={VERDICT_LOOKS[verdict]} />
        {causes.length > 0 && <Text color="secondary">{describeCauses(causes)}</Text>}
      </Stack>
    ),
  },
];

/** `?trial=N` opens that trial's evidence. */
export function TrialsSection({ run: { trials, status, request, replay } }: { run: RunDetail }) {
  const open = Number(useQueryParams().get('trial'));
  const rows = trials
    .map((trial, index) => ({
      ...trial,
      number: index + 1,
      isOpen: open === index + 1,
      time: replay?.steps[index]?.time,
    }))
    .reverse();
  if (request.kind === 'load' && trials[0] && !trials[0].addedWorkers) {
    return (
      <Section title="Evidence">
        <TrialEvidence trial={trials[0]} />
      </Section>
    );
  }
  return (
    <Section
      title="Trials"
      badge={
        rows.length > 0 && (
          <Text color="secondary" variant="bodySmall">
            Newest first. Rates are per broker.
          </Text>
        )
      }
    >
      {rows.length === 0 ? (
        <Text color="secondary">
          {status === 'running' ? 'No trial has ended yet.' : 'It ended before any trial did.'}
        </Text>
      ) : (
        <FoldingTable
          label="Trials"
          columns={COLUMNS}
          rows={rows}
          keyOf={({ number }) => number}
          detailsOf={(row) => row.isOpen && <TrialEvidence trial={row} />}
        />
      )}
    </Section>
  );
}
