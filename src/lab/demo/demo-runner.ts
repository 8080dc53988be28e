/** The demo's `kafka-headroom serve`, its config file, and the commands that share it. */
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { stringify } from 'yaml';
import { asTyped } from '../../core/base/shell-words';
import { OWNER_ONLY } from '../../system/new-file';
import type { Defer } from '../interrupt';
import { waitForHttp } from '../readiness';
import { RunnerProcess } from './runner-process';

/** This file runs as part of dist/lab/demo.js. */
export const RUNNER_DIR = path.join(__dirname, '../runner');
const CLI = path.join(RUNNER_DIR, 'cli.js');

export class DemoRunner {
  /** The runner's database lies beside it. */
  readonly configFile: string;
  private clusters: Record<string, object> = {};
  private serve: RunnerProcess | undefined;

  constructor(
    folder: string,
    private readonly api: { listen: string; token: string },
    private readonly signal: AbortSignal,
    private readonly defer: Defer,
  ) {
    this.configFile = path.join(folder, 'kafka-headroom.yaml');
  }

  /** Resolves once they are watched. The first start the runner, and it finds later ones by reloading its config. */
  async addClusters(clusters: Record<string, object>): Promise<void> {
    const { listen, token } = this.api;
    this.clusters = { ...clusters, ...this.clusters };
    const config = { dataDir: './runner-data', api: { token }, clusters: this.clusters };
    await writeFileAtomic(this.configFile, stringify(config, { aliasDuplicateObjects: false }), { mode: OWNER_ONLY });
    this.serve ??= this.start(['serve', '--listen', listen], 'hidden');
    await waitForHttp(`http://${listen}/metrics`, this.assertRunning, `"${Object.keys(clusters)[0]}"`);
  }

  assertRunning = (): void => this.serve?.assertRunning();

  start(args: string[], shownOn: NodeJS.WriteStream | 'hidden'): RunnerProcess {
    this.signal.throwIfAborted();
    const command = new RunnerProcess(CLI, [...args, '--config', this.configFile], shownOn);
    // At once, before it can complain that the brokers are gone.
    this.signal.addEventListener('abort', () => void command.kill());
    this.defer(() => command.ended);
    return command;
  }

  /** A command line that works as it is pasted, whether or not `kafka-headroom` is on the PATH. */
  commandLine(args: string[]): string {
    const relative = path.relative('.', CLI);
    return asTyped(['node', relative.startsWith('..') ? CLI : relative, ...args, '--config', this.configFile]);
  }
}
