import type { Command } from 'commander';
import type { Config } from '../config/schema';
import type { Store } from '../store/store';

export const DEFAULT_CONFIG_FILE = 'kafka-headroom.yaml';

export interface Context {
  config: Config;
  /** Standard output must then be one JSON document, and everything else goes to standard error. */
  json: boolean;
  /** Opens the store on first use. It is closed when the action has ended. */
  store(): Store;
}

/** The program has them too, which is what lets them stand before a subcommand. */
export function addCommonOptions(command: Command): Command {
  return command
    .option('--config <file>', `the config file (default: ${DEFAULT_CONFIG_FILE})`)
    .option('--json', 'print one JSON document on standard output');
}

/**
 * Gives a command `--config`, `--json` and its action. After the context, the action gets what commander passes: each
 * argument, then the options.
 */
export function withContext<Args extends unknown[]>(
  command: Command,
  action: (context: Context, ...args: Args) => void | Promise<void>,
): Command {
  return addCommonOptions(command).action(async (...args: unknown[]) => {
    // Loaded late, so that --help and usage errors need not wait for them.
    const [{ loadConfig }, { openStore }] = await Promise.all([import('../config/load'), import('../store/store')]);
    const options = command.optsWithGlobals<{ config?: string; json?: boolean }>();
    const config = loadConfig(options.config ?? DEFAULT_CONFIG_FILE);
    let store: Store | undefined;
    try {
      const context = { config, json: options.json === true, store: () => (store ??= openStore(config.dataDir)) };
      await action(context, ...(args as Args));
    } finally {
      store?.close();
    }
  });
}
