import { PanelPlugin } from '@grafana/data';
import { UNIT_CHOICES, SCOPE_CHOICES, SPACING_CHOICES } from '../charts/region/views';
import { DEFAULT_STALE_AFTER_SECONDS, type Options, SafeRegionPanel } from './safe-region-panel';

export const plugin = new PanelPlugin<Options>(SafeRegionPanel).setPanelOptions((builder) =>
  builder
    .addRadio({ path: 'unit', name: 'Rate', defaultValue: 'messages', settings: { options: UNIT_CHOICES } })
    .addRadio({ path: 'scope', name: 'Figures', defaultValue: 'broker', settings: { options: SCOPE_CHOICES } })
    .addRadio({ path: 'axis', name: 'Rate axis', defaultValue: 'linear', settings: { options: SPACING_CHOICES } })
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
