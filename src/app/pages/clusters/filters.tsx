import { Box, Button, Icon, Input, Stack } from '@grafana/ui';
import { LookLabel } from '../../../charts/status/look-label';
import { STATE_LOOKS } from '../../../charts/status/looks';
import type { ClusterRow } from '../../../core/api/replies';
import { STATES, type State } from '../../../core/watch/status';
import { setQueryParams, useQueryParams } from '../../navigation/use-query-params';

/** The search and the states in the address. Each word must be in a cluster's name or labels, such as `team=data`. */
export function useFilter() {
  const query = useQueryParams();
  const search = query.get('search') ?? '';
  const words = search.toLowerCase().split(/\s+/);
  const states = STATES.filter((state) => query.get('state')?.split(',').includes(state));
  return {
    search,
    states,
    matches({ name, state, labels }: ClusterRow) {
      const text = [name, ...Object.entries(labels).map((pair) => pair.join('='))].join(' ').toLowerCase();
      return words.every((word) => text.includes(word)) && (states.length === 0 || states.includes(state));
    },
    toggle(state: State) {
      const next = states.includes(state) ? states.filter((other) => other !== state) : [...states, state];
      setQueryParams({ state: next.join(',') }, 'replace');
    },
    clear: () => setQueryParams({ search: undefined, state: undefined }, 'replace'),
  };
}

interface Props {
  filter: ReturnType<typeof useFilter>;
  clusters: ClusterRow[];
  current: boolean;
}

/** The buttons count every cluster, whatever the filters, so that none can hide a cluster in trouble. */
export function Filters({ filter: { search, states, toggle }, clusters, current }: Props) {
  return (
    <Stack wrap="wrap" alignItems="center" columnGap={2}>
      <Box grow={1} basis="200px" maxWidth={50}>
        <Input
          aria-label="Search by name or label"
          placeholder="Search by name or label"
          prefix={<Icon name="search" />}
          value={search}
          onChange={({ currentTarget }) => setQueryParams({ search: currentTarget.value }, 'replace')}
        />
      </Box>
      <Stack wrap="wrap" role="group" aria-label="Filter by state">
        {STATES.map((state) => {
          const count = clusters.filter((cluster) => cluster.state === state).length;
          const [look, isChosen] = [STATE_LOOKS[state], states.includes(state)];
          return (
            (count > 0 || isChosen) && (
              <Button
                key={state}
                variant={isChosen ? 'primary' : 'secondary'}
                fill={isChosen ? 'solid' : 'outline'}
                icon={isChosen ? 'filter' : undefined}
                aria-pressed={isChosen}
                onClick={() => toggle(state)}
              >
                {isChosen ? (
                  `${look.word}: ${count}`
                ) : (
                  <LookLabel look={{ ...look, word: `${look.word}: ${count}` }} muted={!current} />
                )}
              </Button>
            )
          );
        })}
      </Stack>
    </Stack>
  );
}
