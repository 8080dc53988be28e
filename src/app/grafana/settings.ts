import manifest from '../../plugin.json';

export const PLUGIN_ID = manifest.id;

/** The plugin's `jsonData`. The token is in `secureJsonData`, which only Grafana's proxy can read. */
export interface AppSettings {
  runnerUrl?: string;
}
