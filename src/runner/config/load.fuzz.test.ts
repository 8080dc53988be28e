import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { writeConfig } from '../../../tests/support/cli';
import { FULL_CONFIG } from '../../../tests/support/full-config';
import { attempt, fuzzing, garbledText, garbledValue, longRuns } from '../../../tests/support/fuzz';
import { parseListenAddress } from './listen-address';
import { loadConfig } from './load';

const path = writeConfig('');
const load = (text, variables = {}) => (writeFileSync(path, text), attempt(() => loadConfig(path, variables)));

const WITH_ALIASES = `clusters:
  a: &a
    metrics: &m { exporters: ["\${URL}"] } # note
    allowLoadTests: >-
      id
  b: { <<: *a, metrics: *m, limit: { from: a } }`;

test('a damaged config is read, or refused with its name', () => {
  const text = fc.oneof(
    garbledText(stringify(FULL_CONFIG), WITH_ALIASES),
    garbledValue(FULL_CONFIG).map((value) => stringify(value)),
  );
  const property = fc.property(text, (config) => {
    const { value, refusal } = load(config, { URL: 'http://127.0.0.1' });
    expect(value?.path ?? refusal).toContain(path);
  });
  fc.assert(property, fuzzing(100));
});

test('no refusal shows any part of what a variable held', () => {
  const json = JSON.stringify(FULL_CONFIG);
  const texts = [...json.matchAll(/(?<=[:[,]")(?:[^"\\]|\\.)+(?="[,\]}])/g)];
  const holding = (text) => fc.nat(text.length).map((at) => `${text.slice(0, at)}swordfish${text.slice(at)}`);
  const cases = fc
    .noBias(fc.constantFrom(...texts))
    .chain(({ 0: text, index }) =>
      fc.tuple(
        fc.constant(`${json.slice(0, index)}\${SECRET}${json.slice(index + text.length)}`),
        fc.oneof(fc.constant(JSON.parse(`"${text}"`)), garbledText(text)).chain(holding),
      ),
    );
  const property = fc.property(cases, ([config, SECRET]) => {
    expect(load(config, { SECRET }).refusal ?? '').not.toMatch(/swordfish/i);
  });
  fc.assert(property, fuzzing(100));
});

describe('an address to listen on', () => {
  test('has a host and a port, or is refused', () => {
    const property = fc.property(garbledText('127.0.0.1:9464', '[::1]:9464', ':0'), (text) => {
      const { value, refusal } = attempt(() => parseListenAddress(text));
      return refusal !== undefined || (/^\S+$/.test(value.host) && value.port >= 0 && value.port <= 65_535);
    });
    fc.assert(property, fuzzing(1000));
    expect(longRuns('[a]:1').filter((text) => attempt(() => parseListenAddress(text)).value)).toEqual([]);
  });

  test('reads back', () => {
    const property = fc.property(fc.oneof(fc.ipV4(), fc.ipV6(), fc.domain()), fc.nat(65_535), (host, port) => {
      expect(parseListenAddress(`${host.includes(':') ? `[${host}]` : host}:${port}`)).toEqual({ host, port });
    });
    fc.assert(property, fuzzing(100));
  });
});
