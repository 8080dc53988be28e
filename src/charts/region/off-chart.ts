import type { Ratio } from '../../core/capacity/ratio';
import { RESOURCES } from '../../core/capacity/resources';

/**
 * The chart shows only incoming traffic, so a dot deep in the safe region can stand beside a full disk. Another part of
 * the limit is worth a note at once. Any other resource has a fixed cost, and is worth one only past the headroom line.
 */
export function noteOffChart(
  { kind, value, fullWithin }: Pick<Ratio, 'kind' | 'value' | 'fullWithin'>,
  headroomRatio: number,
): string | null {
  const { label, source } = RESOURCES[kind];
  return kind !== 'boundary' && (source === 'limit' || value > headroomRatio || fullWithin)
    ? `This chart does not show what runs out first (${label}), so there is less room than the dot suggests.`
    : null;
}
