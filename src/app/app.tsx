import type { AppRootProps } from '@grafana/data';
import { LinkButton } from '@grafana/ui';
import { Navigate, Route, Routes, useLocation, useParams } from 'react-router';
import { QueriesProvider } from './api/polling';
import { Empty } from './components/empty';
import { BannerSlot, Page } from './components/page';
import type { AppSettings } from './grafana/settings';
import { links } from './navigation/links';
import { useQueryParams } from './navigation/use-query-params';
import { AlertsPage } from './pages/alerts/alerts-page';
import { ClusterPage } from './pages/cluster/cluster-page';
import { ClustersPage } from './pages/clusters/clusters-page';
import { ComparePage } from './pages/compare/compare-page';
import { WelcomePage } from './pages/configuration/welcome-page';
import { NewTestPage } from './pages/new-test/new-test-page';
import { PlanPage } from './pages/plan/plan-page';
import { RunPage } from './pages/run/run-page';
import { RunsAndLimitsPage } from './pages/runs-and-limits/runs-and-limits-page';
import { RunningBanner } from './shared/runs/running-banner';

/** Alerts link to `?cluster=NAME`, which can hold any name. */
function ClusterOrClusters() {
  const inQuery = useQueryParams().get('cluster');
  const name = useParams().name ?? inQuery;
  return name ? <ClusterPage key={name} name={name} /> : <ClustersPage />;
}

/** Grafana's menu has no entry at the app's own address, so a page there would have neither a title nor a place. */
function Home() {
  return <Navigate replace to={{ pathname: 'clusters', search: useLocation().search }} />;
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
          <Route index element={<Home />} />
          <Route path="clusters/:name?" element={<ClusterOrClusters />} />
          <Route path="new-test" element={<NewTestPage />} />
          <Route path="runs" element={<RunsAndLimitsPage />} />
          <Route path="runs/compare" element={<ComparePage />} />
          <Route path="runs/:id" element={<RunOfAddress />} />
          <Route path="plan" element={<PlanPage />} />
          <Route path="alerts" element={<AlertsPage />} />
          <Route path="*" element={<NoSuchPage />} />
        </Routes>
      </BannerSlot.Provider>
    </QueriesProvider>
  );
}
