import { formatProperties } from './properties';

test('a value cannot break out of its line, and reaches Java unchanged', () => {
  expect(formatProperties({ 'log.dirs': '/tmp/é\\x\nnode.id=9', 'node.id': 1 })).toBe(
    'log.dirs=/tmp/\\u00e9\\u005cx\\u000anode.id=9\nnode.id=1\n',
  );
});
