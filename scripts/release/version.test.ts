import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tempFolder } from '../../tests/support/cli';
import { releaseVersion } from './version';

const FILES = ['package.json', 'package-lock.json', 'schemas/openapi.json', 'charts/kafka-headroom/Chart.yaml'];

function checkout() {
  const cwd = tempFolder();
  [...FILES, 'scripts/release/set-version.js'].forEach((file) =>
    cpSync(resolve(__dirname, '../..', file), join(cwd, file)),
  );
  writeFileSync(join(cwd, 'CHANGELOG.md'), '# Changelog\n\n## Unreleased\n\n## 0.0.1\n');
  execFileSync('git', ['init', '--quiet'], { cwd });
  const setVersion = (...flags) =>
    execFileSync('npm', ['version', '98.7.0', '--no-git-tag-version', ...flags], { cwd });
  return { cwd, setVersion };
}

test('"npm version" gives every file the version, which then fits its tag and no other', () => {
  const { cwd, setVersion } = checkout();
  expect(() => releaseVersion(cwd, `v${releaseVersion(cwd)}`)).toThrow('CHANGELOG.md says Unreleased');
  setVersion();
  expect(releaseVersion(cwd, 'v98.7.0')).toBe('98.7.0');
  expect(() => releaseVersion(cwd, 'v98.7.1')).toThrow('the tag says 98.7.1');
});

test('a version that was raised in package.json alone is refused', () => {
  const { cwd, setVersion } = checkout();
  setVersion('--ignore-scripts');
  expect(() => releaseVersion(cwd)).toThrow(/openapi.json.*chart's version.*appVersion/);
});
