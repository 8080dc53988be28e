import type { Problem } from '../base/failure';
import type { Evidence } from './evidence/evidence';

/** A cluster's limit, or what is known of why it has none. A judgment is one of these. */
export type LimitStatus = Pick<Evidence, 'limit' | 'limitFailure' | 'isLimitLost' | 'isSearching'>;

/**
 * Why there is no limit, and what to do about it. `effect` continues the first sentence, as ", and so no line to cross"
 * does. "No limit yet" would send someone to search again whose limit file only has a typing mistake.
 */
export function whyNoLimit({ limitFailure, isLimitLost, isSearching }: LimitStatus, effect = ''): Problem {
  if (limitFailure !== undefined) {
    return { code: 'limit-unreadable', message: limitFailure };
  }
  if (isLimitLost) {
    const message = `The cluster has lost its limit${effect}. Restore it from a backup, import it, or search again.`;
    return { code: 'limit-lost', message };
  }
  const next = isSearching ? 'A search for one is running.' : 'Run a search, or name a limit in the config.';
  return { code: 'no-limit', message: `There is no limit yet${effect}. ${next}` };
}
