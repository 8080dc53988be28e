import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../../tests/support/cli';
import { point, searchedLimit } from '../../../tests/support/stored-samples';
import { readLimitFile } from './limit-file';

const TYPED = `{
  "formatVersion": 1,
  "brokerCount": 3,
  "points": [
    { "messageBytes": 1000, "messagesPerSecond": 60000, "bytesPerSecond": 60000000, "bound": "measured" }
  ]
}`;

function read(content) {
  const path = join(tempFolder(), 'limit.json');
  writeFileSync(path, content);
  return readLimitFile(path);
}

test.each([
  ['as typed', TYPED],
  ['with a byte order mark and CRLF', `\ufeff${TYPED.replaceAll('\n', '\r\n')}\r\n\r\n`],
  ['in UTF-16', Buffer.from(`\ufeff${TYPED}`, 'utf16le')],
  ['with a comment and a trailing comma', `// per broker\n${TYPED.replace('" }', '" },')}`],
  ['with a capital letter', TYPED.replace('measured', 'Measured')],
  ['with a $schema key', TYPED.replace('{', '{ "$schema": "limit.schema.json",')],
  ['with an exponent', TYPED.replace('60000000', '60e6')],
])('a limit is read %s', (_, content) => {
  expect(read(content)).toEqual({ formatVersion: 1, brokerCount: 3, points: [point(1000, 60_000)] });
});

test.each([
  ['"formatVersion": 1', '"formatVersion": 2, "shape": {}', 'line 2: formatVersion 2 is newer'],
  ['"formatVersion": 1,', '', 'line 1: formatVersion is missing'],
  ['bytesPerSecond', 'bytesPerSec', 'line 5: Unknown key "bytesPerSec" in points[0]. Did you mean "bytesPerSecond"?'],
  ['60000000', '"60MB/s"', 'line 5: points[0].bytesPerSecond must be a number'],
  ['60000000', '60,000,000', 'line 5: This is not valid JSON'],
  ['60000000', '0', 'line 5: points[0].bytesPerSecond must be over 0'],
  ['60000000', '1e999', 'line 5: points[0].bytesPerSecond must be a number'],
  ['60000000', '60', 'line 5: bytesPerSecond ÷ messagesPerSecond is 0.001 B a message, but messageBytes is 1000'],
  ['60000000', '480000000', 'line 5: bytesPerSecond ÷ messagesPerSecond is 8 kB a message'],
  [
    '60000,',
    '60000,5,',
    'line 5: This is not valid JSON: property name expected at column 56. Write a number with a decimal point',
  ],
  ['"measured"', '"measure"', 'line 5: points[0].bound must be "measured" or "at-least"'],
  ['"brokerCount": 3,', '"brokerCount": 3', 'line 4: This is not valid JSON: comma expected at column 3'],
  ['"bound"', '"messageBytes": 100, "bound"', 'line 5: The key "messageBytes" appears twice'],
])('%s typed as %j is refused with its line', (right, wrong, message) => {
  expect(() => read(TYPED.replace(right, wrong))).toThrow(`limit.json, ${message}`);
});

test('a time may be given in any zone, but not in none', () => {
  const dated = (time) => read(JSON.stringify({ ...JSON.parse(TYPED), measuredAt: time })).measuredAt;
  for (const time of ['2026-01-31T17:30:00+05:30', '2026-01-31T17:30:00+0530', '2026-01-31 12:00 UTC']) {
    expect(Date.parse(dated(time))).toBe(Date.parse('2026-01-31T12:00:00Z'));
  }
  expect(() => dated('2026-01-31 12:00')).toThrow('measuredAt must be a time with its zone');
});

test.each([
  ['nothing', '\n', 'it is empty'],
  ['a list', '[]', 'must be a set of keys and values'],
  ['curly quotes', TYPED.replace('"measured"', '“measured”'), 'straight double quotes'],
  ['a Markdown fence', `\`\`\`json\n${TYPED}`, 'Remove the ``` lines'],
  ['half a limit', TYPED.slice(0, 60), 'not valid JSON'],
  ['over 5 MB', TYPED.padEnd(5_000_001), 'larger than 5 MB'],
  ['endless nesting', '['.repeat(1_000_000), 'deeper than the limit of 20 levels'],
])('a file that holds %s is refused', (_, content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test.each([
  ['framing around a tiny message', { points: [{ ...point(79, 5000), messageBytes: 10 }] }],
  ['ordinary compression', { points: [{ ...point(120, 5000), messageBytes: 1000 }] }],
  ['a stated compression ratio', { points: [{ ...point(15, 5000), messageBytes: 1000, compressionRatio: 70 }] }],
  ['whatever a search counted', searchedLimit({ points: [{ ...point(15, 5000), messageBytes: 1000 }] })],
])('%s is plausible', (_, changes) => {
  expect(read(JSON.stringify({ ...JSON.parse(TYPED), ...changes })).points).toEqual(changes.points);
});
