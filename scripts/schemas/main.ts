import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemaFiles } from './files';

const [folder = join(__dirname, '../../schemas')] = process.argv.slice(2);
for (const [name, text] of Object.entries(schemaFiles())) {
  writeFileSync(join(folder, name), text);
}
