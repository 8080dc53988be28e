// npm runs `prepare` to pack this folder, for a tarball or a git install, and that needs the build. It also runs it
// after installing a checkout's own packages, and that does not: whatever needs a build there makes a fresh one.
const { spawnSync } = require('node:child_process');
const { realpathSync } = require('node:fs');
const path = require('node:path');

const { INIT_CWD = '.', npm_command: command, npm_config_global: global, _PACOTE_NO_PREPARE_: gitUrl } = process.env;
const isTypedHere = realpathSync(INIT_CWD) === path.dirname(__dirname);
const installsOwnPackages = isTypedHere && ['ci', 'install'].includes(command) && global !== 'true';

if (gitUrl && global === 'true') {
  // npm passes --global on to the install in its temporary clone. That installs no build tool, and leaves a link to
  // the clone in place of the package.
  console.error('npm cannot build from git under --global. Run "npm pack" with that URL, and install the tarball.');
  process.exitCode = 1;
} else if (!installsOwnPackages) {
  // To standard error, because `npm pack` prints its result on standard output.
  process.exitCode = spawnSync('npm run build', { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
