import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { formatPercentAgainst, formatThreshold } from '../../base/units';
import { type Limit, PROFILE_NAMES, ROUNDING_RATIO } from '../../capacity/limit';
import { awaitsAcceptance } from '../../capacity/utilization';
import { changedSettings, clientsOf, type Workload } from '../../capacity/workload';
import { boundOf } from './brackets';
import { type ComparedPart, type Comparison, isClosed, placeOf } from './compare';

export const regressionCheckSchema = outputObject({ id: 'RegressionCheck' }, () => ({
  failBelow: z.number(),
  outcome: z.enum(['passed', 'failed', 'unknown']).describe('Only `passed` lets a pipeline go on.'),
  reasons: z.array(z.string()),
}));
export type RegressionCheck = z.infer<typeof regressionCheckSchema>;

interface Objection {
  outcome: 'failed' | 'unknown';
  reason: string;
}

const untold = (reason: string): Objection[] => [{ outcome: 'unknown', reason }];

/** More of these always costs the brokers more. Any other setting can flatter a cluster in either direction. */
const COSTS: Partial<Record<keyof Workload, (workload: Workload) => number>> = {
  acks: ({ acks }) => Number(acks === 'all'),
  clients: (workload) => Number(clientsOf(workload) === 'java'),
  idempotent: ({ idempotent }) => Number(idempotent),
  replicationFactor: ({ replicationFactor }) => replicationFactor,
  consumerGroups: ({ consumerGroups }) => consumerGroups,
};

function ofWorkload({ workload: before }: Limit, { workload: after }: Limit, name: string): Objection[] {
  if (!before || !after) {
    const lacking = before ? name : 'The baseline';
    return before === after ? [] : untold(`${lacking} names no workload, so the two tests may differ.`);
  }
  const easier = changedSettings(before, after).filter((key) => !COSTS[key] || COSTS[key](after) < COSTS[key](before));
  return easier.length > 0
    ? untold(`The workload of ${name} differs in ${easier.join(', ')}, and may be easier. Search with the baseline's.`)
    : [];
}

function ofTrialLength(baseline: Limit, limit: Limit, name: string): Objection[] {
  const [before, after] = [baseline.profile, limit.profile];
  const isShorter =
    before && after
      ? PROFILE_NAMES.indexOf(after) < PROFILE_NAMES.indexOf(before)
      : (after === 'quick' || awaitsAcceptance(limit)) && before !== 'quick' && !baseline.provisional;
  return isShorter ? untold(`${name} had shorter trials than the baseline, which can flatter a cluster.`) : [];
}

/** Sizes within 5% count as one. Larger messages at the same pace are no gain, so the lower of the two ratios counts. */
function gainBySize({ limits }: Comparison, part: ComparedPart, index: number): number {
  const found = boundOf(limits[index]!.limit, part)!;
  return 'messageBytes' in found ? Math.max(1, found.messageBytes / part.messageBytes!) : 1;
}

function ofPart(comparison: Comparison, part: ComparedPart, index: number, failBelow: number): Objection[] {
  const { name, limit } = comparison.limits[index]!;
  const [before, after] = [part.cells[0], part.cells[index]];
  const at = `At ${placeOf(part)}`;
  if (!before || !after) {
    return before ? untold(`${at}, ${name} was not tested.`) : [];
  }
  const keeps = (rate: number, of: number) => (rate / of) * ROUNDING_RATIO >= failBelow;
  const low = after.low / gainBySize(comparison, part, index);
  const share = `${at}, ${name} keeps ${formatPercentAgainst(low / before.low, failBelow)} (threshold: ${formatThreshold(failBelow)})`;
  if (!keeps(low, before.low)) {
    return isClosed(after) || !keeps(after.high ?? Infinity, before.low)
      ? [{ outcome: 'failed', reason: `${share}.` }]
      : untold(`${share}, though its bracket is not closed.`);
  }
  // A ceiling stays at-least wherever the boundary comes first, so what the baseline reached is all there is to keep.
  const isUnreachedCeiling = part.target !== 'point' && before.high === null;
  if (!isClosed(before) && !isUnreachedCeiling && !keeps(low, before.high ?? Infinity)) {
    return untold(`${share}, but the baseline's bracket is not closed, so its limit may be far higher.`);
  }
  return boundOf(limit, part)!.inconsistent ? untold(`${share}, but it also failed at a lower rate.`) : [];
}

/** Whether every later limit is shown to keep this share of all of the first, in a test that was no easier. */
export function checkRegression(comparison: Comparison, failBelow: number): RegressionCheck {
  const baseline = comparison.limits[0]!.limit;
  const objections = comparison.limits
    .slice(1)
    .flatMap(({ name, limit }, at) => [
      ...ofWorkload(baseline, limit, name),
      ...ofTrialLength(baseline, limit, name),
      ...comparison.parts.flatMap((part) => ofPart(comparison, part, at + 1, failBelow)),
    ]);
  const [failed, unknown] = [
    objections.filter(({ outcome }) => outcome === 'failed'),
    objections.filter(({ outcome }) => outcome === 'unknown'),
  ];
  const gravestFirst = [...failed, ...unknown];
  return {
    failBelow,
    outcome: gravestFirst[0]?.outcome ?? 'passed',
    reasons: gravestFirst.map(({ reason }) => reason),
  };
}
