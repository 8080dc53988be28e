import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** esbuild heeds `@__NO_SIDE_EFFECTS__` only within a file, so each call of base/output-schema.ts is marked for it. */
const dropUnusedSchemas = {
  name: 'drop-unused-schemas',
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/(?<== )output(?:Object|Schema)\(/g, '/* @__PURE__ */ $&'),
      loader: 'ts',
    })),
};

/** AWS's libraries are one bundle of their own, which only a login by IAM or SigV4 loads. */
const leaveOutAws = {
  name: 'leave-out-aws',
  setup: (build) =>
    build.onResolve({ filter: /^\.\/sdk$/ }, ({ resolveDir }) =>
      basename(resolveDir) === 'aws' ? { path: '../runner/aws.js', external: true } : undefined,
    ),
};

/**
 * esbuild's options for a bundle that Node runs. Native modules cannot be bundled, so dependencies stay in node_modules.
 * A development dependency is bundled, which suits one like date-fns: 28 MB on disk, of which one function is used.
 */
export const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Only a run from the source asks for tsx.
  external: [...Object.keys({ ...dependencies, ...peerDependencies }), 'tsx'],
  plugins: [dropUnusedSchemas, leaveOutAws],
  logLevel: 'warning',
};
