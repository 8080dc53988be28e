import { z } from 'zod';
import { outputObject, outputSchema } from '../../base/output-schema';
import {
  CLOSED_RATIO,
  LEAST_P99_MS,
  type Limit,
  ROUNDING_RATIO,
  withoutTrials,
  limitSchema,
} from '../../capacity/limit';
import { formatBytesPerSecond, formatCount, formatPercent } from '../../base/units';
import { listNames } from '../../base/words';
import { boundOf, type Part, partsOf, type RateRange, spanOf, partSchema, rateRangeSchema } from './brackets';
import { findDifferences, differenceSchema } from './differences';

export const MOST_COMPARED = 6;
/** Brackets that are no further apart than this differ as two searches of one cluster do. */
const NOISE_RATIO = 1.05;
/** A p99 varies more than a rate does. The tables show any change, and the summary one beyond this. */
const TELLING_P99_RATIO = 1.25;

const namedLimitSchema = outputObject({ id: 'NamedLimit' }, () => ({
  name: z.string().describe('For people.'),
  limit: limitSchema,
}));
export type NamedLimit = z.infer<typeof namedLimitSchema>;

const changeSchema = outputSchema(
  { id: 'Change', description: '`unknown`: a bracket is open or wide, and so could hide a real difference.' },
  () => z.enum(['higher', 'lower', 'same', 'unknown']),
);
export type Change = z.infer<typeof changeSchema>;

const cellSchema = outputObject({ id: 'Cell' }, () => ({
  ...rateRangeSchema.shape,
  ratio: z
    .number()
    .nullable()
    .describe("Of the safe end to the first limit's. Both are null for the first itself, and where it lacks the part."),
  change: changeSchema.nullable(),
  produceP99Ms: z.number().nullable().describe("The brokers' own, at the safe end. Null where the limit has none."),
  produceP99Ratio: z
    .number()
    .nullable()
    .describe("To the first limit's. Null for the first, and unless both have one."),
}));
export type Cell = z.infer<typeof cellSchema>;

const comparedPartSchema = outputObject({ id: 'ComparedPart' }, () => ({
  ...partSchema.shape,
  cells: z.array(cellSchema.nullable()).describe('One for each limit. Null where it lacks the part.'),
}));
export type ComparedPart = z.infer<typeof comparedPartSchema>;

export const comparisonSchema = outputObject({ id: 'Comparison' }, () => ({
  limits: z.array(namedLimitSchema).describe('The first is the baseline. They are without their trials.'),
  parts: z.array(comparedPartSchema),
  findings: z
    .array(z.object({ name: z.string(), change: z.union([changeSchema, z.literal('mixed')]), summary: z.string() }))
    .describe('One for each limit after the first.'),
  differences: z.array(differenceSchema),
  assumptions: z.array(z.string()),
}));
export type Comparison = z.infer<typeof comparisonSchema>;

/** A point is what was delivered, which can be a little under what was offered. */
export const isClosed = ({ low, high }: RateRange) => high !== null && high <= low * CLOSED_RATIO * NOISE_RATIO;

export function changeOf(before: RateRange, after: RateRange): Change {
  const liesOver = (upper: RateRange, lower: RateRange) =>
    upper.low > (lower.high ?? Infinity) * NOISE_RATIO * ROUNDING_RATIO;
  if (liesOver(after, before) || liesOver(before, after)) {
    return after.low > before.low ? 'higher' : 'lower';
  }
  return isClosed(before) && isClosed(after) ? 'same' : 'unknown';
}

/** "+12%". */
export const formatChange = (ratio: number) => `${ratio < 0.995 ? '−' : '+'}${formatPercent(Math.abs(ratio - 1))}`;

/** "60 to 63 MB/s", "at least 9,000/s". */
export function formatSpan({ low, high }: RateRange, { unit }: Part): string {
  const format = (rate: number) => (unit === 'bytes' ? formatBytesPerSecond(rate) : `${formatCount(rate)}/s`);
  if (high === null) {
    return `at least ${format(low)}`;
  }
  const unitOf = (text: string) => text.replace(/^[\d.,]+/, '');
  const [from, to] = [format(low), format(high)];
  return `${unitOf(from) === unitOf(to) ? from.replace(unitOf(from), '') : from} to ${to}`;
}

/** "45 ms (+125%)". */
export function formatProduceP99({ produceP99Ms: ms, produceP99Ratio: ratio }: Cell): string | null {
  return ms === null ? null : `${formatCount(ms)} ms${ratio === null ? '' : ` (${formatChange(ratio)})`}`;
}

export const placeOf = ({ label, target }: Part) => (target === 'point' ? label : `the ${target} ceiling`);

function describeP99Changes(parts: readonly ComparedPart[], index: number): string {
  const changes = parts.flatMap(({ label, cells }) => {
    const ratio = cells[index]?.produceP99Ratio ?? 1;
    return Math.max(ratio, 1 / ratio) > TELLING_P99_RATIO
      ? `from ${formatCount(cells[0]!.produceP99Ms!)} to ${formatProduceP99(cells[index]!)} at ${label}`
      : [];
  });
  return changes.length > 0 ? ` Produce p99 went ${listNames(changes)}.` : '';
}

