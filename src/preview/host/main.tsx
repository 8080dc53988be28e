import './boot';
import { ThemeContext, type AppPlugin } from '@grafana/data';
import { config, setBackendSrv } from '@grafana/runtime';
import { Alert, ErrorBoundaryAlert, GlobalStyles, PortalContainer } from '@grafana/ui';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Route, Routes, useLocation } from 'react-router';
import { messageOf } from '../../core/base/failure';
import { backend, offerDataSources } from './backend';
import { Chrome } from './chrome';
import { loadPlugin } from './load-plugin';
import { Page } from './page';
import { PanelView } from './panel-view';
import { followLink, HostRouter } from './router';

function Pages({ plugin }: { plugin: AppPlugin }) {
  const { root: Root, configPages, meta } = plugin;
  const { pathname: path } = useLocation();
  const app = Root && <Root meta={meta} basename={path} path={path} query={{}} onNavChanged={() => undefined} />;
  const configuration = configPages?.map(({ id, body: Body }) => <Body key={id} plugin={plugin} query={{}} />);
  return (
    <Routes>
      <Route path={`/a/${meta.id}/*`} element={app} />
      <Route path={`/plugins/${meta.id}`} element={<Page>{configuration}</Page>} />
      <Route path="/panel" element={<PanelView />} />
      <Route path="*" element={<Page pageNav={{ text: 'Not in the preview' }}>This page belongs to Grafana.</Page>} />
    </Routes>
  );
}

function show(page: ReactNode) {
  createRoot(document.getElementById('root')!).render(
    <ThemeContext.Provider value={config.theme2}>
      <GlobalStyles />
      <HostRouter>
        <Chrome>
          <ErrorBoundaryAlert>{page}</ErrorBoundaryAlert>
        </Chrome>
      </HostRouter>
      <PortalContainer />
    </ThemeContext.Provider>,
  );
}

setBackendSrv(backend);
offerDataSources((window as { previewDataSources?: object[] }).previewDataSources ?? []);
document.addEventListener('click', followLink);
loadPlugin().then(
  (plugin) => show(<Pages plugin={plugin} />),
  (error) => show(<Alert title="The plugin did not load">{messageOf(error)}</Alert>),
);
