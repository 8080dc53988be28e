import { UsageError } from '../../../core/base/failure';
import { sum } from '../../../core/base/statistics';
import { formatBytesPerSecond } from '../../../core/base/units';
import type { Judgment } from '../../../core/cluster/judge';
import { isRunning } from '../../../core/cluster/evidence/reading';
import { namingTitlesOf } from '../../../core/cluster/status';
import { type FoundCluster, oneClusterOf } from '../../../core/metrics/discovery/clusters';
import { listNames } from '../../../core/base/words';
import { connectionOf } from '../../config/kafka-connection';
import { findTargets } from '../../metrics/prometheus/discover';
import type { WrittenCluster } from '../documents';
import { findClusters, serverOf } from '../found-config';
import { type Answers, answersFor } from './answers';
import type { Draft } from './draft';
import { probeBrokers, probeMetrics } from './probe';
import type { Questions } from './questions';

const DEFAULT_NAME = 'kafka';
/** More than a "y", which is typed from habit. */
const CONSENT = 'test cluster';

const liveBrokers = ({ brokers }: Judgment) => brokers.filter(isRunning);

function describeMetrics(judgment: Judgment): string {
  const brokers = liveBrokers(judgment);
  const traffic = formatBytesPerSecond(sum(brokers.flatMap(({ traffic }) => traffic?.bytesPerSecond ?? [])));
  return [
    `Brokers in the metrics: ${brokers.length} (${listNames(brokers.map(({ name }) => name))}), taking ${traffic}.`,
    `The metrics are named by ${namingTitlesOf(judgment).join('; ')}.`,
    ...judgment.problems.map(({ message }) => `- ${message}`),
  ].join('\n');
}

/** Takes each answer from its flag or else asks for it, and probes what it is told before it goes on. */
export class Interview {
  constructor(
    private readonly flags: Answers,
    private readonly draft: Draft,
    /** Null if the flags are all that there is. */
    private readonly questions: Questions | null,
    private readonly say: (text: string) => void,
  ) {}

  async run(): Promise<WrittenCluster> {
    const name = await this.step(['name'], () => this.askName());
    const metrics = await this.step(['prometheus', 'exporters'], () => this.askMetrics(name));
    const brokers = liveBrokers(metrics.judgment).map((broker) => broker.name);
    const { answers, clusterId } = await this.step(['bootstrap'], () =>
      this.askBrokers(name, metrics.answers, brokers.length),
    );
    const allowsLoadTests = clusterId !== undefined && (await this.askConsent(name));
    const limitFrom = allowsLoadTests ? undefined : await this.step(['limitFrom'], () => this.askLimit());
    this.draft.save([
      { name, answers: { ...answers, limitFrom }, allowLoadTests: allowsLoadTests ? clusterId : undefined },
    ]);
    return {
      cluster: name,
      brokers,
      selector: answers.selector ?? null,
      clusterId: clusterId ?? null,
      allowsLoadTests,
      problems: metrics.judgment.problems,
    };
  }

  /** Trying again is of no use where the answer comes from a flag. */
  private step<T>(keys: Array<keyof Answers>, attempt: () => Promise<T>): Promise<T> {
    return this.questions && keys.every((key) => this.flags[key] === undefined)
      ? this.questions.untilItWorks(attempt)
      : attempt();
  }

  private async ask(
    key: Exclude<keyof Answers, 'testCluster' | 'clusterLabels'>,
    question: string,
  ): Promise<string | undefined> {
    return this.flags[key] ?? this.questions?.ask(question);
  }

  private async askName(): Promise<string> {
    const name =
      (await this.ask('name', `A name for the cluster, for pages and alerts [${DEFAULT_NAME}]:`)) ?? DEFAULT_NAME;
    this.draft.assertNewName(name);
    return name;
  }

