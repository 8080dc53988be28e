import { Key } from './key';
import { type LegendProps, useRegionEntries } from './key-entries';

/** The key of a safe region. */
export function Legend(props: LegendProps) {
  return <Key entries={useRegionEntries(props)} />;
}
