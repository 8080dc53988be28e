import type { Ratio } from '../../core/capacity/ratio';
import { RESOURCES } from '../../core/capacity/resources';

/**
 * The chart shows only incoming traffic, so a dot deep in the safe region can stand beside a full disk. Another part of
 * the limit is worth a note at once. Any other resource has a fixed cost, and is worth one only past the headroom line.
 * So is one busy broker, where the chart `hidesBrokers`.
 */
export function noteOffChart(
  { kind, value, fullWithin }: Pick<Ratio, 'kind' | 'value' | 'fullWithin'>,
  headroomRatio: number,
  hidesBrokers: boolean,
): string | null {
  const { label, source } = RESOURCES[kind];
  const isShort = value > headroomRatio || fullWithin;
  const hidden =
    kind === 'boundary' ? hidesBrokers && isShort && 'The busiest broker' : (source === 'limit' || isShort) && label;
  return hidden ? `${hidden} is not on this chart, and has less room than the dot suggests.` : null;
}
