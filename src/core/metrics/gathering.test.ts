import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPage } from '../../../tests/support/watched-cluster';
import { signalSelectors } from './queries';
import { Vocabulary } from './vocabulary';

const fixture = (rules) => readFileSync(join(__dirname, `../../../tests/fixtures/resources/${rules}.prom`), 'utf8');
const BROKER = 'kafka_server_replicamanager_partitioncount 3\n';

test.each([
  ['strimzi', true, true],
  ['cp-ansible', true, true],
  ['grafana-mixin', true, true],
  ['no-rules', true, true],
  ['lab', true, true],
  ['bitnami', true, false],
  ['jmx-example', false, false],
  ['jmx-example-2', false, false],
])('a real page under the rules of %s', (rules, hasThreads, hasConnections) => {
  const { values } = readPage(fixture(rules));
  expect([values.listenerIdleRatio > 0.9, values.connections >= 3]).toEqual([hasThreads, hasConnections]);
  expect(values).toMatchObject({ replicaCount: 3, replicationBytesIn: 0, maxOpenFiles: 20_000 });
  expect(values.networkIdleRatio).toBeGreaterThan(0.9);
  expect(values.openFiles).toBeGreaterThan(100);
  expect(values.logBytes).toBeGreaterThan(6000);
});

test('logs are added up without their other figures, and without those that have no value', () => {
  const line = (name, partition, value) =>
    `kafka_log_Log_Value{name="${name}",partition="${partition}",topic="a",} ${value}\r\n`;
  const lines = [
    line('Size', 0, NaN),
    line('Size', 1, '1.5E3'),
    line('LogEndOffset', 1, 9e9),
    line('Size', 2, -1),
    line('Size', 3, '500 1700000000'),
  ];
  const { values, topics } = readPage(BROKER + lines.join(''));
  expect([values.logBytes, topics]).toEqual([2000, null]);
});

test("a site's own name for a gathered signal wins, and is never fetched series by series", () => {
  const vocabulary = new Vocabulary({ logBytes: 'acme_log_bytes' });
  const page = 'kafka_log_log_size{topic="a"} 1\nacme_log_bytes{topic="a"} 5\nacme_log_bytes{topic="b"} 7';
  expect(readPage(BROKER + page, vocabulary).values.logBytes).toBe(12);
  expect(signalSelectors(vocabulary, [], true).join()).not.toMatch(/acme|kafka_log|io_wait|connection_count/);
});
