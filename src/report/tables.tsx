import { countedBytesOf } from '../core/limit/boundary';
import type { Ceiling, Limit, Point, Traffic } from '../core/limit/limit';
import { rateSought } from '../core/search/bracket-steps';
import type { Target, Trial } from '../core/trial/trial';
import { formatBytes, formatBytesPerSecond, formatCount, formatPercent } from '../core/units';
import { type Column, Table } from './parts';

const known = <T,>(value: T | null, format: (value: T) => string) => (value === null ? 'unknown' : format(value));
const perSecond = (count: number) => `${formatCount(count)}/s`;

function formatRate(target: Target, traffic: Traffic | null): string {
  return known(traffic && rateSought(target, traffic), target === 'batches' ? perSecond : formatBytesPerSecond);
}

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
    causes.length > 0 && `A higher rate ran into ${causes.join(', ')}${limitingBroker ? ` on ${limitingBroker}` : ''}.`,
    inconsistent && 'A lower rate failed where a higher one passed.',
    note,
  ]
    .filter(Boolean)
    .join(' ');
}

const LIMIT_COLUMNS: Array<Column<LimitPart>> = [
  { header: 'At', cell: ({ name }) => name },
  {
    header: 'Rate',
    kind: 'number',
    cell: ({ rate, source }) => <strong>{source?.bound === 'at-least' ? `at least ${rate}` : rate}</strong>,
  },
  { header: 'Messages', kind: 'number', cell: ({ messages }) => messages },
  { header: 'Counted as', kind: 'number', cell: ({ size }) => size },
  { header: 'Bound', cell: ({ source }) => source?.bound },
  { header: 'Remarks', kind: 'prose', cell: describeBound },
];

export function LimitTable({
  points,
  ceilings,
  hasCeilings,
}: Pick<Limit, 'points' | 'ceilings'> & { hasCeilings: boolean }) {
  const ceiling = (name: string, source: Ceiling | undefined, format: (rate: number) => string): LimitPart[] =>
    hasCeilings ? [{ name, source, rate: source ? format(source.perSecond) : 'unchecked' }] : [];
  const rows: LimitPart[] = [
    ...points.map((point) => ({
      name: formatBytes(point.messageBytes),
      rate: formatBytesPerSecond(point.bytesPerSecond),
      messages: perSecond(point.messagesPerSecond),
      size: formatBytes(countedBytesOf(point)),
      source: point,
    })),
    ...ceiling('Bytes out', ceilings?.bytesOut, formatBytesPerSecond),
    ...ceiling('Batches', ceilings?.batches, perSecond),
  ];
  return <Table label="Rates per broker" columns={LIMIT_COLUMNS} rows={rows} />;
}

const AIMS = { 'bytes-out': 'Bytes out', batches: 'Batches' };

const TRIAL_COLUMNS: Array<Column<Trial>> = [
  { header: '#', kind: 'number', cell: (_trial, index) => index + 1 },
  {
    header: 'For',
    cell: ({ target, messageBytes }) => (target === 'point' ? formatBytes(messageBytes) : AIMS[target]),
  },
  { header: 'Purpose', cell: ({ purpose }) => purpose },
  { header: 'Producers', kind: 'number', cell: ({ producers }) => producers },
  { header: 'Offered', kind: 'number', cell: ({ target, evidence }) => formatRate(target, evidence.offered) },
  { header: 'Delivered', kind: 'number', cell: ({ target, delivered }) => formatRate(target, delivered) },
  { header: 'Idle', kind: 'number', cell: ({ evidence }) => known(evidence.lowestHandlerIdleRatio, formatPercent) },
  {
    header: 'p99',
    kind: 'number',
    cell: ({ evidence }) => known(evidence.latencyP99Ms, (ms) => `${formatCount(ms)} ms`),
  },
  {
    header: 'Verdict',
    kind: 'prose',
    cell: ({ verdict, causes, findings }) => (
      <>
        <strong className={verdict}>{verdict}</strong> {causes.join(', ')}
        {findings[0] && <div className="muted">{findings[0].message}</div>}
      </>
    ),
  },
];

export function TrialTable({ trials }: { trials: Trial[] }) {
  return <Table label="Every trial" columns={TRIAL_COLUMNS} rows={trials} />;
}
