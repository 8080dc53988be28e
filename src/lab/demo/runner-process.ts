import { fork, type ChildProcess } from 'node:child_process';

// Loaded ahead of the command. If the demo is killed, its channel closes, and the command ends with all its workers.
const END_WITH_PARENT = `
  process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));
  process.channel.unref();
`;

/**
 * A `kafka-headroom` command, in a process group of its own. Ctrl-C does not reach it: its own clean-up would only
 * wait for brokers that are being deleted, topics and all.
 */
export class RunnerProcess {
  /** The exit code, or null if it was killed. */
  readonly ended: Promise<number | null>;
  private readonly child: ChildProcess;
  private endOfLog = '';

  constructor(
    entry: string,
    private readonly args: string[],
    output: NodeJS.WriteStream | 'hidden',
  ) {
    const stream = output === 'hidden' ? 'pipe' : output;
    this.child = fork(entry, args, {
      execArgv: ['--import', `data:text/javascript,${encodeURIComponent(END_WITH_PARENT)}`],
      stdio: ['ignore', stream, stream, 'ipc'],
      detached: true,
    });
    for (const pipe of [this.child.stdout, this.child.stderr]) {
      pipe?.on('data', (text) => (this.endOfLog = `${this.endOfLog}${text}`.slice(-2000)));
    }
    this.ended = new Promise((resolve) => this.child.once('exit', resolve).once('error', () => resolve(null)));
  }

  private get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  assertRunning(): void {
    if (!this.running) {
      throw new Error(`kafka-headroom ${this.args[0]} has ended.\n${this.endOfLog}`.trim());
    }
  }

  async kill(): Promise<void> {
    if (this.running && this.child.pid) {
      process.kill(-this.child.pid, 'SIGKILL');
      await this.ended;
    }
  }
}
