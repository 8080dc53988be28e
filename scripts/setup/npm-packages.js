const fs = require('node:fs');
const { run, say } = require('./shell');

/**
 * The first package that is not installed as the lockfile has it. An optional package may be absent, because the
 * lockfile lists the native builds of every platform.
 */
function firstStalePackage(locked, installed) {
  return Object.keys(locked).find((folder) => {
    const absentByDesign = folder === '' || (locked[folder].optional && !installed[folder]);
    return !absentByDesign && installed[folder]?.version !== locked[folder].version;
  });
}

function packagesIn(lockfile) {
  return fs.existsSync(lockfile) ? JSON.parse(fs.readFileSync(lockfile, 'utf8')).packages : {};
}

function ensureNpmPackages() {
  // npm writes this record last, so an install that was interrupted has none.
  const installed = packagesIn('node_modules/.package-lock.json');
  if (firstStalePackage(packagesIn('package-lock.json'), installed)) {
    say('installing npm packages with npm ci.');
    run(
      ['npm', 'ci', '--include=dev', '--no-audit', '--no-fund'],
      'npm ci failed. Where better-sqlite3 cannot download its binary, it compiles one with python3, make and g++.',
    );
  }
}

module.exports = { ensureNpmPackages, firstStalePackage };
