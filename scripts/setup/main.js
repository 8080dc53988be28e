// Installs what `npm run demo` or `npm test` needs and this machine lacks. It runs in a fresh clone, before
// node_modules exists, so it uses Node's own modules only.
const path = require('node:path');
const { engines } = require('../../package.json');
const { ensureNpmPackages } = require('./npm-packages');
const { SetupError, run, say } = require('./shell');
const { whyUnsupported } = require('./survey');
const { ensureSystemPrograms } = require('./system-programs');

function checkPlatform() {
  const why = whyUnsupported();
  if (why) {
    throw new SetupError(why);
  }
  const oldest = engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new SetupError(`This is Node ${process.versions.node}. Install ${oldest} or later from https://nodejs.org/.`);
  }
}

function setUp(purpose) {
  if (!['lab', 'demo', 'test'].includes(purpose)) {
    throw new SetupError('Usage: node scripts/setup/main.js lab|demo|test');
  }
  process.chdir(path.join(__dirname, '..', '..'));
  checkPlatform();
  ensureSystemPrograms(purpose);
  ensureNpmPackages();
  run([process.execPath, '--import', 'tsx', 'src/lab/install/prefetch.ts'], "Could not fetch Kafka's jars.");
}

try {
  setUp(process.argv[2]);
} catch (error) {
  if (!(error instanceof SetupError)) {
    throw error;
  }
  say(error.message);
  process.exitCode = 1;
}