  private async askMetrics(name: string) {
    const prometheus = await this.ask(
      'prometheus',
      'The URL of a Prometheus that scrapes its brokers, or Enter for none:',
    );
    const exporters = prometheus
      ? undefined
      : await this.ask('exporters', "The URL of each broker's exporter, with commas between:");
    if (!prometheus && !exporters) {
      throw new UsageError('bad-usage', "The brokers' metrics are needed, from Prometheus or from their exporters.");
    }
    let answers: Answers = { ...this.flags, prometheus, exporters };
    // The brokers' own answers are a later step's.
    const read = () => this.draft.read(name, { ...answers, bootstrap: undefined, clientProperties: undefined });
    const server = read().cluster.metrics.prometheus;
    if (server) {
      answers = answersFor(await this.chooseCluster(answers), answers);
    }
    this.say(`Reading the metrics${server ? ` of ${answers.selector}` : ''}.`);
    const { config, cluster } = read();
    const judgment = await probeMetrics(config, cluster);
    this.say(`${describeMetrics(judgment)}\n`);
    return { answers, judgment };
  }

  private async chooseCluster(answers: Answers): Promise<FoundCluster> {
    if (answers.selector !== undefined) {
      return oneClusterOf(await findTargets(serverOf(answers), answers.selector), answers.selector);
    }
    const candidates = await findClusters(answers);
    if (candidates.length === 1) {
      return candidates[0]!;
    }
    const lines = candidates.map(
      ({ selector, brokers }, index) => `  ${index + 1}. ${selector}: ${listNames(brokers)}`,
    );
    const list = `That Prometheus has more than one Kafka cluster:\n${lines.join('\n')}`;
    const { questions } = this;
    if (!questions) {
      throw new UsageError(
        'multiple-clusters',
        `${list}\nChoose one with --selector. Without --name and --bootstrap, all are written.`,
      );
    }
    this.say(`${list}\nTo write them all, leave with Ctrl-C, and run init with only --prometheus.`);
    return questions.untilItWorks(async () => {
      const chosen = candidates[Number(await questions.ask('Which is this cluster?')) - 1];
      if (!chosen) {
        throw new UsageError('bad-usage', `Give a number from 1 to ${candidates.length}.`);
      }
      return chosen;
    });
  }

  private async askBrokers(name: string, known: Answers, measuredCount: number) {
    const bootstrap = await this.ask(
      'bootstrap',
      'Its brokers as host:port, which load tests need, or Enter for none:',
    );
    if (!bootstrap && this.flags.testCluster) {
      throw new UsageError('bad-usage', 'A test cluster needs its brokers: give --bootstrap.');
    }
    const clientProperties = bootstrap
      ? await this.ask('clientProperties', 'Its client.properties file for TLS or SASL, or Enter for plaintext:')
      : this.flags.clientProperties;
    const answers = { ...known, bootstrap, clientProperties };
    const connection = connectionOf(this.draft.read(name, answers).cluster);
    if (!connection) {
      return { answers, clusterId: undefined };
    }
    const clusterId = await probeBrokers(connection, measuredCount);
    this.say(`Every broker answers. The cluster's id is ${clusterId}.\n`);
    return { answers, clusterId };
  }

  private async askConsent(name: string): Promise<boolean> {
    if (this.flags.testCluster || this.flags.limitFrom !== undefined || !this.questions) {
      return this.flags.testCluster === true;
    }
    this.say(`A search overloads a cluster on purpose. Allow that only if nobody depends on ${name}.`);
    const answer = await this.questions.ask(`Type "${CONSENT}" to allow load tests, or Enter to only watch it:`);
    return answer?.replaceAll('"', '').toLowerCase() === CONSENT;
  }

  private async askLimit(): Promise<string | undefined> {
    const measured = this.draft.others
      .filter(({ allowLoadTests }) => allowLoadTests !== undefined)
      .map(({ name }) => name);
    const question = `The test cluster whose brokers are like these (${measured.join(', ')}), or Enter for none:`;
    const from = measured.length > 0 ? await this.ask('limitFrom', question) : this.flags.limitFrom;
    if (from !== undefined) {
      this.draft.assertHas(from);
    }
    return from;
  }
}
