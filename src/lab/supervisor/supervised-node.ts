import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, cpSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { CappedProxy } from '../cap/capped-proxy';
import type { NodePlan } from './messages';

/** A broker that cannot hand over its partitions, or reach a controller, would wait for minutes. */
const GRACEFUL_STOP_MS = 20_000;
const LOG_LINES_QUOTED = 20;

/** One process, of Kafka or of the demo's Prometheus, with its proxy if it has one. */
export class SupervisedNode {
  readonly proxy: CappedProxy | undefined;
  private child: ChildProcess | undefined;
  private stopping = false;

  constructor(
    private readonly plan: NodePlan,
    private readonly onCrash: (message: string) => void,
  ) {
    this.proxy = plan.proxy && new CappedProxy(plan.proxy, plan.proxy.capBytesPerSecond, undefined, plan.proxy.burst);
    mkdirSync(plan.dataDir, { recursive: true });
    if (plan.dataTemplate) {
      cpSync(plan.dataTemplate, plan.dataDir, { recursive: true });
    }
    Object.entries(plan.files).forEach(([file, text]) => writeFileSync(file, text));
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async start(): Promise<void> {
    if (this.child) {
      throw new Error(`${this.plan.name} is already running.`);
    }
    const log = openSync(this.plan.logFile, 'a');
    const child = spawn(this.plan.program, this.plan.args, { stdio: ['ignore', log, log] });
    closeSync(log);
    this.child = child;
    this.stopping = false;
    child.once('close', (code, signal) => {
      this.child = undefined;
      this.proxy?.close();
      if (!this.stopping) {
        this.onCrash(`${this.plan.name} ended with ${signal ?? `exit code ${code}`}:\n${this.endOfLog()}`);
      }
    });
    await Promise.all([once(child, 'spawn'), this.proxy?.open()]);
  }

  async stop(kill: boolean): Promise<void> {
    const { child } = this;
    if (!child) {
      return;
    }
    this.stopping = true;
    const ended = new Promise((resolve) => child.once('close', resolve));
    const deadline = setTimeout(() => child.kill('SIGKILL'), GRACEFUL_STOP_MS);
    child.kill(kill ? 'SIGKILL' : 'SIGTERM');
    await ended;
    clearTimeout(deadline);
  }

  private endOfLog(): string {
    const isStackFrame = (line: string) => /^\s+(at |\.\.\. \d+ more)/.test(line);
    const lines = readFileSync(this.plan.logFile, 'utf8').trim().split('\n');
    return lines
      .filter((line) => !isStackFrame(line))
      .slice(-LOG_LINES_QUOTED)
      .join('\n');
  }
}
