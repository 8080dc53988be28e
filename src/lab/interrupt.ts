import { UsageError } from '../core/failure';

/**
 * Runs a program that lasts until Ctrl-C. The first signal aborts `signal`, and `main` cleans up; later ones are
 * ignored, because npm passes on a Ctrl-C that the terminal has already delivered.
 */
export function runUntilInterrupted(main: (signal: AbortSignal) => Promise<void>): void {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => interruption.abort());
  }
  // Once the terminal or a pipe is gone there is nobody to run for.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', () => interruption.abort());
  }
  main(interruption.signal).catch((error: Error) => {
    if (!interruption.signal.aborted) {
      console.error(error.message);
      process.exitCode = error instanceof UsageError ? 2 : 1;
    }
  });
}
