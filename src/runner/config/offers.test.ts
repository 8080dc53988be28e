import { rmSync, writeFileSync } from 'node:fs';
import { writeConfig } from '../../../tests/support/cli';
import { loadConfig } from './load';
import { offersLeft } from './offers';

const TEXT = `clusters:
  production:
    metrics: { exporters: [http://kafka-1:9404] }
  staging:
    bootstrap: staging-1:9092
    allowLoadTests: 12e345
    caps: { rate: 5MB/s }
    limit: { file: limit.json }
    retest: { schedule: '@weekly' }
    metrics: { exporters: [http://staging-1:9404] }
`;
const MISTAKEN = TEXT.replace('metrics', 'metrcs');
const offer = (isInForce) => [{ cluster: 'staging', id: '12e345', isInForce }];

test.each([
  ['is as it was', TEXT, offer(true)],
  ['has a mistake in another cluster', MISTAKEN, offer(true)],
  ['was saved on Windows', `\ufeff${MISTAKEN.replaceAll('\n', '\r\n')}`, offer(true)],
  ['lowers the cap', MISTAKEN.replace('5MB/s', '1MB/s'), offer(false)],
  ['drops the retest', MISTAKEN.replace('retest', '# retest'), offer(false)],
  ['has a mistake in the cluster itself', TEXT.replace('caps', 'cpas'), offer(false)],
  ['has the offer commented out', MISTAKEN.replace('allowLoadTests', '# allowLoadTests'), []],
  ['says false', TEXT.replace('12e345', 'false'), []],
  ['says it a second time', `${TEXT}    allowLoadTests: false\n`, []],
  ['offers another id', MISTAKEN.replace('12e345', 'other'), []],
  ['has no brokers for it', MISTAKEN.replace('bootstrap', '# bootstrap'), []],
  ['gives it another name', MISTAKEN.replace('  staging:', '  live:'), []],
  ['is not YAML', `${TEXT}<<<<<<< HEAD\n`, []],
  ['is empty', '', []],
  ['is gone', null, []],
])('what is left of an offer when the file %s', (_, text, expected) => {
  const path = writeConfig(TEXT);
  const config = loadConfig(path);
  void (text === null ? rmSync(path) : writeFileSync(path, text));
  expect(offersLeft(config)).toEqual(expected);
});
