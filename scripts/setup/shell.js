const { spawnSync } = require('node:child_process');

/** A failure whose message is all that the user needs. */
class SetupError extends Error {}

function say(message) {
  process.stderr.write(`Set-up: ${message}\n`);
}

/** Runs a program in view of the user. */
function succeeds([program, ...args]) {
  return spawnSync(program, args, { stdio: 'inherit' }).status === 0;
}

function run(command, failure) {
  if (!succeeds(command)) {
    throw new SetupError(failure);
  }
}

/** What a program prints, or nothing if it is missing or fails. */
function outputOf(program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  return status === 0 ? stdout + stderr : '';
}

function isOnPath(command) {
  return outputOf('/bin/sh', '-c', 'command -v "$1"', 'sh', command) !== '';
}

module.exports = { SetupError, isOnPath, outputOf, run, say, succeeds };
