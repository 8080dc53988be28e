import type { Command } from 'commander';
import type { Store } from '../store/store';
import { addCommonOptions, type Context, DEFAULT_CONFIG_FILE } from './context';

export interface LazyContext {
  json: boolean;
  /** Reads the config on first use. */
  context(): Promise<Context>;
}

/** As `withContext`, for a command that can work from files alone, where there is no config. */
export function withLazyContext<Args extends unknown[]>(
  command: Command,
  action: (lazy: LazyContext, ...args: Args) => Promise<void>,
): Command {
  return addCommonOptions(command).action(async (...args: unknown[]) => {
    const options = command.optsWithGlobals<{ config?: string; json?: boolean }>();
    const json = options.json === true;
    let store: Store | undefined;
    let context: Promise<Context> | undefined;
    const load = async (): Promise<Context> => {
      const [{ loadConfig }, { openStore }] = await Promise.all([import('../config/load'), import('../store/store')]);
      const config = loadConfig(options.config ?? DEFAULT_CONFIG_FILE);
      return { config, json, store: () => (store ??= openStore(config.dataDir)) };
    };
    try {
      await action({ json, context: () => (context ??= load()) }, ...(args as Args));
    } finally {
      store?.close();
    }
  });
}
