import { statSync } from 'node:fs';

/**
 * Text that changes when a file is written, replaced by a rename, or reached through a link that was swapped. Undefined
 * for anything but an ordinary file that is there.
 */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : undefined;
  } catch {
    // Reading it will name the cause.
    return undefined;
  }
}

/** Whether it can be read only once, as the shell's `<(command)` can. On macOS, so can a file behind /dev/stdin. */
export function isPipe(path: string): boolean {
  try {
    return /^\/dev\/(stdin$|fd\/)/.test(path) || !statSync(path).isFile();
  } catch {
    return false;
  }
}
