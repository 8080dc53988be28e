import { chmod } from 'node:fs/promises';
import { build } from 'esbuild';

await build({
  entryPoints: { cli: 'src/runner/cli.ts', worker: 'src/runner/workers/worker.ts' },
  outdir: 'dist/runner',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Native modules cannot be bundled, so every package is loaded from node_modules.
  packages: 'external',
  logLevel: 'warning',
});
await chmod('dist/runner/cli.js', 0o755);
