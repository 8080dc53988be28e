import { PanelPlugin } from '@grafana/data';
import { DEFAULT_STALE_AFTER_SECONDS, type Options, SafeRegionPanel } from './safe-region-panel';

export const plugin = new PanelPlugin<Options>(SafeRegionPanel).setPanelOptions((builder) =>
  builder.addBooleanSwitch({ path: 'showBrokers', name: 'A dot per broker', defaultValue: true }).addNumberInput({
    path: 'staleAfterSeconds',
    name: 'Not live after (seconds)',
    description: "Longer than the runner's watch interval, the scrape interval and the dashboard's refresh together.",
    defaultValue: DEFAULT_STALE_AFTER_SECONDS,
    settings: { min: 1, integer: true },
  }),
);
