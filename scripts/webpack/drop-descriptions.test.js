const dropDescriptions = require('./drop-descriptions');

test.each([
  [`z.int().describe('A (whole) number.').optional()`, 'z.int().optional()'],
  [`z.int().describe(\n  "A broker's id.",\n), f('b')`, `z.int()\n\n, f('b')`],
  ["z.int().describe(`${DAYS} days`).describe('It\\'s so')", 'z.int()'],
  ["z.int().describe('a' + b('c'))", "z.int().describe('a' + b('c'))"],
])('%j becomes %j', (source, left) => {
  expect(dropDescriptions(source)).toBe(left);
});
