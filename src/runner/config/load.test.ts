import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder, writeConfig } from '../../../tests/support/cli';
import { failure, naming } from '../../../tests/support/failure';
import { UsageError } from '../../core/base/failure';
import { clusterConfig, loadConfig } from './load';

const METRICS = 'metrics: { exporters: [http://kafka-1:9404/metrics] }';

/** A config whose further lines, from line 4 on, belong to the cluster `staging`. */
const staging = (...lines) =>
  ['clusters:', '  staging:', ...[METRICS, ...lines].map((line) => `    ${line}`)].join('\n');
const load = (text, variables = {}) => loadConfig(writeConfig(text), variables);
const loadStaging = (...lines) => clusterConfig(load(staging(...lines)), 'staging');

function refusal(text, variables) {
  try {
    return load(text, variables);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    expect(error.code).toBe('bad-config');
    return error.message.replace(/^\S*kafka-headroom\.yaml(, |: )/gm, '');
  }
}

describe('a good file', () => {
  test('gets defaults, and offers no cluster for load', () => {
    const cluster = loadStaging();
    expect(cluster.caps).toEqual({ bytesPerSecond: 10e9, seconds: 86_400, foreignBytesPerSecond: 100e3 });
    expect(cluster.thresholds).toMatchObject({ handlerIdleRatio: 0.2, brokerLossRatio: 0.2 });
    expect(cluster.allowLoadTests).toBeUndefined();
  });

  test('has caps with units', () => {
    expect(loadStaging('caps: { rate: 500 MB/s, duration: 90m, diskPerBroker: 10GB, foreignTraffic: 0 }').caps).toEqual(
      {
        bytesPerSecond: 500e6,
        seconds: 5400,
        diskBytesPerBroker: 10e9,
        foreignBytesPerSecond: 0,
      },
    );
  });

  test('has paths relative to itself', () => {
    const config = load(staging('limit: { file: limits/a.json }'));
    expect(config.dataDir).toBe(join(dirname(config.path), 'data'));
    expect(clusterConfig(config, 'staging').limit).toEqual({ file: join(dirname(config.path), 'limits/a.json') });
  });

  test.each(['1234567890123456789012', '0012345678901234567890', '12e4567890123456789012', '0x1F', '-AbC_d'])(
    'keeps the cluster id %s as typed',
    (id) => expect(loadStaging(`allowLoadTests: ${id}`).allowLoadTests).toBe(id),
  );

  test('keeps a name that looks like a number', () => {
    const config = load(`${staging('limit: { from: 007 }')}\n  007:\n    ${METRICS}`);
    expect(clusterConfig(config, 'staging').limit).toEqual({ from: clusterConfig(config, '007').name });
  });

  test('may give bootstrap as Kafka clients do', () => {
    expect(loadStaging('bootstrap: a:9092, b:9092').bootstrap).toEqual(['a:9092', 'b:9092']);
  });

  test('may have choices and units in any letter case', () => {
    expect(
      loadStaging('workers: { launcher: Spark }', 'setup: { acks: ALL }', 'combined: Sum', 'caps: { duration: 2H }'),
    ).toEqual(
      loadStaging('workers: { launcher: spark }', 'setup: { acks: all }', 'combined: sum', 'caps: { duration: 2h }'),
    );
  });

  test('may have keys whose entries are commented out', () => {
    expect(loadStaging('caps:', '  # rate: 1MB/s', 'limit:')).toEqual(loadStaging());
  });

  test('may share settings through anchors and merge keys', () => {
    const config = load(`clusters:\n  a: &a\n    ${METRICS}\n  b:\n    <<: *a\n    limit: { from: a }`);
    expect(clusterConfig(config, 'b').metrics).toEqual(clusterConfig(config, 'a').metrics);
  });

  test.each([
    ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
    ['blank lines and trailing spaces', (text) => `\n${text.replaceAll('\n', '  \n\n')}`],
    ['a title and a document marker', (text) => `# Staging\n---\n${text}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('may be saved with %s', (_, save) => {
    const path = join(tempFolder(), 'saved.yaml');
    writeFileSync(path, save(staging('allowLoadTests: abc', '')));
    expect(clusterConfig(loadConfig(path), 'staging')).toEqual(loadStaging('allowLoadTests: abc'));
  });
});

describe('environment variables', () => {
  test('are expanded once, after parsing, and not in comments', () => {
    const id = 'x\nlimit: { from: ${OTHER} } # $&';
    const config = load(staging('allowLoadTests: ${ID}-$${KEPT} # ${UNSET}'), { ID: id });
    expect(clusterConfig(config, 'staging').allowLoadTests).toBe(`${id}-\${KEPT}`);
  });

  test.each([
    'allowLoadTests: ${ID}',
    'bootstrap: ${ID}',
    'bootstrap: ["${ID}:9092"]',
    'limit: { from: "${ID}" }',
    'limit: { file: "${ID}/limit.json" }',
    'caps: { rate: "${ID}", duration: "${ID}", diskFloor: "${ID}" }',
    'watch: { interval: "${ID}", window: "${ID}" }',
    'workers: { launcher: "${ID}", listen: "${ID}", runnerAddress: "${ID}" }',
    'setup: { kafkaVersion: "${ID}", acks: "${ID}" }',
  ])('that are not set stop only their own cluster, which can reach nothing: %s', (line) => {
    const config = load(
      `${staging(line)}\n  other:\n    metrics: { exporters: [http://a] }\n    limit: { from: staging }`,
    );
    expect(() => clusterConfig(config, 'staging')).toThrow(/line 4: .* ID is not set/);
    expect(config.clusters.get('staging')).toMatchObject({ metrics: { exporters: [] }, bootstrap: undefined });
    expect(clusterConfig(config, 'other').metrics.exporters).toEqual(['http://a']);
  });

  test('that are not set stop every cluster that shares them by an anchor, and hide no mistake', () => {
    const shared = 'clusters:\n  a: { metrics: &m { exporters: ["${URL}"] } }\n  b: { metrics: *m }';
    expect([...load(shared).clusters.values()].map(({ unusable }) => unusable)).toEqual([naming('URL'), naming('URL')]);
    expect(refusal(`${shared}\n  c: { metrics: *m, limit: { from: d } }`)).toEqual(naming('line 4:', '"d"'));
    expect(refusal(staging('workers: { count: "${COUNT}" }'))).toEqual(naming('workers.count'));
  });

  test('that are not set stop only serve under api, and everything elsewhere', () => {
    expect(load(`${staging()}\napi: { token: "\${TOKEN}" }`).unservable).toEqual(naming(' TOKEN '));
    expect(refusal(`${staging()}\ndataDir: \${DATA}`)).toEqual(naming(' DATA '));
  });

  test.each([
    'caps: { rate: "${SECRET}" }',
    'limit: { from: "x${SECRET}" }',
    'bootstrap: ["${SECRET}"]',
    'thresholds: ${SECRET}',
    'retest: { schedule: "0 3 * * ${SECRET}" }',
  ])('never show their value when %s is refused', (line) => {
    const message = refusal(staging(line), { SECRET: 'swordfish' });
    expect(message).toMatch(/^line 4: /);
    expect(message).not.toMatch(/swordfish/i);
  });
});

describe('a mistake', () => {
  test.each([
    ['allowLoadTest: abc', ['"allowLoadTest"', 'clusters.staging', '"allowLoadTests"']],
    ['allow_load_tests: abc', ['"allowLoadTests"']],
    ['caps: { duraton: 1h }', ['clusters.staging.caps', '"duration"']],
    ['caps: { speed: 1 }', ['rate', 'duration', 'diskPerBroker', 'foreignTraffic', 'generatorLink']],
    ['thresholds: { handlerIdleRatio: 20 }', ['clusters.staging.thresholds.handlerIdleRatio', 'under 1']],
    ['thresholds: { handlerIdleRatio: 20% }', ['handlerIdleRatio', 'number']],
    ['thresholds: { handlerIdleRatio: 0,25 }', ['decimal point']],
    ['thresholds: { handlerIdleRatio: "0,25" }', ['decimal point']],
    ['caps: { rate: "1,5 MB/s" }', ['decimal point']],
    ['workers: { count: "2" }', ['workers.count', 'quotes']],
    ['allowLoadTests = abc', ['key: value']],
    ['retest: { schedule: "0 25 * * *" }', ['retest.schedule', 'hour']],
    ['caps: { duration: 30 }', ['caps.duration', '"30"']],
    ['caps: { rate: }', ['caps.rate', 'missing']],
    ['allowLoadTests:abc', ['colon']],
    ['allowLoadTests:\u00a0abc', ['no-break space']],
    ['caps: { rate: 0 }', ['caps.rate', 'over 0']],
    ['caps: { rate: 1Gbit/s }', ['1Gbit/s', 'bits']],
    ['allowLoadTests: true', ['allowLoadTests', ' id ']],
    ['bootstrap: [a:9092, PLAINTEXT://b:9092]', ['bootstrap[1]', 'host:port']],
    ['bootstrap: []', ['bootstrap', 'empty']],
    ['bootstrap: [${HOST}:9092]', ['quotes']],
    ['allowLoadTests: ${ID:-abc}', ['${NAME}']],
    ['allowLoadTests: !secret id', ['YAML']],
    ['limit: { from: a, file: b }', ['from', 'file', 'both']],
    ['limit: { from: stagin }', ['"stagin"', ': staging']],
    ['limit: { from: staging }', ['staging → staging']],
    ['__proto__: {}', ['key']],
    [METRICS, ['twice']],
  ])('%s gives its line and cause', (line, names) => {
    expect(refusal(staging(line))).toEqual(naming(/^line 4: [^\n]+$/, ...names));
  });

  test('in spelling is not also reported as a missing key', () => {
    expect(refusal(staging().replace('metrics:', 'metrcs:'))).toEqual(
      naming(/^line 3: [^\n]+$/, '"metrcs"', '"metrics"'),
    );
  });

  test('in a block list gives the line of the entry', () => {
    expect(refusal(staging('bootstrap:', '  - a:9092', '  - b'))).toMatch(/^line 6: /);
  });

  test('that leads into a circle of limits is found', () => {
    const from = (name, source) => `  ${name}: { ${METRICS}, limit: { from: ${source} } }`;
    expect(refusal(['clusters:', from('a', 'b'), from('b', 'c'), from('c', 'b')].join('\n'))).toMatch(
      /^line 3: .* b → c → b\./,
    );
  });

  test.each([
    ['', 'empty'],
    ['# nothing yet', 'clusters'],
    ['just words', 'keys'],
    ['dataDir: ./data', 'clusters'],
    ['clusters: {}', 'one cluster'],
    ['clusters:\n\tstaging: {}', /line 2:.*Tabs/],
    [`clusters:\n  "a\\e[2J": { ${METRICS} }`, 'printable'],
    [`${staging()}\n---\n${staging()}`, /line 4:.*document/],
    ['clusters: *elsewhere', 'aliases'],
  ])('%j is refused', (text, cause) => expect(refusal(text)).toMatch(cause));

  test.each([
    ['an alias that holds itself', 'a: &a { b: *a }'],
    ['a merge of itself', 'a: &a { <<: *a }'],
    ['endless brackets', `clusters: ${'['.repeat(20_000)}`],
  ])('of %s is refused as too deep', (_, text) => {
    expect(refusal(text)).toEqual(naming('line 1:', '50 levels'));
  });

  test('in a cluster name lists the names', () => {
    expect(() => clusterConfig(load(staging()), 'constructor')).toThrow(
      failure('unknown-cluster', '"constructor"', 'staging'),
    );
  });
});
