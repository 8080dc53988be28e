import { createRequire } from 'node:module';
import { type Command, InvalidArgumentError } from 'commander';
import { Failure, UsageError } from '../../../core/base/failure';
import type { Documents } from '../documents';
import { printJson } from '../output/print';

const NOTES = `
The clusters staging and production are three real brokers. They need Java 17 or later, and Maven, which fetches Kafka
into ~/.cache/kafka-headroom. The clusters named scripted-... have made-up traffic and weeks of history, with an incident,
a disk that fills and one that was never tested. They need Prometheus and promtool, and are left out without those.
It says how to install what is missing.

All else lies in a temporary folder, and listens on loopback. Ctrl-C ends every process and deletes that folder.

Examples:
  kafka-headroom demo
  kafka-headroom demo --scripted-only    (no Java, and little work for the machine)
  kafka-headroom demo --port 3000    (for an SSH tunnel)`;

/** What src/lab/demo/main.ts exports. The runner does not import the lab, which is built into a bundle of its own. */
interface DemoBundle {
  /** The bundle's own copy of the class, which `instanceof` tells from this one's. */
  Failure: typeof Failure;
  runDemo(options: {
    port?: number;
    scriptedOnly?: boolean;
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
  const { port, scriptedOnly, json, config } = command.optsWithGlobals<{
    port?: number;
    scriptedOnly?: boolean;
    json?: boolean;
    config?: string;
  }>();
  if (config !== undefined) {
    throw new UsageError('bad-usage', 'The demo writes a config of its own, and takes no --config.');
  }
  const bundle = loadBundle();
  const running = bundle.runDemo({
    port,
    scriptedOnly,
    output: json ? process.stderr : process.stdout,
    onReady: (addresses) => json && printJson<'demo'>(addresses),
  });
  await running.catch((error: unknown) => {
    throw error instanceof bundle.Failure ? new Failure(error.code, error.message) : error;
  });
}

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('show it all on three local brokers with a real search, beside a scripted fleet')
    .option('--port <port>', "the port of the demo's page (default: a free one)", parsePort)
    .option('--scripted-only', 'start no brokers, and show only the scripted fleet')
    .option('--json', "print the page's address and the config file as JSON once every cluster is there")
    .addHelpText('after', NOTES)
    .action(demo);
}
