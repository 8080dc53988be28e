import { countedBytesOf } from '../core/capacity/boundary';
import type { Ceiling, Limit, Point } from '../core/capacity/limit';
import { spokenName } from '../core/capacity/use-words';
import { withBound, describeCeilings } from '../core/capacity/words';
import { describeCauses, formatRate, nameOfAim, PURPOSE_WORDS } from '../core/testing/run-words';
import type { Trial } from '../core/testing/trial/trial';
import { formatBytes, formatBytesPerSecond, formatCount, formatPercent } from '../core/base/units';
import { capitalized, orUnknown } from '../core/base/words';
import { type Column, Table } from './parts';

interface LimitPart {
  name: string;
  rate: string;
  messages?: string;
  size?: string;
  source?: Point | Ceiling;
}

function describeBound({ source }: LimitPart): string {
  const { causes = [], limitingBroker, inconsistent, note } = source ?? {};
  return [
    causes.length > 0 &&
      `At a higher rate: ${describeCauses(causes)}${limitingBroker ? ` on ${spokenName(limitingBroker)}` : ''}.`,
    inconsistent && 'A lower rate failed where a higher one passed.',
    note,
  ]
    .filter(Boolean)
    .join(' ');
}

const BOUND_WORDS = { measured: 'Measured', 'at-least': 'Not reached' };

const LIMIT_COLUMNS: Array<Column<LimitPart>> = [
  { header: 'At', cell: ({ name }) => name },
  {
    header: 'Rate',
    kind: 'number',
    cell: ({ rate }) => <strong>{rate}</strong>,
  },
  { header: 'Messages', kind: 'number', cell: ({ messages }) => messages },
  { header: 'Counted as', kind: 'number', cell: ({ size }) => size },
  { header: 'Limit', cell: ({ source }) => source && BOUND_WORDS[source.bound] },
  { header: 'Remarks', kind: 'prose', cell: describeBound },
];

/** Without a limit, these are the points so far, and no ceiling has been looked for. */
export function LimitTable({ points, limit }: { points: Point[]; limit: Limit | null }) {
  const rows: LimitPart[] = [
    ...points.map((point) => ({
      name: formatBytes(point.messageBytes),
      rate: withBound(point, formatBytesPerSecond(point.bytesPerSecond)),
      messages: `${formatCount(point.messagesPerSecond)}/s`,
      size: formatBytes(countedBytesOf(point)),
      source: point,
    })),
    ...(limit ? describeCeilings(limit) : []).map(({ name, rate, ceiling }) => ({ name, rate, source: ceiling })),
  ];
  return <Table label="Rates per broker" columns={LIMIT_COLUMNS} rows={rows} />;
}

const TRIAL_COLUMNS: Array<Column<Trial>> = [
  { header: '#', kind: 'number', cell: (_trial, index) => index + 1 },
  { header: 'For', cell: nameOfAim },
  { header: 'Purpose', cell: ({ purpose }) => PURPOSE_WORDS[purpose] },
  { header: 'Producers', kind: 'number', cell: ({ producers }) => producers },
  { header: 'Offered', kind: 'number', cell: ({ target, evidence }) => formatRate(target, evidence.offered) },
  { header: 'Delivered', kind: 'number', cell: ({ target, delivered }) => formatRate(target, delivered) },
  { header: 'Idle', kind: 'number', cell: ({ evidence }) => orUnknown(evidence.lowestHandlerIdleRatio, formatPercent) },
  {
    header: 'p99',
    kind: 'number',
    cell: ({ evidence }) => orUnknown(evidence.latencyP99Ms, (ms) => `${formatCount(ms)} ms`),
  },
  {
    header: 'Verdict',
    kind: 'prose',
    cell: ({ verdict, causes, findings }) => (
      <>
        <strong className={verdict}>{capitalized(verdict)}</strong> {describeCauses(causes)}
        {findings[0] && <div className="muted">{findings[0].message}</div>}
      </>
    ),
  },
];

export function TrialTable({ trials }: { trials: Trial[] }) {
  return <Table label="Every trial" columns={TRIAL_COLUMNS} rows={trials} />;
}
