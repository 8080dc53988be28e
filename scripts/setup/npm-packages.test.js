const { firstStalePackage } = require('./npm-packages');

const locked = {
  '': { version: '0.1.0' },
  'node_modules/zod': { version: '4.0.0' },
  'node_modules/native-darwin': { version: '1.0.0', optional: true },
};

test.each([
  ['nothing installed', {}, 'node_modules/zod'],
  ['another version', { 'node_modules/zod': { version: '3.0.0' } }, 'node_modules/zod'],
  ["another platform's build absent", { 'node_modules/zod': { version: '4.0.0' } }, undefined],
  [
    'an old optional package',
    { 'node_modules/zod': { version: '4.0.0' }, 'node_modules/native-darwin': { version: '0.9.0' } },
    'node_modules/native-darwin',
  ],
])('with %s', (_, installed, stale) => {
  expect(firstStalePackage(locked, installed)).toBe(stale);
});
