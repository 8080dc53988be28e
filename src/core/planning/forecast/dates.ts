/** A forecast's dates, and a few words for them. */

export const OUTCOMES = ['reached', 'crossing', 'no-crossing', 'unknown'] as const;

export interface Dates {
  outcome: (typeof OUTCOMES)[number];
  earliest: string | null;
  likely: string | null;
  latest: string | null;
  growthRatio: number | null;
}

export const formatGrowth = (ratio: number) => `${Number((ratio * 100).toPrecision(2))}%`;

export function describeGrowth({ outcome, growthRatio }: Dates): string {
  return growthRatio === null ? (outcome === 'no-crossing' ? 'none' : '') : formatGrowth(growthRatio);
}

export function describeWhen({ outcome, earliest, likely, latest }: Dates): string {
  const isOneDate = earliest === (latest ?? likely);
  const range = isOneDate ? '' : ` (${earliest} ${latest === null ? 'or later' : `to ${latest}`})`;
  const words = { reached: 'now', crossing: likely + range, 'no-crossing': 'not in sight', unknown: 'unknown' };
  return words[outcome];
}
