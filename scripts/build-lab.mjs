// What `kafka-headroom demo` loads. It is apart from the runner, so that no other command pays for it.
import { copyFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { FOR_NODE } from './for-node.mjs';

await build({
  ...FOR_NODE,
  entryPoints: { demo: 'src/lab/demo/main.ts', supervisor: 'src/lab/supervisor/main.ts' },
  outdir: 'dist/lab',
});
await copyFile('src/lab/exporter-rules.yml', 'dist/lab/exporter-rules.yml');
