const transform = {
  '\\.(ts|tsx|js|mjs)$': [
    '@swc/jest',
    {
      jsc: {
        target: 'es2022',
        parser: { syntax: 'typescript', tsx: true },
        transform: { react: { runtime: 'automatic' } },
      },
    },
  ],
};

// These ship only as ES modules, which jest cannot require.
const esModules = [
  '@exodus/bytes',
  'd3-[^/]+',
  'internmap',
  'cookie',
  'ol',
  'marked',
  'uuid',
  'react-calendar',
  'get-user-locale',
  'memoize',
  'mimic-function',
  '@wojtekmaj/date-utils',
];

const project = (displayName, testMatch, testEnvironment = 'node') => ({
  displayName,
  testMatch: testMatch.map((pattern) => `<rootDir>/${pattern}`),
  testEnvironment,
  // A global is slow to reach from jest's sandbox, which the seeded tests would do millions of times.
  sandboxInjectedGlobals: ['Array', 'Float64Array', 'Infinity', 'Map', 'Math', 'Number', 'Object', 'Set'],
  transform,
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${esModules.join('|')})/).*\\.js$`],
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/tests/extended/grafana-13/'],
});

// Unit tests that simulate days or draw hundreds of cases. Without them, "npm run test:quick" takes under a minute.
const SIMULATED =
  'fuzz|bad-samples|can-lose|disks|estimate|forecast|judge|one-answer|properties|roster|safe-hours|search|series-kinds|advise|explain|batch-shape|drift|records';

module.exports = {
  // Generous, because a timeout here guards against a hang and is no speed target.
  testTimeout: 300_000,
  testSequencer: '<rootDir>/tests/support/sequencer.js',
  projects: [
    {
      ...project('unit', ['src/**/*.test.ts', 'scripts/**/*.test.{js,ts}']),
      testPathIgnorePatterns: [`(${SIMULATED})\\.test\\.ts$`],
    },
    project('simulated', [`{src,scripts}/**/*@(${SIMULATED}).test.ts`]),
    {
      ...project('ui', ['src/**/*.test.tsx'], 'jsdom'),
      setupFiles: ['<rootDir>/tests/support/jsdom-setup.ts'],
      // @grafana/ui imports style sheets, which jest cannot load. Any module that is already loaded will do.
      moduleNameMapper: { '\\.css$': '<rootDir>/tests/support/jsdom-setup.ts' },
    },
    project('integration', ['tests/integration/**/*.test.ts']),
    // These start Kafka or measure rates, so each needs the machine to itself.
    project('serial', ['tests/serial/**/*.test.ts']),
    project('extended', ['tests/extended/**/*.test.ts']),
  ],
};
