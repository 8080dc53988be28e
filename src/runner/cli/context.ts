import type { Command } from 'commander';
import { UsageError } from '../../core/base/failure';
import type { Config } from '../config/schema';
import type { Store } from '../store/store';
import { flagOf } from './arguments';
import type { Answers } from './init/answers';
import { withProgressLine } from './output/progress-line';

export const DEFAULT_CONFIG_FILE = 'kafka-headroom.yaml';

export interface Context {
  config: Config;
  /** Standard output must then be one JSON document, and everything else goes to standard error. */
  json: boolean;
  /** For reading: it creates, migrates and writes nothing. It is opened on first use, and closed after the action. */
  store(): Store;
  /** Creates or upgrades the database if need be. */
  writableStore(): Store;
  requestStop(runId: string): void;
}

/** For a command that can work from files alone. */
export interface LazyContext {
  json: boolean;
  /** Reads the config on first use. */
  context(): Promise<Context>;
}

/** The program has them too, which is what lets them stand before a subcommand. */
export function addCommonOptions(command: Command): Command {
  return command
    .option('--config <file>', `the config file (default: ${DEFAULT_CONFIG_FILE})`)
    .option('--json', 'print one JSON document on standard output');
}

/** How to get past a server's door. */
export function addAccessOptions(command: Command, server: string): Command {
  return command
    .option('--tenant <id>', 'the tenant of a shared Prometheus')
    .option('--bearer-token-file <file>', `a file with a token for ${server}`)
    .option('--username <name>', 'the user name for basic authentication')
    .option('--password-file <file>', 'a file with the password for basic authentication')
    .option('--ca-file <file>', 'a file with the certificates to trust');
}

const WITH_PROMETHEUS = ['selector', 'tenant', 'bearerTokenFile', 'username', 'passwordFile', 'caFile'] as const;

/** Lets a command that only reads find its clusters in Prometheus, in place of a config. */
export function addPrometheusOptions(command: Command): Command {
  command
    .option('--prometheus <url>', 'find the clusters there, in place of a config')
    .option('--selector <matchers>', 'look only among the targets with these labels');
  return addAccessOptions(command, 'Prometheus');
}

type Flags = Answers & { config?: string; json?: boolean };
type Opened = Omit<Context, 'json'> & { close(): void };

// Both load their modules late, so that --help and usage errors need not wait for them.
async function openFile(flags: Flags): Promise<Opened> {
  const stray = WITH_PROMETHEUS.find((key) => flags[key] !== undefined);
  if (stray) {
    throw new UsageError('bad-usage', `${flagOf(stray)} goes with --prometheus. A config file has a key for it.`);
  }
  const [{ loadConfig }, { CommandStore }] = await Promise.all([
    import('../config/load'),
    import('../store/command-store'),
  ]);
  const config = loadConfig(flags.config ?? DEFAULT_CONFIG_FILE);
  const store = new CommandStore(config.dataDir, (news) => process.stderr.write(`${news}\n`));
  const { toRead, toWrite, requestStop } = store;
  return { config, store: toRead, writableStore: toWrite, requestStop, close: () => store.close() };
}

async function openPrometheus(flags: Flags): Promise<Opened> {
  if (flags.config !== undefined) {
    throw new UsageError('bad-usage', '--prometheus stands in place of a config. Give it or --config, and not both.');
  }
  const [{ findConfig }, { openEmptyStore }] = await Promise.all([import('./found-config'), import('../store/store')]);
  const config = await withProgressLine(
    () => 'Looking for Kafka clusters',
    () => findConfig(flags),
  );
  const store = openEmptyStore();
  const refuse = () => {
    throw new UsageError('bad-usage', 'That needs a config file. "init" writes one.');
  };
  return { config, store: () => store, writableStore: refuse, requestStop: refuse, close: () => store.close() };
}

/**
 * Gives a command `--config`, `--json` and its action. After the context, the action gets what commander passes: each
 * argument, then the options.
 */
export function withLazyContext<Args extends unknown[]>(
  command: Command,
  action: (lazy: LazyContext, ...args: Args) => Promise<void>,
): Command {
  return addCommonOptions(command).action(async (...args: unknown[]) => {
    const flags = command.optsWithGlobals<Flags>();
    const json = flags.json === true;
    let opened: Opened | undefined;
    let context: Promise<Context> | undefined;
    const load = async (): Promise<Context> => {
      opened = await (flags.prometheus === undefined ? openFile(flags) : openPrometheus(flags));
      return { ...opened, json };
    };
    try {
      await action({ json, context: () => (context ??= load()) }, ...(args as Args));
    } finally {
      opened?.close();
    }
  });
}

/** For a command that cannot work without a config. */
export function withContext<Args extends unknown[]>(
  command: Command,
  action: (context: Context, ...args: Args) => void | Promise<void>,
): Command {
  return withLazyContext<Args>(command, async (lazy, ...args) => action(await lazy.context(), ...args));
}
