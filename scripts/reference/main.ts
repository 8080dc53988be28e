import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alertsPage } from './alerts';
import { apiPage } from './api';
import { commandsPage } from './commands';
import { configurationPage } from './configuration';
import { seriesPage } from './series';

const PAGES = {
  'alerts.md': alertsPage,
  'api.md': apiPage,
  'commands.md': commandsPage,
  'configuration.md': configurationPage,
  'series.md': seriesPage,
};

const [folder = join(__dirname, '../../docs/reference')] = process.argv.slice(2);
for (const [name, write] of Object.entries(PAGES)) {
  writeFileSync(join(folder, name), write());
}
