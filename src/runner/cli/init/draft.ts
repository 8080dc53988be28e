import { accessSync, constants } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Failure, messageOf, UsageError } from '../../../core/base/failure';
import { clusterConfig, loadConfig, MAX_CONFIG_BYTES } from '../../config/load';
import { type ClusterConfig, type Config, nameSchema } from '../../config/schema';
import { createFile, isTaken } from '../../../system/new-file';
import { readTextFile } from '../../../system/text-file';
import { configOf } from '../found-config';
import { type Answers, clusterKeys } from './answers';
import { newConfigText, withClusters } from './config-text';
import { TokenFile } from './token-file';

/** What may happen to a file that is there already. */
type IfExists = 'refuse' | 'add' | 'replace';

/** The config file that `init` is about to write. Nothing changes until `save`. */
export class Draft {
  readonly path: string;
  /** The clusters that stay in it. */
  readonly others: ClusterConfig[] = [];
  /** Null when a cluster is added: a first token would shut out whoever reads the API without one. */
  readonly tokenFile: TokenFile | null = null;
  private readonly oldText: string | null = null;

  /** Refuses now what it can, before anyone has typed an answer. */
  constructor(
    file: string,
    private readonly ifExists: IfExists,
  ) {
    this.path = resolve(file);
    this.writing(() => accessSync(dirname(this.path), constants.W_OK));
    if (ifExists === 'add') {
      this.others = [...loadConfig(this.path).clusters.values()];
      this.oldText = this.currentText();
      return;
    }
    if (ifExists === 'refuse' && isTaken(this.path)) {
      const advice = '--add adds a cluster to it, --force replaces it, and --config names another file';
      throw new UsageError('file-exists', `${this.path} exists already. ${advice}.`);
    }
    this.tokenFile = new TokenFile(this.path);
    this.tokenFile.assertUsable();
  }

  assertNewName(name: string): void {
    const [issue] = nameSchema.safeParse(name).error?.issues ?? [];
    if (issue) {
      throw new UsageError('bad-usage', `That ${issue.message}.`);
    }
    if (this.others.some((other) => other.name === name)) {
      throw new UsageError('bad-usage', `${this.path} has a cluster called ${name} already.`);
    }
  }

  assertHas(name: string): void {
    if (!this.others.some((other) => other.name === name)) {
      throw new UsageError('unknown-cluster', `There is no cluster "${name}" in ${this.path} to take a limit from.`);
    }
  }

  /** The new cluster as the commands will read it, alone in a config. */
  read(name: string, answers: Answers): { config: Config; cluster: ClusterConfig } {
    const config = { ...configOf([[name, answers]], dirname(this.path)), path: this.path, dataDir: null };
    return { config, cluster: clusterConfig(config, name) };
  }

  save(clusters: ReadonlyArray<{ name: string; answers: Answers; allowLoadTests?: string }>): void {
    const { tokenFile } = this;
    const text = withClusters(
      tokenFile ? newConfigText(tokenFile.name) : this.oldText!,
      clusters.map(({ name, answers, allowLoadTests }) => {
        const limit = answers.limitFrom === undefined ? undefined : { from: answers.limitFrom };
        return { name, keys: { ...clusterKeys(answers, dirname(this.path)), allowLoadTests, limit } };
      }),
    );
    const write = () => {
      if (this.oldText !== null && this.currentText() !== this.oldText) {
        throw new Error('it was changed while init ran');
      }
      // One that has appeared meanwhile is refused too.
      return this.ifExists === 'refuse' ? createFile(this.path, text) : writeFileAtomic.sync(this.path, text);
    };
    this.writing(() => (tokenFile ? tokenFile.provideFor(write) : write()));
  }

  private currentText(): string {
    return readTextFile(this.path, MAX_CONFIG_BYTES, (cause) => new Failure('bad-config', cause));
  }

  private writing(step: () => void): void {
    try {
      step();
    } catch (error) {
      throw new Failure('cannot-write', `Cannot write ${this.path}: ${messageOf(error)}.`);
    }
  }
}
