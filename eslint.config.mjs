import { builtinModules } from 'node:module';
import grafana from '@grafana/eslint-config';
import typescript from 'typescript-eslint';
import tree from './scripts/lint/tree-plugin.js';

/**
 * The entries of a folder, in stacks from low to high. An entry may import those that a stack puts before it. Entries
 * in brackets share a layer, and do not import each other.
 */
const LAYERS = {
  src: [
    ['core', 'system', 'kafka', 'worker', 'runner', 'lab'],
    ['core', 'preview', 'lab'],
    ['core', 'charts', 'app', 'module.tsx'],
    ['core', 'charts', 'panel', 'dashboards'],
    ['core', 'charts', 'report'],
  ],
  'src/core': [['base', 'metrics', 'capacity', 'hosts', 'cluster', 'planning', ['testing', 'alerts'], 'api']],
  'src/runner': [['config', ['store', 'metrics'], 'limits', ['watching', 'testing', 'replicas'], 'server', 'cli']],
  'src/app': [['grafana', ['api', 'navigation'], 'components', 'shared', 'pages', 'app.tsx']],
};

/** Imports that lead down the layers, and are refused all the same. */
const BARRIERS = [
  {
    from: 'src/runner',
    to: 'src/worker',
    except: ['src/worker/contract', 'src/worker/batch-shape.ts', 'src/worker/work.ts'],
    why: 'The worker is a program of its own. The runner knows only its contract, its batch shapes and its entry.',
  },
  {
    from: 'src/runner/watching',
    to: 'src/core/testing',
    why: 'Watching knows nothing of load tests but whether one is running, which the store tells it.',
  },
];

const KAFKAJS_INTERNALS = 'src/kafka/wire/kafkajs-internals.ts';

const node = ['node:*', ...builtinModules.map((name) => `/${name}`)];
const browser = ['react', 'react-*', 'react/*', '@grafana/*', '@emotion/*', '@tanstack/*'];

const forbid = (files, group, message) => ({
  files,
  ignores: ['**/*.test.*'],
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
});

export default typescript.config(
  { ignores: ['dist', 'coverage', 'data', '.cache'] },
  grafana,
  typescript.configs.recommended,
  {
    settings: { react: { version: '18' } },
    rules: {
      'react/react-in-jsx-scope': 'off',
      'react/prop-types': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  { ignores: ['**/*.tsx', 'src/{app,charts,panel}/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
  { files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/{core,system,kafka,worker,runner,lab}/**/*.ts'],
    ignores: ['**/*.test.*'],
    languageOptions: { parserOptions: { project: './tsconfig.node.json' } },
    rules: { '@typescript-eslint/no-floating-promises': 'error' },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/*.test.*'],
    plugins: { tree },
    rules: {
      'tree/no-cycle': 'error',
      'tree/layers': ['error', { layers: LAYERS, barriers: BARRIERS }],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/*.test.*', KAFKAJS_INTERNALS],
    rules: {
      // By its text, so that `require` and `import()` are caught too.
      'no-restricted-syntax': [
        'error',
        {
          selector: String.raw`Literal[value=/^kafkajs\x2Fsrc/]`,
          message: `Only ${KAFKAJS_INTERNALS} may use the private parts of kafkajs.`,
        },
      ],
    },
  },
  forbid(
    ['src/core/**/*.ts'],
    [...node, ...browser, 'kafkajs', 'kafkajs/*'],
    'core is pure: it imports no Node, React, Grafana or Kafka module.',
  ),
  forbid(
    ['src/module.tsx', 'src/{app,charts,panel,report}/**/*.{ts,tsx}', 'src/preview/host/**/*.{ts,tsx}'],
    [...node, 'kafkajs'],
    'Browser code imports no Node or Kafka module.',
  ),
  forbid(
    ['src/{system,kafka,worker,runner}/**/*.ts'],
    ['@grafana/*'],
    'The runner and the worker ship without Grafana.',
  ),
);
