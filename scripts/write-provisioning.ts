import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { provisioningFiles } from '../src/core/alerts/files';
import { dashboardFiles } from '../src/dashboards/files';

for (const [name, text] of Object.entries({ ...provisioningFiles(), ...dashboardFiles() })) {
  const path = join(__dirname, '../provisioning', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
