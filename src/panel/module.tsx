import { PanelPlugin } from '@grafana/data';
import { DEFAULT_STALE_AFTER_SECONDS, type Options, SafeRegionPanel } from './safe-region-panel';

const UNITS = [
  { value: 'messages' as const, label: 'Messages/s' },
  { value: 'bytes' as const, label: 'MB/s' },
];
const SCOPES = [
  { value: 'broker' as const, label: 'Per broker' },
  { value: 'cluster' as const, label: 'Whole cluster' },
];

export const plugin = new PanelPlugin<Options>(SafeRegionPanel).setPanelOptions((builder) =>
  builder
    .addRadio({ path: 'unit', name: 'Rate', defaultValue: 'messages', settings: { options: UNITS } })
    .addRadio({ path: 'scope', name: 'Figures', defaultValue: 'broker', settings: { options: SCOPES } })
    .addBooleanSwitch({
      path: 'showBrokers',
      name: 'A dot per broker',
      defaultValue: true,
      showIf: ({ scope }) => scope === 'broker',
    })
    .addNumberInput({
      path: 'staleAfterSeconds',
      name: 'Not live after (seconds)',
      description: "Longer than the runner's watch interval, the scrape interval and the dashboard's refresh together.",
      defaultValue: DEFAULT_STALE_AFTER_SECONDS,
      settings: { min: 1, integer: true },
    }),
);
