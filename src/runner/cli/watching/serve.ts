import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { DEFAULT_ADDRESS } from '../../../core/base/default-address';
import { type Context, withContext } from '../context';
import { printJson, printText } from '../output/print';

const EXAMPLES = `
Examples:
  kafka-headroom serve
  kafka-headroom serve --listen 0.0.0.0:9464    (needs a token under api in the config)
  kafka-headroom serve --listen 127.0.0.1:0 --json    (takes a free port and prints it)`;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Cleaning up after a crashed run must not hold up a stop: the next start takes it up again. */
const EXIT_GRACE_MS = 1000;

/** A second signal finds no handler, and ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
      resolve();
    };
    STOP_SIGNALS.forEach((signal) => process.on(signal, stop));
  });
}

async function serve({ config, json }: Context, options: { listen: string }): Promise<void> {
  const stopped = stopSignal();
  // Left alone, V8 lets the heap grow to four times what is alive before it collects.
  setFlagsFromString('--heap-growing-percent=20');
  // The present and every loss make their figures in the same places. V8 would take them all to last, as the first do.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const [{ default: pino }, { parseListenAddress }, { startService }, { LastingStore }] = await Promise.all([
    import('pino'),
    import('../../config/listen-address'),
    import('../../server/service'),
    import('../../store/lasting-store'),
  ]);
  const log = pino({ base: null }, process.stderr);
  const store = new LastingStore(config.dataDir!, (news) => log.info(news));
  await store.open();
  const service = await startService(config, store.current, parseListenAddress(options.listen), log);
  if (json) {
    printJson<'serve'>({ url: service.url, clusters: [...config.clusters.keys()] });
  } else {
    printText(`Listening on ${service.url} (/api/v1/clusters, /metrics). Ctrl-C stops it.`);
  }

  await stopped;
  await service.stop();
  store.close();
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}

export function registerServe(program: Command): void {
  const command = program
    .command('serve')
    .description('watch every cluster, and serve the API and /metrics')
    .option('--listen <address>', 'host:port to listen on', DEFAULT_ADDRESS)
    .addHelpText('after', EXAMPLES);
  withContext(command, serve);
}
