import { Button, Stack, Text } from '@grafana/ui';
import type { Clusters } from '../../../core/api/cluster-replies';
import { formatSeconds } from '../../../core/base/units';
import type { Contact } from '../../api/freshness';
import { useRunner } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { Page } from '../../components/page';
import { ClusterTable, isByLoad } from './cluster-table';
import { Filters } from './filters';
import { useFilter } from './use-filter';
import { useSort } from './use-sort';

function ClusterList({ list, contact }: { list: Clusters; contact: Contact }) {
  const filter = useFilter();
  const sort = useSort(list.clusters);
  const shown = sort.ordered.filter(filter.matches);
  return (
    <Stack direction="column" gap={1}>
      <Filters filter={filter} clusters={list.clusters} current={contact.inTouch} />
      {shown.length > 0 ? (
        <>
          <ClusterTable list={{ ...list, clusters: shown }} contact={contact} sortBy={sort.by} />
          <Text variant="bodySmall" color="secondary">
            The mark on a bar is the headroom line. The small graphs show the last{' '}
            {formatSeconds(list.sparklineSeconds)}.{' '}
            {shown.some(isByLoad) && '"By load" means that only the traffic was checked, and not the partitions.'}
          </Text>
        </>
      ) : (
        <Empty
          title="No cluster matches"
          button={
            <Button variant="secondary" onClick={filter.clear}>
              Clear the filters
            </Button>
          }
        />
      )}
    </Stack>
  );
}

export function ClustersPage() {
  const empty = ({ clusters }: Clusters) =>
    clusters.length === 0 && (
      <Empty title="The runner watches no clusters">
        Add one under <code>clusters</code> in its config file.
      </Empty>
    );
  return (
    <Page subTitle="How close each Kafka cluster is to its limit, and whether it can lose brokers right now.">
      <Loaded polled={useRunner('clusters', {})} empty={empty}>
        {(list, contact) => <ClusterList list={list} contact={contact} />}
      </Loaded>
    </Page>
  );
}
