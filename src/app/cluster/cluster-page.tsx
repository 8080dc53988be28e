import { Combobox, EmptyState, InlineField, Stack } from '@grafana/ui';
import type { ReactNode } from 'react';
import { FailureAlert } from '../api/failure-alert';
import { useClusters, useClusterStatus } from '../api/polling';
import { Loading } from '../components/loading';
import { ClusterView } from './cluster-view';
import { chooseCluster, useClusterParam } from './use-cluster-param';

function Cluster({ name }: { name: string }): ReactNode {
  const { answer, failure } = useClusterStatus(name);
  return (
    <>
      {failure && <FailureAlert failure={failure} />}
      {answer ? <ClusterView answer={answer} failure={failure} /> : !failure && <Loading />}
    </>
  );
}

export function ClusterPage() {
  const { answer, failure } = useClusters();
  // The runner lists the worst first, which is the one to open with.
  const names = answer?.value.clusters.map((cluster) => cluster.name) ?? [];
  const name = useClusterParam(names[0]);

  if (!answer) {
    return failure ? <FailureAlert failure={failure} /> : <Loading />;
  }
  const known = name !== undefined && names.includes(name);
  if (failure && !known) {
    return <FailureAlert failure={failure} />;
  }
  if (names.length === 0) {
    return (
      <EmptyState variant="not-found" hideImage message="The runner watches no clusters">
        Add one under <code>clusters</code> in its config file, and start it again.
      </EmptyState>
    );
  }
  return (
    <Stack direction="column" gap={1}>
      <InlineField label="Cluster" htmlFor="cluster" shrink>
        <Combobox
          id="cluster"
          width={30}
          placeholder="Choose a cluster"
          // By name, so that the options keep their places as states change.
          options={names.toSorted().map((value) => ({ value, label: value }))}
          value={known ? name : null}
          onChange={({ value }) => chooseCluster(value)}
        />
      </InlineField>
      {known ? (
        <Cluster key={name} name={name} />
      ) : (
        <EmptyState variant="not-found" hideImage message={`The runner has no cluster named "${name}"`}>
          Choose another one above.
        </EmptyState>
      )}
    </Stack>
  );
}
