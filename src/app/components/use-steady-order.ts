import { useState } from 'react';
import { type Ranking, steadyOrder } from '../../core/base/steady-order';

/**
 * The rows by their rank, kept in place from one answer to the next while figures only wobble. Both arguments must keep
 * their identity between renders. Another ranking starts afresh.
 */
export function useSteadyOrder<Row>(rows: readonly Row[], ranking: Ranking<Row>): Row[] {
  const [held, setHeld] = useState(() => ({ rows, ranking, ordered: steadyOrder(rows, ranking) }));
  if (held.rows === rows && held.ranking === ranking) {
    return held.ordered;
  }
  const ordered = steadyOrder(rows, ranking, held.ranking === ranking ? held.ordered : []);
  setHeld({ rows, ranking, ordered });
  return ordered;
}
