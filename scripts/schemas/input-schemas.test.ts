import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { z } from 'zod';
import { loadConfig } from '../../src/runner/config/load';
import { configSchema } from '../../src/runner/config/schema';
import { writeConfig } from '../../tests/support/cli';
import { FULL_CONFIG } from '../../tests/support/full-config';
import { searchedLimit } from '../../tests/support/stored-samples';

const ROOT = join(__dirname, '../..');
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8').replaceAll('\r\n', '\n');

/** A time has a pattern as well. */
const FORMATS = { uri: URL.canParse, 'date-time': true };

function checker(name) {
  const schema = JSON.parse(read('schemas', name));
  const isValid = new Ajv({ allowUnionTypes: true, formats: FORMATS }).compile(schema);
  return { schema, errorsIn: (value) => (isValid(value) ? [] : isValid.errors) };
}

const [config, limit] = [checker('config.schema.json'), checker('limit.schema.json')];
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const blocksIn = (language) =>
  PAGES.filter((page) => page.endsWith('.md')).flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^ *\`\`\`${language}\n(.*?)\`\`\``, 'gms'))].map(([, text]) => [page, text]),
  );

const METRICS = { exporters: ['http://kafka-1:9404/metrics'] };
const CLUSTER_KEYS = Object.keys(config.schema.properties.clusters.additionalProperties.properties);
const hasAny = (value, keys) => keys.some((key) => Object.hasOwn(value ?? {}, key));

/** The docs show parts of a config too: the keys of a cluster, or clusters by name. Null for another program's YAML. */
function completed(part) {
  const withMetrics = (clusters) =>
    Object.fromEntries(Object.entries(clusters).map(([name, keys]) => [name, { metrics: METRICS, ...keys }]));
  if (hasAny(part, ['apiVersion'])) {
    return null;
  }
  if (hasAny(part, Object.keys(config.schema.properties))) {
    return { ...part, clusters: withMetrics(part.clusters ?? { a: {} }) };
  }
  if (hasAny(part, CLUSTER_KEYS)) {
    return { clusters: withMetrics({ a: part }) };
  }
  return Object.values(part).some((keys) => hasAny(keys, CLUSTER_KEYS)) ? { clusters: withMetrics(part) } : null;
}

/** The path and schema of every named key. */
function keysOf(schema, path = '') {
  const named = Object.entries(schema.properties ?? {}).map(([key, child]) => [`${path}.${key}`, child]);
  const values = schema.additionalProperties ? keysOf(schema.additionalProperties, `${path}.*`) : [];
  return [...named, ...named.flatMap(([name, child]) => keysOf(child, name)), ...values];
}

describe('the schema of the config', () => {
  const examples = [...blocksIn('ya?ml'), ['compose', read('compose/kafka-headroom.yaml')]]
    .map(([page, text]) => [page, completed(parse(text, { merge: true }))])
    .filter(([, example]) => example !== null);

  test('has examples to be tried on', () => expect(examples.length).toBeGreaterThan(10));

  test.each(examples)('accepts an example in %s', (_, example) => expect(config.errorsIn(example)).toEqual([]));

  test('accepts a config with every kind of key', () => {
    expect(loadConfig(writeConfig(FULL_CONFIG)).clusters.size).toBe(3);
    expect(config.errorsIn(FULL_CONFIG)).toEqual([]);
  });

  test('describes every key', () => {
    const keys = keysOf(z.toJSONSchema(configSchema('.'), { io: 'input' }));
    expect(keys.map(([path]) => path)).toContain('.clusters.*.workers.tls.caFile');
    expect([...keys, ...keysOf(config.schema)].filter(([, { description }]) => !description)).toEqual([]);
  });

  test.each([
    ['caps: { rate: 20MB/s, foreignTraffic: 0 }', true],
    ['bootstrap: a:9092, b:9092', true],
    ['metrics: { exporters: ["${URL}", "${URL}/b"] }', true],
    ['workers: { launcher: "${LAUNCHER}" }', true],
    ['limit:', true],
    ['combined:', true],
    ['bootsrap: [a:9092]', false],
    ['caps: { duraton: 1h }', false],
    ['caps: { rate: }', false],
    ['metrics:', false],
    ['metrics: { exporters: [no address] }', false],
    ['workers: { launcher: nomad }', false],
    ['workers: { count: "${COUNT}" }', false],
    ['thresholds: { handlerIdleRatio: 20 }', false],
  ])('agrees with the runner on %s', (line, isRight) => {
    const metrics = line.startsWith('metrics') ? '' : `metrics: ${JSON.stringify(METRICS)}`;
    const text = `clusters:\n  a:\n    ${metrics}\n    ${line}`;
    const load = jest.fn(() => loadConfig(writeConfig(text), { URL: 'http://a', LAUNCHER: 'manual', COUNT: '2' }));
    (isRight ? expect(load).not : expect(load)).toThrow();
    expect(config.errorsIn(parse(text)).length === 0).toBe(isRight);
  });
});

describe('the schema of a limit file', () => {
  const typed = blocksIn('json')
    .filter(([, text]) => text.includes('"formatVersion"'))
    .map(([, text]) => JSON.parse(text));

  test("accepts the docs' examples, a search's limit and a $schema key", () => {
    const files = [...typed, searchedLimit(), { $schema: 'limit.schema.json', ...typed[0] }];
    expect(files.flatMap(limit.errorsIn)).toEqual([]);
  });

  test('rejects a misspelled key', () => {
    expect(limit.errorsIn({ ...typed[0], celings: {} })).toMatchObject([{ params: { additionalProperty: 'celings' } }]);
  });
});
