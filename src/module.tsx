import { AppPlugin } from '@grafana/data';
import { App } from './app/app';
import type { AppSettings } from './app/grafana/settings';
import { ConfigurationPage } from './app/pages/configuration/configuration-page';

export const plugin = new AppPlugin<AppSettings>()
  .setRootPage(App)
  .addConfigPage({ id: 'configuration', title: 'Configuration', icon: 'cog', body: ConfigurationPage });
