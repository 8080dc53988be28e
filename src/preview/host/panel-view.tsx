import {
  createDataFrame,
  type DataFrameDTO,
  type DataQueryError,
  type DataQueryRequest,
  dateTime,
  getPanelOptionsWithDefaults,
  LoadingState,
  type PanelPlugin,
  type PanelProps,
  standardEditorsRegistry,
} from '@grafana/data';
import { PanelChrome } from '@grafana/ui';
import { useEffect, useState } from 'react';
import app from '../../plugin.json';

declare const System: { import(url: string): Promise<{ plugin: PanelPlugin }> };

/** What a dashboard would hand to the panel. A page sends it as the detail of a `show-panel` event on the window. */
interface Showing {
  targets: DataQueryRequest['targets'];
  frames: DataFrameDTO[];
  errors?: DataQueryError[];
  fromMs: number;
  toMs: number;
  width: number;
  height: number;
  options?: Record<string, unknown>;
}

function Panel({ plugin, showing }: { plugin: PanelPlugin; showing: Showing }) {
  const { targets, frames, errors, fromMs, toMs, width, height } = showing;
  const [from, to] = [dateTime(fromMs), dateTime(toMs)];
  const timeRange = { from, to, raw: { from, to } };
  const state = errors ? LoadingState.Error : LoadingState.Done;
  const data = { state, errors, timeRange, series: frames.map(createDataFrame), request: { targets } };
  const { options } = getPanelOptionsWithDefaults({
    plugin,
    currentOptions: showing.options ?? {},
    currentFieldConfig: { defaults: {}, overrides: [] },
    isAfterPluginChange: false,
  });
  const Body = plugin.panel!;
  const props = { data, timeRange, timeZone: 'utc', options } as PanelProps;
  return (
    <div data-testid="panel" style={{ width, margin: 16 }}>
      <PanelChrome title="Safe region" width={width} height={height}>
        {(innerWidth, innerHeight) => <Body {...props} width={innerWidth} height={innerHeight} />}
      </PanelChrome>
    </div>
  );
}

/** The built panel plugin in a dashboard's frame. The preview has no data source, so whoever opens it brings the data. */
export function PanelView() {
  const [plugin, setPlugin] = useState<PanelPlugin>();
  const [showing, setShowing] = useState<Showing>();
  useEffect(() => {
    // Grafana registers the options' editors, and reading the defaults looks them up.
    standardEditorsRegistry.setInit(() =>
      ['boolean', 'number', 'radio'].map((id) => ({ id, name: id, editor: () => null })),
    );
    void System.import(`/public/plugins/${app.id}/panel/module.js`).then((module) => setPlugin(module.plugin));
    const show = (event: Event) => setShowing((event as CustomEvent<Showing>).detail);
    window.addEventListener('show-panel', show);
    return () => window.removeEventListener('show-panel', show);
  }, []);
  if (!plugin) {
    return null;
  }
  return showing ? <Panel plugin={plugin} showing={showing} /> : <p>The panel waits for data.</p>;
}
