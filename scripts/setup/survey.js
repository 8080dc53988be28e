// What this machine lacks, and how a person would install it. It changes nothing, and `kafka-headroom demo` bundles it.
const fs = require('node:fs');
const { aptPackages, installAdvice, isRecentJava, missingPrograms, namesOf, packageManager } = require('./programs');
const { isOnPath, outputOf } = require('./shell');

const CHECKS = {
  java: () => isRecentJava(outputOf('java', '-version')),
  'docker compose': () => outputOf('docker', 'compose', 'version') !== '',
};
const isUsable = (command) => (CHECKS[command] ?? isOnPath)(command);
const isInApt = (name) => /Candidate: (?!\(none\))/.test(outputOf('apt-cache', 'policy', name));

const findMissing = (purpose) => missingPrograms(purpose, isUsable);
const findAptPackages = (programs) => aptPackages(programs, isInApt);

function findPackageManager() {
  const osRelease = fs.existsSync('/etc/os-release') ? fs.readFileSync('/etc/os-release', 'utf8') : '';
  return packageManager(process.platform, osRelease);
}

function describeMissing(programs) {
  const system = { manager: findPackageManager(), isRoot: process.getuid() === 0, isInApt };
  const advice = installAdvice(programs, system).map((line) => `\n  ${line}`);
  return `Missing: ${namesOf(programs)}. Install with:\n${advice.join('')}\n\nThen run this again.`;
}

function whyUnsupported() {
  return process.platform === 'win32'
    ? 'The lab needs Linux or macOS. On Windows, run "wsl --install" and work inside it.'
    : null;
}

function whyCannotRun(part) {
  const missing = findMissing(part);
  return whyUnsupported() ?? (missing.length > 0 ? describeMissing(missing) : null);
}

module.exports = { describeMissing, findAptPackages, findMissing, findPackageManager, whyCannotRun, whyUnsupported };
