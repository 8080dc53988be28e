import { createRequire } from 'node:module';
import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../../../core/base/failure';
import type { Documents } from '../documents';
import { printJson } from '../output/print';

const NOTES = `
It needs Java 17 or later and Maven, and says how to install them. Maven fetches Kafka into ~/.cache/kafka-headroom.
All else lies in a temporary folder, and listens on loopback. Ctrl-C ends every process and deletes that folder.

Examples:
  kafka-headroom demo
  kafka-headroom demo --port 3000    (for an SSH tunnel)`;

/** What src/lab/demo/main.ts exports. The runner does not import the lab, which is built into a bundle of its own. */
interface DemoBundle {
  runDemo(options: {
    port?: number;
    output: NodeJS.WriteStream;
    onReady(addresses: Documents['demo']): void;
  }): Promise<never>;
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) {
    throw new InvalidArgumentError('It must be a number up to 65535.');
  }
  return Number(text);
}

function loadBundle(): DemoBundle {
  const load = createRequire(__filename);
  let file;
  try {
    file = load.resolve('../lab/demo.js');
  } catch {
    throw new UsageError('not-built', "This build lacks the demo, as the runner's container image does.");
  }
  return load(file);
}

async function demo(_options: unknown, command: Command): Promise<void> {
  const { port, json, config } = command.optsWithGlobals<{ port?: number; json?: boolean; config?: string }>();
  if (config !== undefined) {
    throw new UsageError('bad-usage', 'The demo writes a config of its own, and takes no --config.');
  }
  await loadBundle().runDemo({
    port,
    output: json ? process.stderr : process.stdout,
    onReady: (addresses) => json && printJson<'demo'>(addresses),
  });
}

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('start three local brokers, search for their limit, and show live traffic on it')
    .option('--port <port>', "the port of the demo's page (default: a free one)", parsePort)
    .option('--json', "print the page's address and the config file as JSON once the page is up")
    .addHelpText('after', NOTES)
    .action(demo);
}
