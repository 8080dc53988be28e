import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { id } from '../../src/plugin.json';
import { tempFolder } from './cli';

const ROOT = path.resolve(__dirname, '../..');
const PACKAGES = path.join(ROOT, 'tests/extended/grafana-13');

async function run(program: string, args: string[], cwd = ROOT): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, maxBuffer: 1e8 }).catch((error) =>
    Promise.reject(new Error(`${error.message}${error.stdout}`)),
  );
  return stdout;
}

/** They are 13.2's own, and stay out of the root install because they need another React. */
export async function installGrafana13(): Promise<void> {
  const lockfile = readFileSync(path.join(PACKAGES, 'package-lock.json'), 'utf8');
  const installed = path.join(PACKAGES, 'node_modules/.installed-from.json');
  if (!existsSync(installed) || readFileSync(installed, 'utf8') !== lockfile) {
    await run('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], PACKAGES);
    writeFileSync(installed, lockfile);
  }
}

/** A folder like dist, with the same built plugin and a host made of Grafana 13's packages. */
export async function buildGrafana13Host(): Promise<string> {
  const distDir = tempFolder();
  cpSync(path.join(ROOT, 'dist', id), path.join(distDir, id), { recursive: true });
  await run(process.execPath, ['scripts/build-preview.mjs', '--packages', PACKAGES, '--out', `${distDir}/preview`]);
  return distDir;
}

/** Rejects with the compiler's complaints. Gives the files that it read. */
export async function typeCheckWithGrafana13(): Promise<string[]> {
  const tsc = [require.resolve('typescript/bin/tsc'), '--project', PACKAGES];
  await run(process.execPath, tsc);
  return (await run(process.execPath, [...tsc, '--listFilesOnly'])).split('\n');
}
