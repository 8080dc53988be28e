import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { Failure, messageOf, type Problem } from '../../core/base/failure';
import { listNames } from '../../core/base/words';
import { FileWatch } from '../../system/file-watch';
import { loadConfig } from '../config/load';
import { namedFiles } from '../config/named-files';
import { type Offer, offersLeft, offersOf } from '../config/offers';
import type { FileConfig } from '../config/schema';
import { assertNoneLost } from './new-config';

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
  /** A refused config is not taken up, but an offer that it takes back ends all the same. */
  offers: Offer[];
  readonly files = new FileWatch();

  /** It throws if the first config is bad. */
  constructor(
    path: string,
    private readonly log: Logger,
  ) {
    this.files.note([path]);
    this.config = loadConfig(path);
    this.offers = offersOf(this.config);
    this.files.note(namedFiles(this.config));
  }

  /** `apply` must take the whole config, or throw and take nothing. */
  reload(apply: (config: FileConfig) => void): void {
    const running = this.config;
    this.files.forget();
    this.files.note([running.path, ...namedFiles(running)]);
    try {
      const wanted = running.isPiped ? running : loadConfig(running.path);
      // Also if it is refused, since a file that it waits for may come later.
      this.files.note(namedFiles(wanted));
      assertNoneLost(running, wanted);
      const { config, keys } = keepFixed(running, wanted);
      apply(config);
      [this.config, this.offers, this.loadedAtMs] = [config, offersOf(config), Date.now()];
      this.log.info(`The config was reloaded. ${describeChange(running, config)}`);
      const message = `The config was reloaded, but the runner must be restarted for this change: ${keys.join(', and ')}.`;
      this.problem = keys.length > 0 ? { code: 'restart-needed', message } : null;
    } catch (error) {
      const cause = error instanceof Failure ? error.message : `The runner failed: ${messageOf(error)}`;
      const message = `The new config was refused, so the runner goes on with the one before. ${cause}`;
      this.problem = { code: 'config-refused', message };
      this.offers = running.isPiped ? this.offers : offersLeft(running);
    }
    if (this.problem) {
      this.log.error(this.problem.message);
    }
  }
}
