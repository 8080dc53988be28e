import { areaSymbol, type LegendEntry, lineSymbol, Legend } from '../parts/legend';
import { usePalette } from '../parts/palette';
import { Shape, type MarkKind } from '../parts/shape';
import { REGION_OPACITY, SOFT_DASHES } from './region-plot';
import type { Stretch } from './stretches';

/** The lines and the traffic are named on the chart, and a limit's points on hover. */
const MARK_NAMES: Partial<Record<MarkKind, string>> = {
  broker: 'Each broker',
  planned: 'Planned',
  unplanned: "On today's brokers",
  safe: 'Safe trial',
  congested: 'Congested trial',
  inconclusive: 'Inconclusive trial',
  'settled-measured': 'Settled, not yet a limit',
  'settled-at-least': 'Settled as at least, not yet a limit',
};

interface Props {
  kinds: MarkKind[];
  stretches: Stretch[];
  /** What comes first. */
  lead?: LegendEntry[];
  hasEstimate?: boolean;
}

/** Names only what is on the chart and has no label there. */
export function RegionLegend({ kinds, stretches, lead = [], hasEstimate }: Props) {
  const palette = usePalette();
  const entries = [...lead];
  for (const [kind, name] of Object.entries(MARK_NAMES) as Array<[MarkKind, string]>) {
    if (kinds.includes(kind)) {
      entries.push([name, <Shape key={kind} kind={kind} />]);
    }
  }
  if (stretches.some(({ soft }) => soft)) {
    entries.push(['Not measured firmly', lineSymbol(palette.muted, 2, SOFT_DASHES)]);
  }
  if (hasEstimate) {
    entries.push(['Where the limit may lie', areaSymbol(palette.headroom, REGION_OPACITY * 2)]);
  }
  return entries.length > 0 && <Legend entries={entries} />;
}
