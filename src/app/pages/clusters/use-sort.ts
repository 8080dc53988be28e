import { useMemo } from 'react';
import type { ClusterRow } from '../../../core/api/cluster-replies';
import type { Ranking } from '../../../core/base/steady-order';
import { DISK_WARNING_SECONDS } from '../../../core/cluster/disks/due';
import { reachOfRatio, WORST_FIRST } from '../../../core/cluster/ranking';
import { byName } from '../../../core/metrics/nodes';
import { useSteadyOrder } from '../../components/use-steady-order';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';

interface Order extends Partial<Ranking<ClusterRow>> {
  /** That of a first click, which puts the worst first. */
  direction: 'ascending' | 'descending';
  /** Those without a value come last, in either direction. */
  isUnknown?(row: ClusterRow): boolean;
}

/** What is full, then what is about to be, then what is past the headroom line, and then by the forecast. */
function urgencyOf({ runsOut }: ClusterRow): number {
  const { event, inSeconds = null } = runsOut ?? {};
  if (inSeconds === null) {
    return 4;
  }
  return event === 'full' && inSeconds < DISK_WARNING_SECONDS ? Math.sign(inSeconds) : 2 + Math.sign(inSeconds);
}

/** An age saws up and down between two scrapes, so only a far older one passes. */
const AGE_SLACK_SECONDS = 60;

const ORDERS = {
  state: { direction: 'descending', ...WORST_FIRST },
  name: { direction: 'ascending' },
  'runs-out': {
    direction: 'ascending',
    isUnknown: ({ bindingResource }) => !bindingResource,
    groupOf: urgencyOf,
    // On a log scale, a time passes another once it is 3% sooner.
    figureOf: (row) => (row.runsOut?.inSeconds ? -Math.log(row.runsOut.inSeconds) : WORST_FIRST.figureOf(row)),
    reachOf: reachOfRatio,
  },
  utilization: {
    direction: 'descending',
    isUnknown: ({ utilization }) => !utilization,
    figureOf: ({ utilization }) => utilization?.binding.value ?? 0,
    reachOf: reachOfRatio,
  },
  'can-lose': {
    direction: 'ascending',
    isUnknown: ({ brokersItCanLose }) => brokersItCanLose === null,
    groupOf: ({ brokersItCanLose }) => brokersItCanLose ?? 0,
  },
  'data-age': {
    direction: 'descending',
    figureOf: ({ dataAgeSeconds }) => dataAgeSeconds ?? Number.MAX_SAFE_INTEGER,
    reachOf: (seconds) => seconds + AGE_SLACK_SECONDS,
  },
  'limit-age': {
    direction: 'descending',
    isUnknown: ({ limitAgeSeconds }) => limitAgeSeconds === null,
    figureOf: ({ limitAgeSeconds }) => limitAgeSeconds ?? 0,
    reachOf: (seconds) => seconds + AGE_SLACK_SECONDS,
  },
} satisfies Record<string, Order>;

export type SortKey = keyof typeof ORDERS;

function rankingOf({ isUnknown, groupOf, figureOf, reachOf }: Order, sign: number): Ranking<ClusterRow> {
  return {
    keyOf: ({ name }) => name,
    groupOf: (row) => (isUnknown?.(row) ? Number.MAX_SAFE_INTEGER : sign * (groupOf?.(row) ?? 0)),
    figureOf: (row) => sign * (figureOf?.(row) ?? 0),
    reachOf: reachOf ?? ((figure) => figure),
  };
}

/** The order in the address: `?sort=utilization`, or `?sort=-utilization` for the other way round. */
export function useSort(clusters: ClusterRow[]) {
  const asked = useQueryParams().get('sort') ?? '';
  const known = (Object.keys(ORDERS) as SortKey[]).find((each) => [each, `-${each}`].includes(asked));
  const [key, sign] = [known ?? 'state', known && asked.startsWith('-') ? -1 : 1];
  const ranking = useMemo(() => rankingOf(ORDERS[key], sign), [key, sign]);
  const steady = useSteadyOrder(clusters, ranking);
  const isAscending = (ORDERS[key].direction === 'ascending') === sign > 0;
  return {
    ordered: key === 'name' ? clusters.toSorted((a, b) => sign * byName(a, b)) : steady,
    /** For a column's header. */
    by: (column: SortKey) => ({
      direction: column === key ? (isAscending ? ('ascending' as const) : ('descending' as const)) : null,
      onSort() {
        const sort = column === key && sign > 0 ? `-${column}` : column;
        setQueryParams({ sort: sort === 'state' ? undefined : sort }, 'replace');
      },
    }),
  };
}
