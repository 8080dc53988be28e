import { chmod, copyFile, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { build } from 'esbuild';
import { bundledLicenses } from './bundled-licenses.mjs';
import { FOR_NODE } from './for-node.mjs';

const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: { cli: 'src/runner/cli/main.ts', worker: 'src/worker/main.ts' },
  outdir: 'dist/runner',
  metafile: true,
});
await chmod('dist/runner/cli.js', 0o755);

// The Spark launcher submits this job, and ships the worker with these packages.
await copyFile('src/runner/testing/launchers/spark-job.py', 'dist/runner/spark-job.py');
const imported = metafile.outputs['dist/runner/worker.js'].imports.map(({ path }) => path);
const packages = imported
  .filter((path) => !isBuiltin(path) && !path.startsWith('.'))
  .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
await writeFile('dist/runner/worker-packages.json', JSON.stringify([...new Set(packages)]));

// Installed, the AWS SDK takes 28 MB. Its ES modules let all that is unused be left out.
const aws = await build({
  ...FOR_NODE,
  metafile: true,
  external: [],
  entryPoints: { aws: 'src/system/aws/sdk.ts' },
  outdir: 'dist/runner',
  mainFields: ['module', 'main'],
  conditions: ['module'],
});

// The report draws with the app's charts. React is inside its bundle, and a plain theme stands in for Grafana's.
const report = await build({
  ...FOR_NODE,
  metafile: true,
  external: [],
  entryPoints: { report: 'src/report/render.tsx' },
  outdir: 'dist/runner',
  alias: { '@grafana/ui': './src/report/theme.ts' },
  define: { 'process.env.NODE_ENV': '"production"' },
});

await writeFile('dist/runner/LICENSES.txt', bundledLicenses([metafile, aws.metafile, report.metafile]));
