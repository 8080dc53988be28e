import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { FOR_NODE } from './for-node.mjs';

// --packages names a folder with another version of Grafana's packages and of React.
const { out, packages } = parseArgs({
  options: { out: { type: 'string', default: 'dist/preview' }, packages: { type: 'string', default: '.' } },
}).values;

const fromPackages = {
  name: 'from-packages',
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path: name, importer, kind }) =>
      importer.startsWith(path.resolve('src')) ? resolve(name, { kind, resolveDir: path.resolve(packages) }) : null,
    );
  },
};

const inter = 'node_modules/@fontsource/inter/files/inter-latin';

// @grafana/ui asks for its icons and fonts at the paths where Grafana serves them.
const assets = {
  'index.html': 'src/preview/host/index.html',
  'build/img/icons': `${packages}/node_modules/@grafana/ui/dist/public/img/icons`,
  'fonts/inter/Inter-Regular.woff2': `${inter}-400-normal.woff2`,
  'fonts/inter/Inter-Medium.woff2': `${inter}-500-normal.woff2`,
  'fonts/inter/Inter-Italic.woff2': `${inter}-400-italic.woff2`,
  'fonts/inter/Inter-MediumItalic.woff2': `${inter}-500-italic.woff2`,
  'fonts/roboto/L0xTDF4xlVMF-BfR8bXMIhJHg45mwgGEFl0_3vrtSM1J-gEPT5Ese6hmHSh0mQ.woff2':
    'node_modules/@fontsource/roboto-mono/files/roboto-mono-latin-400-normal.woff2',
  // The package carries these fonts, and their license must go with them.
  'fonts/inter/LICENSE': 'node_modules/@fontsource/inter/LICENSE',
  'fonts/roboto/LICENSE': 'node_modules/@fontsource/roboto-mono/LICENSE',
};

await rm(out, { recursive: true, force: true });
await Promise.all([
  build({
    entryPoints: { host: 'src/preview/host/main.tsx' },
    outdir: `${out}/public`,
    bundle: true,
    minify: true,
    target: 'es2022',
    define: { 'process.env.NODE_ENV': '"production"' },
    plugins: [fromPackages],
    loader: { '.ttf': 'dataurl' },
    logLevel: 'error',
  }),
  build({ ...FOR_NODE, entryPoints: ['src/preview/server.ts'], outdir: out }),
  ...Object.entries(assets).map(([to, from]) => cp(from, `${out}/public/${to}`, { recursive: true })),
]);

// The time picker needs an icon that only Grafana itself ships. It is the mirror image of one that the package has.
const icons = `${out}/public/build/img/icons/unicons`;
const rightward = await readFile(`${icons}/angle-double-right.svg`, 'utf8');
await writeFile(
  `${icons}/angle-double-left.svg`,
  rightward.replace('<path', '<path transform="matrix(-1 0 0 1 24 0)"'),
);
