import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { asTyped } from '../../src/core/shell-words';
import { CLI } from './cli';
import { eventually } from './eventually';

/** Starts the built command on a pseudo-terminal, which `script` provides. */
export function openTerminal(args: string[], cwd: string) {
  const words = [process.execPath, CLI, ...args];
  const flags = process.platform === 'darwin' ? ['-q', '/dev/null', ...words] : ['-qec', asTyped(words), '/dev/null'];
  const child = spawn('script', flags, { cwd });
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
