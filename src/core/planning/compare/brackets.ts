import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import { isSameSize } from '../../capacity/boundary';
import { type Ceiling, CLOSED_RATIO, type Limit, type Point, boundSchema } from '../../capacity/limit';
import { formatBytes } from '../../base/units';

export const rateRangeSchema = outputObject(
  {
    id: 'RateRange',
    description:
      'Where one part of a limit truly lies, per broker: from the highest safe rate up to the lowest congested one.',
  },
  () => ({
    low: z.number(),
    high: z.number().nullable().describe('Null if the search did not reach the limit.'),
    bound: boundSchema,
  }),
);
export type RateRange = z.infer<typeof rateRangeSchema>;

export const partSchema = outputObject({ id: 'Part' }, () => ({
  target: z.enum(['point', 'bytes-out', 'batches']),
  messageBytes: z.number().nullable().describe('The payload size of a point.'),
  label: z.string(),
  unit: z.enum(['bytes', 'batches']),
}));
export type Part = z.infer<typeof partSchema>;

const rate = z.number().nullish();
const ratesSchema = z.object({ messagesPerSecond: rate, bytesOutPerSecond: rate, batchesPerSecond: rate });

/** A limit file's trials are whatever its writer put there. */
const trialSchema = z.object({
  target: z.string(),
  messageBytes: z.number(),
  verdict: z.string(),
  delivered: ratesSchema.nullish(),
  evidence: z.object({ offered: ratesSchema }),
});

const RATES = { point: 'messagesPerSecond', 'bytes-out': 'bytesOutPerSecond', batches: 'batchesPerSecond' } as const;

/** The bracket's upper end as a multiple of its lower. Without the trials, it is as wide as a search leaves it. */
function widthOf({ trials = [] }: Limit, { target }: Part, low: number, messageBytes?: number): number {
  const key = RATES[target];
  const own = trials
    .flatMap((trial) => trialSchema.safeParse(trial).data ?? [])
    .filter((trial) => trial.target === target && (messageBytes ?? trial.messageBytes) === trial.messageBytes);
  const safe = own.findLast(({ verdict, delivered }) => verdict === 'safe' && delivered?.[key] === low);
  const above = own
    .flatMap(({ verdict, evidence }) => (verdict === 'congested' ? (evidence.offered[key] ?? []) : []))
    .filter((offered) => offered > Math.max(low, safe?.evidence.offered[key] ?? low));
  return above.length > 0 ? Math.min(...above) / low : CLOSED_RATIO;
}

/** The point or ceiling that stands for a part. Of points equally near in size, the lowest does. */
export function boundOf(
  { points, ceilings }: Limit,
  { target, messageBytes: size }: Part,
): Point | Ceiling | undefined {
  if (size === null) {
    return ceilings?.[target === 'batches' ? 'batches' : 'bytesOut'];
  }
  const distanceOf = ({ messageBytes }: Point) => Math.abs(messageBytes - size);
  return points
    .filter(({ messageBytes }) => isSameSize(messageBytes, size))
    .sort((a, b) => distanceOf(a) - distanceOf(b) || a.messagesPerSecond - b.messagesPerSecond)[0];
}

export function spanOf(limit: Limit, part: Part): RateRange | null {
  const found = boundOf(limit, part);
  if (!found) {
    return null;
  }
  // A point is in payload, so that a change of codec or batching shows as what clients gain or lose.
  const [low, width] =
    'perSecond' in found
      ? [found.perSecond, widthOf(limit, part, found.perSecond)]
      : [
          found.messagesPerSecond * found.messageBytes,
          widthOf(limit, part, found.messagesPerSecond, found.messageBytes),
        ];
  return { low, high: found.bound === 'measured' ? low * width : null, bound: found.bound };
}

/** Every size and ceiling that any of the limits has. */
export function partsOf(limits: readonly Limit[]): Part[] {
  const sizes: number[] = [];
  for (const { points } of limits) {
    const earlier = [...sizes];
    const own = new Set(points.map(({ messageBytes }) => messageBytes));
    sizes.push(...[...own].filter((size) => !earlier.some((known) => isSameSize(size, known))));
  }
  const parts: Part[] = [
    ...sizes
      .sort((a, b) => a - b)
      .map((size): Part => ({ target: 'point', messageBytes: size, label: formatBytes(size), unit: 'bytes' })),
    { target: 'bytes-out', messageBytes: null, label: 'Bytes out', unit: 'bytes' },
    { target: 'batches', messageBytes: null, label: 'Batches', unit: 'batches' },
  ];
  return parts.filter((part) => limits.some((limit) => spanOf(limit, part)));
}

/** The same limit with its points in payload, as they are compared, so that a chart shows what the figures say. */
export function inPayload(limit: Limit): Limit {
  const points = limit.points.map((point) => ({
    ...point,
    bytesPerSecond: point.messagesPerSecond * point.messageBytes,
  }));
  return { ...limit, points };
}
