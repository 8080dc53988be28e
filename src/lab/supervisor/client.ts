import { fork, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Command, Report, Request } from './messages';

interface Waiter {
  resolve: (pid: number | undefined) => void;
  reject: (error: Error) => void;
}

/** The package has the supervisor built. The tests and `npm run lab` run the source. */
function findEntry(): { entry: string; execArgv: string[] } {
  const bundled = path.join(__dirname, 'supervisor.js');
  return existsSync(bundled)
    ? { entry: bundled, execArgv: [] }
    : { entry: path.join(__dirname, 'main.ts'), execArgv: ['--require', require.resolve('tsx/cjs')] };
}

/** The parent's end of the supervisor process. */
export class Supervisor {
  private readonly child: ChildProcess;
  private readonly waiters = new Map<number, Waiter>();
  private readonly crashes = new Map<number, string>();
  private readonly cleanedUp: Promise<void>;
  private requestCount = 0;

  constructor(folder: string) {
    const { entry, execArgv } = findEntry();
    // Detached, so that Ctrl-C or a kill of the parent's group leaves it alive to clean up.
    this.child = fork(entry, [folder], {
      execArgv,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      detached: true,
    });
    this.child.on('message', (report: Report) => this.receive(report));
    this.cleanedUp = new Promise((resolve) => this.child.once('exit', resolve).once('error', resolve)).then(() =>
      this.sweep(folder),
    );
  }

  /** Resolves to the process id of the node that the command names, if it is running. */
  request(command: Command): Promise<number | undefined> {
    if (command.kind === 'start') {
      this.crashes.delete(command.nodeId);
    }
    return new Promise((resolve, reject) => {
      const request: Request = { requestId: this.requestCount++, command };
      this.waiters.set(request.requestId, { resolve, reject });
      this.child.send(request, (error) => error && reject(new Error('The lab has stopped.')));
    });
  }

  /** Throws if the lab has stopped, or if one of these nodes has ended by itself. */
  assertRunning(nodeIds: number[]): void {
    const crash = nodeIds.map((id) => this.crashes.get(id)).find(Boolean);
    if (crash || !this.child.connected) {
      throw new Error(crash ?? 'The lab has stopped.');
    }
  }

  /** Resolves when every process has ended and the folder is gone. */
  stop(): Promise<void> {
    if (this.child.connected) {
      this.child.disconnect();
    }
    return this.cleanedUp;
  }

  private receive(report: Report): void {
    if (report.kind === 'crashed') {
      this.crashes.set(report.nodeId, report.message);
      return;
    }
    const waiter = this.waiters.get(report.requestId);
    this.waiters.delete(report.requestId);
    if (report.kind === 'done') {
      waiter?.resolve(report.pid);
    } else {
      waiter?.reject(new Error(report.message));
    }
  }

  /** Does the supervisor's job, in case it was killed before it could. */
  private async sweep(folder: string): Promise<void> {
    this.waiters.forEach((waiter) => waiter.reject(new Error('The lab has stopped.')));
    try {
      if (this.child.pid) {
        process.kill(-this.child.pid, 'SIGKILL');
      }
    } catch {
      // The group is empty, as it should be.
    }
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
