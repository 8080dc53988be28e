// npm runs `prepare` to pack this folder, for a tarball or a git install, and that needs the build. It also runs it
// after installing a checkout's own packages, and that does not: whatever needs a build there makes a fresh one.
const { execSync } = require('node:child_process');
const { realpathSync } = require('node:fs');
const path = require('node:path');

const { INIT_CWD = '.', npm_command: command, npm_config_global: isGlobal } = process.env;
const isTypedHere = realpathSync(INIT_CWD) === path.dirname(__dirname);
const installsOwnPackages = isTypedHere && ['ci', 'install'].includes(command) && isGlobal !== 'true';

if (!installsOwnPackages) {
  // To standard error, because `npm pack` prints its result on standard output.
  execSync('npm run build', { stdio: ['ignore', process.stderr, process.stderr] });
}
