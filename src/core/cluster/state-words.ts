/** What people read in place of a state's code. The command line, the pages and the panel all take it from here. */
import type { Ratio } from '../capacity/ratio';
import type { State } from './conditions/states';

/** For a state as a whole, where no one cluster's figures are at hand. */
export const STATE_WORDS: Record<State, string> = {
  congested: 'Congested',
  'near-limit': 'Near or over limit',
  degraded: 'Degraded',
  unknown: 'Unknown',
  'low-headroom': 'Low headroom',
  ok: 'OK',
};

/** `binding` is the resource that runs out first. */
export function stateWordOf(state: State, binding: Pick<Ratio, 'value' | 'soft' | 'fullWithin'> | null): string {
  if (state !== 'near-limit' || !binding) {
    return STATE_WORDS[state];
  }
  // As its figure is rounded: 100.3% reads 100%.
  const percent = Math.round(binding.value * 100);
  if (percent > 100) {
    return binding.soft.length > 0 ? 'May be over limit' : 'Over limit';
  }
  return percent === 100 ? 'At limit' : binding.fullWithin === 'hours' ? 'Disk filling up' : 'Near limit';
}
