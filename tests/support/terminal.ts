import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from './cli';
import { eventually } from './eventually';

// As in a shell, death by a signal is 128 plus its number.
const ON_A_PTY = `
import os, pty, sys
code = os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:]))
sys.exit(code if code >= 0 else 128 - code)`;

/** Starts the built command on a pseudo-terminal, which Node cannot make by itself. */
export function openTerminal(args: string[], cwd: string) {
  const child = spawn('python3', ['-c', ON_A_PTY, process.execPath, CLI, ...args], { cwd });
  let [screen, readUpTo] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  return {
    exitCode: once(child, 'close').then(([exitCode]) => exitCode),
    screen: () => screen,
    /** Waits for this text to appear anew, and then types. */
    async answer(prompt: string, keys: string) {
      await eventually(() => expect(screen.slice(readUpTo)).toContain(prompt));
      readUpTo = screen.length;
      child.stdin.write(keys);
    },
  };
}