/** With another codec, clients can gain much while the brokers carry hardly more. Every other screen shows the latter. */
function describeCountedChanges(parts: readonly ComparedPart[], limits: readonly Limit[], index: number): string {
  const changes = parts.flatMap((part) => {
    const [before, after] = [limits[0]!, limits[index]!].map((limit) => boundOf(limit, part));
    const ratio = part.cells[index]?.ratio;
    if (!ratio || !before || !after || 'perSecond' in before || 'perSecond' in after) {
      return [];
    }
    const counted = after.bytesPerSecond / before.bytesPerSecond;
    return Math.max(counted / ratio, ratio / counted) > NOISE_RATIO ? `${formatChange(counted)} at ${part.label}` : [];
  });
  return changes.length > 0
    ? ` That is in payload. In bytes as brokers count them, after compression, it is ${listNames(changes)}.`
    : '';
}

function findingOn(parts: readonly ComparedPart[], named: readonly NamedLimit[], index: number) {
  const [baseline, name] = [named[0]!.name, named[index]!.name];
  const limits = named.map(({ limit }) => limit);
  const where = (change: Change) =>
    parts.flatMap((part) => {
      const cell = part.cells[index];
      const isReal = change === 'higher' || change === 'lower';
      return cell?.change === change ? placeOf(part) + (isReal ? ` (${formatChange(cell.ratio!)})` : '') : [];
    });
  const [lower, higher, same, unknown] = [where('lower'), where('higher'), where('same'), where('unknown')];
  const clauses = [
    lower.length > 0 && `is lower at ${listNames(lower)}`,
    higher.length > 0 && `is higher at ${listNames(higher)}`,
    same.length > 0 && `shows no real difference at ${listNames(same)}`,
  ].filter(Boolean);
  const hasOpenPoint = parts.some(({ target, cells }) => target === 'point' && cells[index]?.change === 'unknown');
  const unmoved = same.length > 0 && !hasOpenPoint ? 'same' : 'unknown';
  const change = lower.length > 0 ? (higher.length > 0 ? 'mixed' : 'lower') : higher.length > 0 ? 'higher' : unmoved;
  const said = clauses.join('; it ') || (unknown.length > 0 ? 'shows nothing certain' : 'has no size in common');
  const open = unknown.length > 0 ? ` An open bracket could hide a difference at ${listNames(unknown)}.` : '';
  return {
    name,
    change,
    summary: `Against ${baseline}, ${name} ${said}.${describeCountedChanges(parts, limits, index)}${open}${describeP99Changes(parts, index)}`,
  } as const;
}

function assumptionsOf(named: readonly NamedLimit[]): string[] {
  const those = (test: (limit: Limit) => unknown, what: string) => {
    const names = named.filter(({ limit }) => test(limit)).map(({ name }) => name);
    return names.length > 0 ? [`${what}: ${listNames(names)}.`] : [];
  };
  return [
    'Rates are per broker, whatever the size of the cluster. A point is in payload bytes.',
    `A difference is real only where the brackets are more than ${formatPercent(NOISE_RATIO - 1)} apart.`,
    ...those(
      ({ trials }) => !trials?.length,
      `Without trials, a bracket is taken to be ${formatPercent(CLOSED_RATIO - 1)} wide`,
    ),
    ...those(({ provisional }) => provisional, 'Measured with short trials, which can flatter a cluster'),
    ...those(({ workload, fingerprint }) => !workload || !fingerprint, 'The workload or fingerprint is not known'),
  ];
}

function produceP99Of(limit: Limit, part: Part): number | null {
  const found = boundOf(limit, part);
  return (found && 'messageBytes' in found ? found.produceP99Ms : null) ?? null;
}

/** Each limit against the first, part by part. */
export function compareLimits(named: readonly NamedLimit[]): Comparison {
  const limits = named.map(({ limit }) => limit);
  const parts = partsOf(limits).map((part): ComparedPart => {
    const spans = limits.map((limit) => spanOf(limit, part));
    const p99s = limits.map((limit) => produceP99Of(limit, part));
    const cells = spans.map((span, index): Cell | null => {
      const before = index > 0 ? spans[0] : null;
      const [p99BeforeMs = null, p99Ms = null] = [index > 0 ? p99s[0] : null, p99s[index]];
      return (
        span && {
          ...span,
          ratio: before ? span.low / before.low : null,
          change: before ? changeOf(before, span) : null,
          produceP99Ms: p99Ms,
          produceP99Ratio:
            p99Ms === null || p99BeforeMs === null
              ? null
              : Math.max(p99Ms, LEAST_P99_MS) / Math.max(p99BeforeMs, LEAST_P99_MS),
        }
      );
    });
    return { ...part, cells };
  });
  return {
    limits: named.map(({ name, limit }) => ({ name, limit: withoutTrials(limit) })),
    parts,
    findings: named.slice(1).map((_, at) => findingOn(parts, named, at + 1)),
    differences: findDifferences(limits),
    assumptions: assumptionsOf(named),
  };
}
