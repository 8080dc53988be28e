const fs = require('node:fs');
const path = require('node:path');
const { aptPackages, installAdvice, isRecentJava, missingPrograms, packageManager } = require('./programs');
const { SetupError, isOnPath, outputOf, run, say, succeeds } = require('./shell');

const CHECKS = {
  java: () => isRecentJava(outputOf('java', '-version')),
  'docker compose': () => outputOf('docker', 'compose', 'version') !== '',
};
const isUsable = (command) => (CHECKS[command] ?? isOnPath)(command);
const isInApt = (name) => /Candidate: (?!\(none\))/.test(outputOf('apt-cache', 'policy', name));
const namesOf = (programs) => programs.map((program) => program.name).join(', ');

function ensureSystemPrograms(purpose) {
  const missing = missingPrograms(purpose, isUsable);
  if (missing.length === 0) {
    return;
  }
  const osRelease = fs.existsSync('/etc/os-release') ? fs.readFileSync('/etc/os-release', 'utf8') : '';
  const manager = packageManager(process.platform, osRelease);
  const isRoot = process.getuid() === 0;
  if (manager !== 'apt') {
    const advice = installAdvice(missing, manager, isRoot).map((line) => `\n  ${line}`);
    throw new SetupError(`Missing: ${namesOf(missing)}. Install with:\n${advice.join('')}\n\nThen run this again.`);
  }

  installWithApt(missing, isRoot);
  const stillMissing = missingPrograms(purpose, isUsable);
  if (stillMissing.length > 0) {
    throw new SetupError(`Installed, but not the first of its name on the PATH: ${namesOf(stillMissing)}.`);
  }
}

function installWithApt(programs, isRoot) {
  const failure = () =>
    `Could not install ${namesOf(programs)}. As root, run:\n\n` +
    `  apt-get update && apt-get install --no-install-recommends ${aptPackages(programs, isInApt).join(' ')}\n`;
  if (!isRoot && !isOnPath('sudo')) {
    throw new SetupError(failure());
  }
  const sudo = isRoot ? [] : ['sudo'];
  say(`installing ${namesOf(programs)} with ${[...sudo, 'apt-get'].join(' ')}. No service is started or enabled.`);
  // One unreachable source fails the update, though the others may well hold what we need.
  if (!succeeds([...sudo, 'apt-get', 'update', '--quiet'])) {
    say('apt-get update failed, so the package lists may be old.');
  }
  const services = programs.flatMap((program) => program.service ?? []).join(' ');
  const script = path.join(__dirname, 'apt-install.sh');
  run([...sudo, 'sh', script, services, ...aptPackages(programs, isInApt)], failure());
}

module.exports = { ensureSystemPrograms };
