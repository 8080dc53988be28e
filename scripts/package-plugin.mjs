// `npm run package`: the built plugin as Grafana takes it. That is ID-VERSION.zip with one top folder named by the
// plugin's id, and its SHA-1 beside it. With a token the plugin is signed first.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Command } from 'commander';
import { ZipFile } from 'yazl';

const TOKEN = 'GRAFANA_ACCESS_POLICY_TOKEN';
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function sign(folder, rootUrls) {
  const signer = createRequire(import.meta.url).resolve('@grafana/sign-plugin/package.json');
  const args = ['--distDir', folder, ...(rootUrls ? ['--rootUrls', rootUrls] : [])];
  const entry = path.join(path.dirname(signer), readJson(signer).bin);
  if (spawnSync(process.execPath, [entry, ...args], { stdio: 'inherit' }).status !== 0) {
    throw new Error('Signing failed, so there is no zip.');
  }
}

/** Modes are set here, because Grafana runs as another user than whoever built the files. */
function zip(root) {
  const archive = new ZipFile();
  for (const name of readdirSync(root, { recursive: true }).sort()) {
    if (statSync(path.join(root, name)).isDirectory()) {
      archive.addEmptyDirectory(name, { mode: 0o40755 });
    } else {
      archive.addFile(path.join(root, name), name, { mode: 0o100644 });
    }
  }
  archive.end();
  return buffer(archive.outputStream);
}

/** What Grafana shows on the plugin's page, where links into the project's docs would lead nowhere. */
function addPage(folder, screenshots) {
  cpSync('scripts/plugin-readme.md', path.join(folder, 'README.md'));
  const changelog = readFileSync('CHANGELOG.md', 'utf8').replace(/\[([^\]]+)\]\((?!https?:)[^)]*\)/g, '$1');
  writeFileSync(path.join(folder, 'CHANGELOG.md'), changelog);
  screenshots.forEach((one) => cpSync(path.join('docs/images', path.basename(one.path)), path.join(folder, one.path)));
  const manifest = readJson(path.join(folder, 'plugin.json'));
  writeFileSync(
    path.join(folder, 'plugin.json'),
    JSON.stringify({ ...manifest, info: { ...manifest.info, screenshots } }, null, 2),
  );
}

async function packagePlugin({ out, rootUrls }, staging) {
  const signs = Boolean(process.env[TOKEN]);
  if (rootUrls !== undefined && !signs) {
    throw new Error(`--rootUrls is for a signature, and that needs ${TOKEN}.`);
  }
  const { id, info } = readJson('src/plugin.json');
  // A copy, so that the signature is of exactly what is zipped.
  const folder = path.join(staging, id);
  cpSync(path.join('dist', id), folder, { recursive: true, filter: (file) => path.basename(file) !== 'MANIFEST.txt' });
  addPage(folder, info.screenshots);
  const file = path.join(out, `${id}-${readJson(path.join(folder, 'plugin.json')).info.version}.zip`);
  // An earlier zip must not pass for this one if signing fails.
  [file, `${file}.sha1`].forEach((old) => rmSync(old, { force: true }));
  if (signs) {
    sign(folder, rootUrls);
  }

  const bytes = await zip(staging);
  mkdirSync(out, { recursive: true });
  writeFileSync(file, bytes);
  writeFileSync(`${file}.sha1`, `${createHash('sha1').update(bytes).digest('hex')}\n`);
  console.log(`Wrote ${file} and its .sha1. ${signs ? 'It is signed.' : `It is unsigned, as ${TOKEN} is not set.`}`);
}

const options = new Command('npm run package --')
  .description(`Zips the Grafana plugin, and signs it if ${TOKEN} is set.`)
  .option('--rootUrls <urls>', "for a private signature: each Grafana's root_url, separated by commas")
  .option('--out <folder>', 'where the zip goes', 'dist')
  .parse()
  .opts();
const staging = mkdtempSync(path.join(tmpdir(), 'kafka-headroom-package-'));
try {
  await packagePlugin(options, staging);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(staging, { recursive: true, force: true });
}
