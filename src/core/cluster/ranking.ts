/** The one order of clusters, for `check --all`, the API and the list. */
import { type Ranking, steadyOrder } from '../base/steady-order';
import type { Ratio } from '../capacity/ratio';
import { STATES } from './conditions/states';
import type { ClusterSummary } from './status';

type Ranked = Pick<ClusterSummary, 'name' | 'state' | 'hasFault' | 'bindingResource' | 'headroomRatio'>;

/** A ratio passes another once it is more than three points higher. Steady traffic wanders by less. */
export const reachOfRatio = (ratio: number) => ratio + 0.03;

/** A disk that is about to fill counts as full, or as at the headroom line, however empty it is now. */
function fullnessOf(binding: Ratio | null, headroomRatio: number): number {
  const soon = binding?.fullWithin && { hours: 1, days: headroomRatio }[binding.fullWithin];
  return binding ? Math.max(binding.value, soon ?? 0) : -1;
}

export const WORST_FIRST: Ranking<Ranked> = {
  keyOf: ({ name }) => name,
  // Most clusters are unknown only for want of a limit, and must not bury one that is short of headroom.
  groupOf: ({ state, hasFault }) => STATES.indexOf(state) + (hasFault ? 0 : STATES.length),
  figureOf: ({ bindingResource, headroomRatio }) => fullnessOf(bindingResource, headroomRatio),
  reachOf: reachOfRatio,
};

/** By state, and within a state the fullest first. With the `earlier` order, rows do not swap as figures wobble. */
export const worstFirst = <Row extends Ranked>(rows: readonly Row[], earlier?: readonly Row[]) =>
  steadyOrder<Row>(rows, WORST_FIRST, earlier);
