import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { Failure, messageOf, type Problem } from '../../core/base/failure';
import { listNames } from '../../core/base/words';
import { stampOf } from '../../system/file-stamp';
import { rest } from '../../system/waiting';
import { loadConfig } from '../config/load';
import { namedFiles } from '../config/named-files';
import type { FileConfig } from '../config/schema';
import { assertNoneLost } from './new-config';

/** Files are looked at, because events miss a link that is swapped further up the path, and a network file system. */
const LOOK_MS = 1000;

/** What the process was started with, and cannot do otherwise. */
function keepFixed(running: FileConfig, wanted: FileConfig): { config: FileConfig; keys: string[] } {
  const switchesTls = Boolean(running.api.tls) !== Boolean(wanted.api.tls);
  const api = { ...wanted.api, tls: switchesTls ? running.api.tls : wanted.api.tls };
  return {
    config: { ...wanted, dataDir: running.dataDir, api },
    keys: [
      ...(wanted.dataDir === running.dataDir ? [] : ['dataDir']),
      ...(switchesTls ? [`${wanted.api.tls ? 'adding' : 'removing'} api.tls`] : []),
    ],
  };
}

function describeChange({ clusters: before }: FileConfig, { clusters: after }: FileConfig): string {
  const kept = [...after.keys()].filter((name) => before.has(name));
  const groups = {
    Added: [...after.keys()].filter((name) => !before.has(name)),
    Changed: kept.filter((name) => !isDeepStrictEqual(before.get(name), after.get(name))),
    Removed: [...before.keys()].filter((name) => !after.has(name)),
  };
  const sentences = Object.entries(groups).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb}: ${listNames(names)}.` : [],
  );
  return sentences.join(' ') || 'No cluster changed.';
}

/** Reads the config again when asked to, and when it or a file that it names has changed. */
export class Reloader {
  config: FileConfig;
  /** On the wall clock. */
  loadedAtMs = Date.now();
  /** Why the runner does not do all that the files say. */
  problem: Problem | null = null;
  /** As they were just before the files were last read. */
  private readonly stamps = new Map<string, string | undefined>();
  /** A pipe can be read only once. */
  private readonly isFile: boolean;

  /** It throws if the first config is bad. */
  constructor(
    path: string,
    private readonly log: Logger,
  ) {
    this.note([path]);
    this.isFile = this.stamps.get(path) !== undefined;
    this.config = loadConfig(path);
    this.note(namedFiles(this.config));
  }

  /** `apply` must take the whole config, or throw and take nothing. */
  reload(apply: (config: FileConfig) => void): void {
    const running = this.config;
    this.stamps.clear();
    this.note([running.path, ...namedFiles(running)]);
    try {
      const wanted = this.isFile ? loadConfig(running.path) : running;
      // Also if it is refused, since a file that it waits for may come later.
      this.note(namedFiles(wanted));
      assertNoneLost(running, wanted);
      const { config, keys } = keepFixed(running, wanted);
      apply(config);
      [this.config, this.loadedAtMs] = [config, Date.now()];
      this.log.info(`The config was reloaded. ${describeChange(running, config)}`);
      const message = `The config was reloaded, but the runner must be restarted for this change: ${keys.join(', and ')}.`;
      this.problem = keys.length > 0 ? { code: 'restart-needed', message } : null;
    } catch (error) {
      const cause = error instanceof Failure ? error.message : `The runner failed: ${messageOf(error)}`;
      const message = `The new config was refused, so the runner goes on with the one before. ${cause}`;
      this.problem = { code: 'config-refused', message };
    }
    if (this.problem) {
      this.log.error(this.problem.message);
    }
  }

  /**
   * Calls `onChange` once the files have changed and then stood still for one look. That passes over a file that is
   * half written, and a certificate whose key is still to come.
   */
  async watchFiles(onChange: () => void, signal: AbortSignal): Promise<void> {
    let earlier: unknown;
    while (!signal.aborted) {
      const stamps = [...this.stamps.keys()].map(stampOf);
      if (!isDeepStrictEqual(stamps, [...this.stamps.values()]) && isDeepStrictEqual(stamps, earlier)) {
        onChange();
      }
      earlier = stamps;
      await rest(LOOK_MS, signal);
    }
  }

  private note(paths: readonly string[]): void {
    paths.filter((path) => !this.stamps.has(path)).forEach((path) => this.stamps.set(path, stampOf(path)));
  }
}
