import type { Command } from 'commander';
import { TOKEN_VARIABLE } from '../../../worker/contract/protocol';
import { printJson } from '../output/print';

const EXAMPLES = `
It needs no config file. A run with --launcher manual prints the whole command.

Example:
  ${TOKEN_VARIABLE}=... kafka-headroom worker --runner ws://10.0.0.5:9465`;

async function worker(options: { runner: string; caFile?: string }, command: Command): Promise<void> {
  const [{ readInvitation, work }, { readSecretFile }] = await Promise.all([
    import('../../../worker/work'),
    import('../../config/secret'),
  ]);
  const invitation = readInvitation(options.runner, process.env);
  const ca = options.caFile === undefined ? invitation.ca : readSecretFile(options.caFile);
  const stop = new AbortController();
  const onConnected = () => {
    ['SIGINT', 'SIGTERM'].forEach((signal) => process.once(signal, () => stop.abort()));
    process.stderr.write(`Connected to ${invitation.runnerUrl}. This worker ends with the run.\n`);
  };
  await work({ ...invitation, ca }, { onConnected, signal: stop.signal });
  if (command.optsWithGlobals().json) {
    printJson<'worker'>({ ended: stop.signal.aborted ? 'interrupted' : 'dismissed' });
  }
}

export function registerWorker(program: Command): void {
  program
    .command('worker')
    .description("generate this machine's share of a run's load")
    .requiredOption('--runner <url>', 'where the run waits for its workers')
    .option('--ca-file <file>', "the certificates to trust, if the runner's address begins with wss://")
    .addHelpText('after', EXAMPLES)
    .action(worker);
}
