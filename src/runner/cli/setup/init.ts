import { type Command, Option } from 'commander';
import { asTyped } from '../../../core/base/shell-words';
import { listNames } from '../../../core/base/words';
import type { Answers } from '../init/answers';
import type { InitOutcome } from '../documents';
import { addAccessOptions, addCommonOptions, DEFAULT_CONFIG_FILE } from '../context';
import { printable, printJson, printText } from '../output/print';

const NOTES = `
It asks for what the flags leave out. With --prometheus or --exporters it asks nothing. With --prometheus, and
none of --name, --selector and --bootstrap, it writes every cluster that "check --all" finds there.
It only reads from the cluster. The config holds no secret: it names the files that do. One of them is the API's token,
which init writes beside a new config, for its owner alone. A token that is there already is kept.

Examples:
  kafka-headroom init
  kafka-headroom init --prometheus http://prometheus:9090
  kafka-headroom init --name staging --exporters http://kafka-1:9404 --bootstrap kafka-1:9092 --test-cluster
  kafka-headroom init --add --name production --prometheus http://prometheus:9090 --limit-from staging`;

interface Flags extends Answers {
  config?: string;
  json?: boolean;
  add?: boolean;
  force?: boolean;
}

const say = (text: string) => void process.stderr.write(`${printable(text)}\n`);

function describe({ file, tokenFile, cluster, clusters, allowsLoadTests }: InitOutcome, { config }: Flags): string {
  const typed = (...words: string[]) =>
    `  ${asTyped(['kafka-headroom', ...words, ...(config ? ['--config', config] : [])])}`;
  return [
    `Wrote ${file}. ${listNames(clusters.map((each) => each.cluster))} ${allowsLoadTests ? 'may be overloaded by tests' : `${clusters.length > 1 ? 'are' : 'is'} only watched`}.`,
    ...(tokenFile ? [`The token for Grafana's plugin is in ${tokenFile}.`] : []),
    'Next:',
    typed('check', clusters.length > 1 ? '--all' : cluster),
    ...(allowsLoadTests ? [typed('search', cluster)] : []),
    typed('init', '--add'),
    typed('serve'),
  ].join('\n');
}

async function init(_options: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<Flags>();
  const [{ Draft }, { Interview }, { Questions }, { asksForAll, writeAll }] = await Promise.all([
    import('../init/draft'),
    import('../init/interview'),
    import('../init/questions'),
    import('../init/all-clusters'),
  ]);
  const draft = new Draft(flags.config ?? DEFAULT_CONFIG_FILE, flags.add ? 'add' : flags.force ? 'replace' : 'refuse');
  const questions = (flags.prometheus ?? flags.exporters) === undefined ? new Questions(say) : null;
  const clusters = asksForAll(flags)
    ? await writeAll(flags, draft, say)
    : [await new Interview(flags, draft, questions, say).run().finally(() => questions?.close())];
  const outcome = { file: draft.path, tokenFile: draft.tokenFile?.path ?? null, ...clusters[0]!, clusters };
  if (flags.json) {
    printJson<'init'>(outcome);
  } else {
    printText(describe(outcome, flags));
  }
}

export function registerInit(program: Command): void {
  const exporters = new Option('--exporters <urls>', "each broker's exporter, with commas between");
  const command = program
    .command('init')
    .description("ask for a cluster's addresses, try them, and write the config file")
    .option('--name <name>', 'what pages and alerts call the cluster (default: kafka)')
    .option('--prometheus <url>', 'a Prometheus that scrapes the brokers')
    .option(
      '--selector <matchers>',
      "the labels that pick the cluster's targets in Prometheus (default: found for you)",
    )
    .option('--broker-label <label>', 'the label that names a broker in Prometheus (default: found for you)')
    .addOption(exporters.conflicts(['prometheus', 'selector', 'brokerLabel', 'tenant']))
    .option('--bootstrap <addresses>', 'brokers as host:port, with commas between')
    .option('--client-properties <file>', "a Kafka client's TLS and SASL settings")
    .addOption(
      new Option(
        '--test-cluster',
        'allow tests to overload this cluster; give it only if nobody depends on the cluster',
      ).conflicts('limitFrom'),
    )
    .option('--limit-from <cluster>', 'with --add: judge it by the limit of this cluster')
    .addOption(new Option('--add', 'add the cluster to a config file that exists').conflicts('force'))
    .option('--force', 'replace a config file that exists')
    .addHelpText('after', NOTES);
  addCommonOptions(addAccessOptions(command, 'Prometheus or the exporters')).action(init);
}
