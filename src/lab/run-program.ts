import { execFile } from 'node:child_process';

export interface ProgramOptions {
  /** The program is killed after this long, and the result has no exit code. */
  timeoutMs?: number;
  signal?: AbortSignal;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface ProgramResult {
  stdout: string;
  stderr: string;
  /** Null when the program was killed. */
  exitCode: number | null;
}

/** Runs a program to its end, without a shell. Rejects only when it cannot be started, or on abort. */
export function runProgram(program: string, args: string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { timeoutMs: timeout, signal, cwd, env } = options;
  return new Promise((resolve, reject) => {
    const settings = { cwd, env, signal, timeout, killSignal: 'SIGKILL', maxBuffer: Infinity } as const;
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      // The code of a program that ran is its exit code, or null.
      if (typeof error?.code === 'string') {
        reject(error.code === 'ENOENT' ? new Error(`The lab needs "${program}", which is not on the PATH.`) : error);
      } else {
        resolve({ stdout, stderr, exitCode: child.exitCode });
      }
    });
    child.stdin?.end();
  });
}

/** As `runProgram`, but a failure is an error that starts with `failure` and quotes the end of the output. */
export async function runOrThrow(failure: string, program: string, args: string[], options?: ProgramOptions) {
  const { exitCode, stdout, stderr } = await runProgram(program, args, options);
  if (exitCode !== 0) {
    throw new Error(`${failure}\n${(stdout + stderr).trim().slice(-2000)}`);
  }
}
