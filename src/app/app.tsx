import type { AppRootProps } from '@grafana/data';
import { LinkButton } from '@grafana/ui';
import { Route, Routes, useParams } from 'react-router';
import { AlertsPage } from './alerts/alerts-page';
import { QueriesProvider } from './api/queries-provider';
import { ClusterPage } from './cluster/cluster-page';
import { ClustersPage } from './clusters/clusters-page';
import { Empty } from './components/empty';
import { BannerSlot, Page } from './components/page';
import { WelcomePage } from './configuration/welcome-page';
import { links } from './links';
import { NewTestPage } from './new-test/new-test-page';
import { PlanPage } from './plan/plan-page';
import { RunPage } from './run/run-page';
import { RunningBanner } from './running/running-banner';
import { RunsPage } from './runs/runs-page';
import type { AppSettings } from './settings';
import { useQueryParams } from './use-query-params';

/** Alerts link to `?cluster=NAME`, which can hold any name. */
function ClusterOrClusters() {
  const inQuery = useQueryParams().get('cluster');
  const name = useParams().name ?? inQuery;
  return name ? <ClusterPage key={name} name={name} /> : <ClustersPage />;
}

function RunOfAddress() {
  const { id = '' } = useParams();
  return <RunPage key={id} id={id} />;
}

function NoSuchPage() {
  return (
    <Page>
      <Empty title="There is no such page" button={<LinkButton href={links.clusters()}>See all clusters</LinkButton>} />
    </Page>
  );
}

/** Grafana mounts this under /a/<id>/*, inside its own router. */
export function App({ meta }: AppRootProps<AppSettings>) {
  if (!meta.jsonData?.runnerUrl) {
    return <WelcomePage />;
  }
  return (
    <QueriesProvider>
      <BannerSlot.Provider value={<RunningBanner />}>
        <Routes>
          <Route index element={<ClusterOrClusters />} />
          <Route path="clusters/:name?" element={<ClusterOrClusters />} />
          <Route path="new-test" element={<NewTestPage />} />
          <Route path="runs" element={<RunsPage />} />
          <Route path="runs/:id" element={<RunOfAddress />} />
          <Route path="plan" element={<PlanPage />} />
          <Route path="alerts" element={<AlertsPage />} />
          <Route path="*" element={<NoSuchPage />} />
        </Routes>
      </BannerSlot.Provider>
    </QueriesProvider>
  );
}
