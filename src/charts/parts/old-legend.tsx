import { type LegendProps, useRegionEntries } from '../region/region-legend';
import { Key } from './key';

/** The key of a safe region. */
export function Legend(props: LegendProps) {
  return <Key entries={useRegionEntries(props)} />;
}
