// `npm run release`: every file of a release, under one version, in one folder.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { messageOf } from '../../src/core/base/failure';
import { CHART, findHelm } from '../../tests/support/chart/helm';
import { releaseVersion } from './version';

const ROOT = resolve(__dirname, '../..');
const CHECKSUMS = 'SHA256SUMS';

interface Options {
  out: string;
  tag?: string;
  rootUrls?: string;
}

const run = (program: string, args: string[]) => execFileSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2] });

function noHelm(error: unknown): never {
  const advice = 'Packing the chart needs Helm on the PATH. For the runner alone, "npm pack" writes its tarball.';
  throw new Error(`${advice}\n${messageOf(error)}`);
}

async function buildInto(folder: string, version: string, rootUrls?: string): Promise<void> {
  const helm = spawnSync('helm', ['version']).status === 0 ? 'helm' : await findHelm().catch(noHelm);
  run(helm, ['lint', '--strict', CHART]);
  // Helm and npm would give their archives the same name.
  const chartFolder = join(folder, 'chart');
  run(helm, ['package', CHART, '--destination', chartFolder]);
  cpSync(join(chartFolder, `kafka-headroom-${version}.tgz`), join(folder, `kafka-headroom-chart-${version}.tgz`));
  rmSync(chartFolder, { recursive: true });
  // It builds everything first, the plugin too.
  run('npm', ['pack', '--loglevel=warn', '--pack-destination', folder]);
  run(process.execPath, ['scripts/package-plugin.mjs', '--out', folder, ...(rootUrls ? ['--rootUrls', rootUrls] : [])]);
}

/** As sha256sum writes and checks them. */
function checksumsOf(folder: string): string {
  const sumOf = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return readdirSync(folder)
    .sort()
    .map((name) => `${sumOf(name)}  ${name}\n`)
    .join('');
}

/** Removes what an earlier release left there, and nothing else. */
function clear(out: string): void {
  const list = join(out, CHECKSUMS);
  const earlier = existsSync(list) ? [...readFileSync(list, 'utf8').matchAll(/^\w+ {2}([\w.+-]+)$/gm)] : [];
  [...earlier.map(([, name]) => name!), CHECKSUMS].forEach((name) => rmSync(join(out, name), { force: true }));
}

async function release({ out, tag, rootUrls }: Options): Promise<void> {
  const version = releaseVersion(ROOT, tag);
  clear(out);
  // Elsewhere, so that a release that fails leaves no part of itself.
  const draft = mkdtempSync(join(tmpdir(), 'kafka-headroom-release-'));
  try {
    await buildInto(draft, version, rootUrls);
    writeFileSync(join(draft, CHECKSUMS), checksumsOf(draft));
    mkdirSync(out, { recursive: true });
    cpSync(draft, out, { recursive: true });
    readdirSync(draft).forEach((name) => console.log(join(out, name)));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

const options = new Command('npm run release --')
  .description("Builds the runner's tarball, the plugin's zip and the Helm chart, with their checksums.")
  .option('--out <folder>', 'where the files go', 'dist/release')
  .option('--tag <tag>', 'refuse unless this Git tag, such as v1.2.0, is the version and the changelog begins with it')
  .option('--rootUrls <urls>', "for a private signature of the plugin: each Grafana's root_url, separated by commas")
  .parse()
  .opts<Options>();
release(options).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
