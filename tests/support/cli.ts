import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { assertDocumentFits } from './published-schemas';

export const CLI = resolve(__dirname, '../../dist/runner/cli.js');

export interface CliOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** A command that becomes Node, such as nsenter with its arguments. */
  through?: string[];
}

interface CliResult {
  /** Null if a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, parsed. Undefined unless it is exactly one JSON document. */
  json: ReturnType<typeof JSON.parse>;
}

const folders: string[] = [];

// Scripts outside jest use this file too.
const atEnd = typeof afterAll === 'function' ? afterAll : (cleanUp: () => void) => process.once('exit', cleanUp);
atEnd(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

/** A folder that is removed when the test file ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'kafka-headroom-test-'));
  folders.push(folder);
  return folder;
}

/** Writes kafka-headroom.yaml into a new folder, which by default holds its data too. Text is written as it is. */
export function writeConfig(config: object | string): string {
  const path = join(tempFolder(), 'kafka-headroom.yaml');
  writeFileSync(path, typeof config === 'string' ? config : stringify(config));
  return path;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Starts the built command. `output` grows as it prints. */
export function spawnCli(
  args: string[],
  { cwd, env, through = [] }: CliOptions = {},
): { child: ChildProcessWithoutNullStreams; output: { stdout: string; stderr: string }; done: Promise<CliResult> } {
  const [program = '', ...rest] = [...through, process.execPath, CLI, ...args];
  const child = spawn(program, rest, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = new Promise<CliResult>((resolveResult, reject) => {
    child.on('error', reject);
    child.on('close', (exitCode) => resolveResult({ exitCode, ...output, json: parseJson(output.stdout) }));
  }).then((result) => {
    if (result.json) {
      assertDocumentFits(args, result.json);
    }
    return result;
  });
  return { child, output, done };
}

export function runCli(args: string[], options?: CliOptions): Promise<CliResult> {
  const { child, done } = spawnCli(args, options);
  child.stdin.end();
  return done;
}
