import { freshnessOf } from '../api/freshness';
import { useRunner } from '../api/polling';
import { Loaded } from '../components/loaded';
import { Page } from '../components/page';
import { ClusterView } from './cluster-view';

export function ClusterPage({ name }: { name: string }) {
  return (
    <Page title={name}>
      <Loaded polled={useRunner('cluster', { cluster: name })}>
        {(status, contact) => <ClusterView status={status} freshness={freshnessOf(status, contact)} />}
      </Loaded>
    </Page>
  );
}
