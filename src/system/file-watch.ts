import { isDeepStrictEqual } from 'node:util';
import { stampOf } from './file-stamp';
import { rest } from './waiting';

/** Files are looked at, because events miss a link that is swapped further up the path, and a network file system. */
const LOOK_MS = 1000;
/** One file that never stands still must not hide a change to the others. */
const MOST_RESTLESS_LOOKS = 5;

/** Tells when files are no longer as they were noted. */
export class FileWatch {
  private readonly stamps = new Map<string, string | undefined>();

  /** Call it just before they are read. A file that is noted already keeps its earlier state. */
  note(paths: readonly string[]): void {
    paths.filter((path) => !this.stamps.has(path)).forEach((path) => this.stamps.set(path, stampOf(path)));
  }

  forget(): void {
    this.stamps.clear();
  }

  /**
   * Calls `onChange` once the files have changed and then stood still for one look. That passes over a file that is
   * half written, and a certificate whose key is still to come.
   */
  async watch(onChange: () => void, signal: AbortSignal): Promise<void> {
    let earlier: unknown;
    let looks = 0;
    while (!signal.aborted) {
      const stamps = [...this.stamps.keys()].map(stampOf);
      looks = isDeepStrictEqual(stamps, [...this.stamps.values()]) ? 0 : looks + 1;
      if (looks > 0 && (isDeepStrictEqual(stamps, earlier) || looks >= MOST_RESTLESS_LOOKS)) {
        looks = 0;
        onChange();
      }
      earlier = stamps;
      await rest(LOOK_MS, signal);
    }
  }
}
