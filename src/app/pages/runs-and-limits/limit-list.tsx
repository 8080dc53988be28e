import { useRunner } from '../../api/polling';
import { LimitCard } from '../../shared/limits/limit-card';
import { Paged, type ListProps, Nothing } from './paged';

/** Limits are cards, so fewer fit a page. */
const LIMITS_A_PAGE = 5;

export function LimitList({ cluster, page }: ListProps) {
  return (
    <Paged
      polled={useRunner('limits', { cluster, page, pageSize: LIMITS_A_PAGE }, { keepsPrevious: true })}
      empty={
        <Nothing what="stored limits" cluster={cluster}>
          A search that completes gives one, and so does an import. A limit is listed under the cluster that it was
          measured on.
        </Nothing>
      }
    >
      {(rows, inTouch) => rows.map((row) => <LimitCard key={row.id} row={row} inTouch={inTouch} />)}
    </Paged>
  );
}
