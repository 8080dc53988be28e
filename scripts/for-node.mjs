/** esbuild's options for a bundle that Node runs. Native modules cannot be bundled, so packages stay in node_modules. */
export const FOR_NODE = { bundle: true, platform: 'node', target: 'node20', packages: 'external', logLevel: 'warning' };
