import { messageOf, UsageError } from '../core/failure';

/** Registers something to undo when the program ends. */
export type Defer = (undo: () => unknown) => void;

/**
 * Runs a program that lasts until Ctrl-C or a failure, then undoes what it deferred, last first, and exits. `main` is
 * not waited for after an interruption: it may be retrying a cluster that is no longer there.
 */
export function runUntilInterrupted(main: (signal: AbortSignal, defer: Defer) => Promise<void>): void {
  const ending = new AbortController();
  const undos: Array<() => unknown> = [];

  const end = async (exitCode: number, message?: string) => {
    // npm passes on a Ctrl-C that the terminal has already delivered, so the second one is no sign of impatience.
    if (ending.signal.aborted) {
      return;
    }
    ending.abort();
    if (message) {
      console.error(message);
    }
    for (let undo = undos.pop(); undo; undo = undos.pop()) {
      await Promise.resolve()
        .then(undo)
        .catch((error: unknown) => console.error(messageOf(error)));
    }
    process.exit(exitCode);
  };

  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => void end(0));
  }
  // Once the terminal or a pipe is gone there is nobody to run for.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', () => void end(1));
  }
  main(ending.signal, (undo) => undos.push(undo)).then(
    () => end(0),
    (error: unknown) => end(error instanceof UsageError ? 2 : 1, messageOf(error)),
  );
}
