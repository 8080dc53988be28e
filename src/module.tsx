import { AppPlugin } from '@grafana/data';
import { App } from './app/app';
import { ConfigurationPage } from './app/pages/configuration/configuration-page';
import type { AppSettings } from './app/settings';

export const plugin = new AppPlugin<AppSettings>()
  .setRootPage(App)
  .addConfigPage({ id: 'configuration', title: 'Configuration', icon: 'cog', body: ConfigurationPage });
