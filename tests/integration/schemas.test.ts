import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tempFolder } from '../support/cli';
import { assertDocumentFits, assertReplyFits } from '../support/published-schemas';

const ROOT = resolve(__dirname, '../..');

test('schemas/ holds what "npm run schemas" writes', () => {
  const folder = tempFolder();
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/schemas/main.ts', folder], { cwd: ROOT });
  const contentsOf = (where: string) =>
    readdirSync(where).map((name) => [name, readFileSync(join(where, name), 'utf8')]);
  expect(contentsOf(join(ROOT, 'schemas'))).toEqual(contentsOf(folder));
});

test('openapi.json is valid OpenAPI', () => {
  const validator = require.resolve('@seriousme/openapi-schema-validator/bin/validate-api-cli.js');
  const verdict = execFileSync(process.execPath, [validator, 'schemas/openapi.json'], { cwd: ROOT, encoding: 'utf8' });
  expect(JSON.parse(verdict)).toEqual({ valid: true });
});

test('a reply or a document that strays from its schema fails the test that receives it', () => {
  expect(() => assertReplyFits('limits', 200, { items: [], total: '0', page: 1, pageSize: 20 })).toThrow('total');
  expect(() => assertReplyFits('limits', 404, { error: { code: 'not-found' } })).toThrow('message');
  expect(() => assertDocumentFits(['--config', 'a.yaml', 'runs', 'list'], { runs: [{}] })).toThrow('runs list');
});
