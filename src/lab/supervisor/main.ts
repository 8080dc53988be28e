// The process that owns a lab's programs, proxies and folder. It is apart from whoever started the lab for two reasons:
// a busy parent cannot disturb the cap, and a killed parent still closes the channel, which is the cue to clean up.
import { rmSync } from 'node:fs';
import { runOrThrow } from '../run-program';
import type { Command, Report, Request } from './messages';
import { SupervisedNode } from './supervised-node';

const nodes = new Map<number, SupervisedNode>();
const runs: Array<Promise<void>> = [];
const ending = new AbortController();

function report(message: Report): void {
  // The callback swallows the error of a closed channel, whose 'disconnect' event does what is needed.
  process.send?.(message, () => undefined);
}

async function obey(command: Command, folder: string): Promise<number | undefined> {
  if (ending.signal.aborted) {
    throw new Error('The lab has stopped.');
  }
  if (command.kind === 'run') {
    const options = { signal: ending.signal, env: { ...process.env, TMPDIR: folder } };
    runs.push(runOrThrow(`${command.program} failed.`, command.program, command.args, options));
    await runs.at(-1);
    return undefined;
  }
  if (command.kind === 'create') {
    const nodeId = command.plan.id;
    nodes.set(nodeId, new SupervisedNode(command.plan, (message) => report({ kind: 'crashed', nodeId, message })));
    return undefined;
  }
  const node = nodes.get(command.nodeId);
  if (!node) {
    throw new Error(`The lab has no node ${command.nodeId}.`);
  }
  if (command.kind === 'start') {
    await node.start();
  } else if (command.kind === 'stop') {
    await node.stop(command.kill);
  } else if (node.proxy) {
    node.proxy.setCap(command.bytesPerSecond);
  } else {
    throw new Error('This lab has no proxies. Start it with capBytesPerSecond, whose entries may be null.');
  }
  return node.pid;
}

async function end(folder: string): Promise<void> {
  if (!ending.signal.aborted) {
    ending.abort();
    await Promise.allSettled([...runs, ...[...nodes.values()].map((node) => node.stop(true))]);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    // The parent made this process the leader of a group, so this ends whatever else is left in it, and itself.
    process.kill(-process.pid, 'SIGKILL');
  }
}

const folder = process.argv[2];
if (!folder || !process.send) {
  throw new Error('The supervisor is started by startLab.');
}
process.on('message', ({ requestId, command }: Request) => {
  obey(command, folder).then(
    (pid) => report({ kind: 'done', requestId, pid }),
    (error: Error) => report({ kind: 'failed', requestId, message: error.message }),
  );
});
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(event, () => void end(folder));
}
process.on('uncaughtException', (error) => {
  void end(folder);
  console.error(error);
});
if (!process.connected) {
  void end(folder);
}
