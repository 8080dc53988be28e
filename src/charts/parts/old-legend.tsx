import { Key } from './key';
import { type LegendProps, useRegionEntries } from '../region/region-legend';

/** The key of a safe region. */
export function Legend(props: LegendProps) {
  return <Key entries={useRegionEntries(props)} />;
}
