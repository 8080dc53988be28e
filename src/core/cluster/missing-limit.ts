import type { Problem } from '../base/failure';
import { isUnread } from '../capacity/estimate';
import type { Evidence } from './evidence/evidence';

/** A cluster's limit, or what is known of why it has none. A judgment is one of these. */
export type LimitStatus = Pick<Evidence, 'limit' | 'limitFailure' | 'isLimitLost' | 'isSearching' | 'estimate'>;

/**
 * Why there is no limit, and what to do about it. `effect` continues the first sentence, as ", and so no line to cross"
 * does. "No limit yet" would send someone to search again whose limit file only has a typing mistake.
 */
export function whyNoLimit({ limitFailure, isLimitLost, isSearching, estimate }: LimitStatus, effect = ''): Problem {
  if (limitFailure !== undefined) {
    return { code: 'limit-unreadable', message: limitFailure };
  }
  if (isLimitLost) {
    const message = `The cluster has lost its limit${effect}. Restore it from a backup, import it, or search again.`;
    return { code: 'limit-lost', message };
  }
  // Whoever hears only of a search would load a cluster for want of a query.
  const cause = estimate && isUnread(estimate) && `It could not be estimated. ${estimate.problems[0]!.message}`;
  const next = isSearching ? 'A search for one is running.' : cause || 'Run a search, or name a limit in the config.';
  return { code: 'no-limit', message: `There is no limit yet${effect}. ${next}` };
}
