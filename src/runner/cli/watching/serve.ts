import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { DEFAULT_ADDRESS } from '../../../core/base/default-address';
import { addCommonOptions, DEFAULT_CONFIG_FILE } from '../context';
import { printJson, printText } from '../output/print';

const NOTES = `
It reloads on SIGHUP, and within a few seconds when the config or a file that it names changes. If the new config is bad,
it goes on with the old one and says why. But a load test stops, and none starts, as soon as the file cannot be seen to
offer its cluster. These need a restart: --listen, dataDir, adding or removing api.tls, and the values of environment
variables.

Examples:
  kafka-headroom serve
  kafka-headroom serve --listen 0.0.0.0:9464    (needs a token under api in the config)
  kafka-headroom serve --listen 127.0.0.1:0 --json    (takes a free port and prints it)`;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Cleaning up after a crashed run must not hold up a stop: the next start takes it up again. */
const EXIT_GRACE_MS = 1000;

/** A second signal finds no handler, and ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((done) => {
    const stop = () => {
      // Not yet: an atomic write listens for this signal too, and kills the process if it finds no other listener.
      setImmediate(() => STOP_SIGNALS.forEach((signal) => process.off(signal, stop)));
      done();
    };
    STOP_SIGNALS.forEach((signal) => process.on(signal, stop));
  });
}

async function serve(_options: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<{ config?: string; json?: boolean; listen: string }>();
  const stopped = stopSignal();
  // From the first moment, since the signal would otherwise end the process. A change during the start is seen anyway.
  let reload = () => {};
  process.on('SIGHUP', () => reload());
  // Left alone, V8 lets the heap grow to four times what is alive before it collects.
  setFlagsFromString('--heap-growing-percent=20');
  // The present and every loss make their figures in the same places. V8 would take them all to last, as the first do.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const [{ default: pino }, { parseListenAddress }, { Reloader }, { Service }, { LastingStore }] = await Promise.all([
    import('pino'),
    import('../../config/listen-address'),
    import('../../server/reloader'),
    import('../../server/service'),
    import('../../store/lasting-store'),
  ]);
  const log = pino({ base: null }, process.stderr);
  const reloader = new Reloader(resolve(flags.config ?? DEFAULT_CONFIG_FILE), log);
  const { dataDir, clusters } = reloader.config;
  const store = new LastingStore(dataDir, (news) => log.info(news));
  const service = new Service(reloader, store.current, parseListenAddress(flags.listen), log);
  await store.open();
  const url = await service.start();
  reload = () => service.reload();
  if (flags.json) {
    printJson<'serve'>({ url, clusters: [...clusters.keys()] });
  } else {
    printText(`Listening on ${url} (/api/v1/clusters, /metrics). Ctrl-C stops it.`);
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
    .addHelpText('after', NOTES);
  addCommonOptions(command).action(serve);
}
