import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { version } from '../../package.json';
import { CHART, helm } from '../support/chart/helm';
import { tempFolder } from '../support/cli';
import { fromCondaForge } from '../support/conda';

const ROOT = resolve(__dirname, '../..');
const [TARBALL, PACKED_CHART] = [`kafka-headroom-${version}.tgz`, `kafka-headroom-chart-${version}.tgz`];
const ZIP = `headroom-kafka-app-${version}.zip`;

test('one command writes the tarball, the plugin and the chart, under one version and with checksums', async () => {
  const out = tempFolder();
  const run = (program, ...args) => execFileSync(program, args, { cwd: out, encoding: 'utf8', maxBuffer: 1e8 });
  writeFileSync(join(out, 'SHA256SUMS'), '00  kafka-headroom-0.0.1.tgz\n');
  ['kafka-headroom-0.0.1.tgz', 'mine.txt'].forEach((name) => writeFileSync(join(out, name), ''));
  const env = { ...process.env, GRAFANA_ACCESS_POLICY_TOKEN: '' };
  execFileSync('npm', ['run', 'release', '--', '--out', out], { cwd: ROOT, env, stdio: 'pipe' });

  const files = [ZIP, `${ZIP}.sha1`, TARBALL, PACKED_CHART];
  expect(readdirSync(out).sort()).toEqual([...files, 'SHA256SUMS', 'mine.txt'].sort());
  expect(run('sha256sum', '--check', 'SHA256SUMS').trim().split('\n')).toEqual(files.map((name) => `${name}: OK`));

  expect(JSON.parse(run('tar', '-xOf', TARBALL, 'package/package.json')).version).toBe(version);
  expect(run('tar', '-xOf', TARBALL, 'package/dist/runner/LICENSES.txt')).toContain('aws-msk-iam-sasl-signer-js');
  expect(run('tar', '-tf', TARBALL).split('\n')).toContain('package/dist/runner/aws.js');
  expect(JSON.parse(run('unzip', '-p', ZIP, 'headroom-kafka-app/plugin.json')).info.version).toBe(version);
  expect(parse(await helm(['show', 'chart', join(out, PACKED_CHART)]))).toMatchObject({ version, appVersion: version });
  const values = { prometheusRule: { enabled: true } };
  const rendered = (chart) => helm(['template', 'a', chart], { values });
  expect(await rendered(join(out, PACKED_CHART))).toBe(await rendered(CHART));
}, 900_000);

test('actionlint finds no fault in the workflow, which calls only what exists', async () => {
  const actionlint = join(await fromCondaForge('actionlint-1.7.12', ['actionlint=1.7.12']), 'bin/actionlint');
  const file = '.github/workflows/ci.yml';
  expect(execFileSync(actionlint, [file], { cwd: ROOT, encoding: 'utf8' })).toBe('');
  const named = readFileSync(join(ROOT, file), 'utf8').match(/\.ci\/run|tests\/\S+\.ts/g);
  expect(named.map((path) => readFileSync(join(ROOT, path)).length > 0)).toEqual([true, true]);
});
