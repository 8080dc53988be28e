import './boot';
import { ThemeContext, type AppPlugin } from '@grafana/data';
import { config, setBackendSrv } from '@grafana/runtime';
import { Alert, ErrorBoundaryAlert, GlobalStyles, PortalContainer } from '@grafana/ui';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../../core/failure';
import { backend } from './backend';
import { loadPlugin } from './load-plugin';
import { Page } from './page';

function pageOf(plugin: AppPlugin): ReactNode {
  const { root: Root, configPages, meta } = plugin;
  const path = location.pathname;
  if (path.startsWith('/plugins/')) {
    return (
      <Page>
        {configPages?.map(({ id, body: Body }) => (
          <Body key={id} plugin={plugin} query={{}} />
        ))}
      </Page>
    );
  }
  return Root && <Root meta={meta} basename={path} path={path} query={{}} onNavChanged={() => undefined} />;
}

function show(page: ReactNode) {
  createRoot(document.getElementById('root')!).render(
    <ThemeContext.Provider value={config.theme2}>
      <GlobalStyles />
      <ErrorBoundaryAlert>{page}</ErrorBoundaryAlert>
      <PortalContainer />
    </ThemeContext.Provider>,
  );
}

setBackendSrv(backend);
loadPlugin().then(
  (plugin) => show(pageOf(plugin)),
  (error) => show(<Alert title="The plugin did not load">{messageOf(error)}</Alert>),
);
