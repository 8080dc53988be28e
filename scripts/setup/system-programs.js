const path = require('node:path');
const { namesOf } = require('./programs');
const { SetupError, isOnPath, run, say, succeeds } = require('./shell');
const { describeMissing, findAptPackages, findMissing, findPackageManager } = require('./survey');

function ensureSystemPrograms(purpose) {
  const missing = findMissing(purpose);
  if (missing.length === 0) {
    return;
  }
  const isRoot = process.getuid() === 0;
  if (findPackageManager() !== 'apt' || !(isRoot || isOnPath('sudo'))) {
    // The demo goes on without its scripted fleet, and itself says what that lacks.
    if (purpose === 'demo' && findMissing('lab').length === 0) {
      return;
    }
    throw new SetupError(describeMissing(missing));
  }

  installWithApt(missing, isRoot ? [] : ['sudo']);
  const stillMissing = findMissing(purpose);
  if (stillMissing.length > 0) {
    throw new SetupError(`Installed, but not the first of its name on the PATH: ${namesOf(stillMissing)}.`);
  }
}

function installWithApt(programs, sudo) {
  say(`installing ${namesOf(programs)} with ${[...sudo, 'apt-get'].join(' ')}. No service is started or enabled.`);
  // One unreachable source fails the update, though the others may well hold what we need.
  if (!succeeds([...sudo, 'apt-get', 'update', '--quiet'])) {
    say('apt-get update failed, so the package lists may be old.');
  }
  const services = programs.flatMap((program) => program.service ?? []).join(' ');
  const script = path.join(__dirname, 'apt-install.sh');
  run([...sudo, 'sh', script, services, ...findAptPackages(programs)], `apt-get failed. ${describeMissing(programs)}`);
}

module.exports = { ensureSystemPrograms };
