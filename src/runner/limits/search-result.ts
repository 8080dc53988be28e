import { decideActivation } from '../../core/limit/activation';
import type { Limit } from '../../core/limit/limit';
import type { StoredLimit } from '../store/limits';
import type { Store } from '../store/store';

/** Keeps a complete search's limit, and activates it if that cannot weaken what the cluster is judged by. */
export function storeSearchResult(
  store: Store,
  cluster: string,
  limit: Limit,
  isOfStudy = false,
): { stored: StoredLimit; activated: boolean; reason: string } {
  return store.durably(() => {
    const earlierId = limit.runId ? store.limits.foundBy(limit.runId) : null;
    if (earlierId !== null) {
      const stored = store.limits.require(earlierId);
      return { stored, activated: stored.active, reason: 'It was stored before the run was interrupted.' };
    }
    const { activate, reason } = decideActivation(store.limits.active(cluster)?.limit, limit, isOfStudy);
    const added = store.limits.add(cluster, limit, limit.runId);
    return {
      stored: activate ? store.limits.activate(added.id, `search ${limit.runId}`) : added,
      activated: activate,
      reason,
    };
  });
}
