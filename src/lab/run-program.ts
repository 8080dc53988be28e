import { spawn } from 'node:child_process';

export interface ProgramOptions {
  /** Written to standard input, which is then closed. */
  input?: string | Buffer;
  /** The program is killed after this long, and the result has no exit code. */
  timeoutMs?: number;
  signal?: AbortSignal;
  cwd?: string;
}

export interface ProgramResult {
  stdout: string;
  stderr: string;
  /** Null when the program was killed. */
  exitCode: number | null;
}

/** Runs a program to its end, without a shell. Rejects only when it cannot be started, or on abort. */
export function runProgram(program: string, args: string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { input, timeoutMs, signal, cwd } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, timeout: timeoutMs, killSignal: 'SIGKILL' });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    // A program may end without reading its input; its exit code tells the rest.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(error.code === 'ENOENT' ? new Error(`The lab needs "${program}", which is not on the PATH.`) : error),
    );
    child.on('close', (exitCode) => resolve({ ...output, exitCode }));
  });
}

/** As `runProgram`, but a failure is an error that starts with `failure` and quotes the end of the output. */
export async function runOrThrow(failure: string, program: string, args: string[], options?: ProgramOptions) {
  const { exitCode, stdout, stderr } = await runProgram(program, args, options);
  if (exitCode !== 0) {
    throw new Error(`${failure}\n${(stdout + stderr).trim().slice(-2000)}`);
  }
}
