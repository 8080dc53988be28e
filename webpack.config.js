const path = require('node:path');
const CopyPlugin = require('copy-webpack-plugin');
const { version } = require('./package.json');
const { id } = require('./src/plugin.json');

/** The screenshots are larger than the plugin, so only the zip has them. scripts/package-plugin.mjs lists them again. */
function stamp(text) {
  const manifest = JSON.parse(text);
  const info = { ...manifest.info, version, updated: new Date().toISOString().slice(0, 10), screenshots: undefined };
  return JSON.stringify({ ...manifest, info }, null, 2);
}

/** Every zod schema can write itself as JSON Schema, which no page asks for, but which tree shaking cannot drop. */
const ZOD_UNUSED = ['json-schema-processors.js', 'to-json-schema.js'].map((name) =>
  path.join(path.dirname(require.resolve('zod/package.json')), 'v4/core', name),
);

module.exports = {
  mode: 'production',
  context: __dirname,
  entry: { module: './src/module.tsx', 'panel/module': './src/panel/module.tsx' },
  // Grafana loads one AMD file for each plugin. There is no code splitting, because lazy chunks go missing during an upgrade.
  output: { path: path.join(__dirname, 'dist', id), library: { type: 'amd' }, uniqueName: id, clean: true },
  // Grafana supplies these. The JSX runtime must be its own too, since Grafana 12 and 13 run different Reacts.
  externals: [
    'react',
    'react/jsx-runtime',
    'react-router',
    'rxjs',
    '@emotion/css',
    '@grafana/data',
    '@grafana/runtime',
    '@grafana/ui',
  ],
  resolve: { extensions: ['.ts', '.tsx', '.js'], alias: Object.fromEntries(ZOD_UNUSED.map((file) => [file, false])) },
  module: {
    rules: [
      { test: /\.tsx?$/, loader: 'esbuild-loader', options: { target: 'es2022' } },
      // The core is pure, so a module of which nothing is used can be left out. That keeps zod out of the panel.
      {
        include: path.join(__dirname, 'src/core'),
        sideEffects: false,
        loader: require.resolve('./scripts/webpack/drop-descriptions'),
      },
    ],
  },
  devtool: 'source-map',
  plugins: [
    new CopyPlugin({
      patterns: [
        { from: 'src/plugin.json', transform: stamp },
        { from: 'src/panel/plugin.json', to: 'panel', transform: stamp },
        { from: 'src/img', to: 'img' },
        { from: 'src/img/logo.svg', to: 'panel/img' },
        { from: 'provisioning/dashboards', to: 'dashboards' },
        'LICENSE',
      ],
    }),
  ],
  // These hints advise code splitting. `npm run bench -- plugin` holds the size to its target.
  performance: false,
  stats: 'errors-warnings',
};
