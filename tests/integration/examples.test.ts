/** tests/extended/examples.test.ts puts the examples before real parts. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { loadConfig } from '../../src/runner/config/load';
import { writeConfig } from '../support/cli';

const EXAMPLES = join(__dirname, '../../examples');

const offered = ({ clusters }) => [...clusters.values()].flatMap(({ allowLoadTests }) => allowLoadTests ?? []);

test("the unit's config loads, offers no cluster, and keeps its data where the unit may write", () => {
  const config = loadConfig(join(EXAMPLES, 'systemd/kafka-headroom.yaml'));
  const [, state] = /^StateDirectory=(.*)$/m.exec(
    readFileSync(join(EXAMPLES, 'systemd/kafka-headroom.service'), 'utf8'),
  );
  expect(config.dataDir).toBe(`/var/lib/${state}`);
  expect(offered(config)).toEqual([]);
});

test('the Strimzi values offer no cluster', () => {
  const { config } = parse(readFileSync(join(EXAMPLES, 'strimzi/values.yaml'), 'utf8'));
  expect(offered(loadConfig(writeConfig(config)))).toEqual([]);
});
