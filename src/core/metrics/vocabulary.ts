import { isGathered } from './gathering';
import { interpret, type Pattern, type Reading } from './interpret';
import { COMMON_NAMINGS, CUSTOM_NAMING_ID, type Naming, NAMINGS, type SignalNames } from './namings';
import { SIGNALS } from './sample';
import { compileMatchers, parseSelector } from './selector';

function patternsOf(naming: Naming): Pattern[] {
  return SIGNALS.flatMap((signal) =>
    [naming.names[signal] ?? []].flat().map((text) => {
      const { name, matchers } = parseSelector(text);
      return { name: name ?? '', matchers, matches: compileMatchers(matchers), signal, naming };
    }),
  );
}

const BUILT_IN = [...NAMINGS, ...COMMON_NAMINGS].flatMap(patternsOf);

/** Every series name that means something: the built-in namings, and a site's own names, which win over them. */
export class Vocabulary {
  /** Those that have few series a broker, apart from topics. */
  readonly patterns: readonly Pattern[];
  /** Those that have one for each thread or replica, which must never be fetched one by one. A site's own come first. */
  readonly gathered: readonly Pattern[];
  /** The labels that tell one node's series apart. */
  readonly seriesLabels: ReadonlySet<string>;
  private readonly byName = new Map<string, Pattern[]>();

  constructor(names: SignalNames = {}, topicLabel = 'topic') {
    const custom = { id: CUSTOM_NAMING_ID, title: 'the names in the config', names, topicLabel, hidesBrokerPool: true };
    const own = patternsOf(custom);
    this.patterns = [...BUILT_IN, ...own].filter(({ signal }) => !isGathered(signal));
    this.gathered = [...own, ...BUILT_IN].filter(({ signal }) => isGathered(signal));
    const labelsOf = ({ naming, matchers }: Pattern) => [naming.topicLabel, ...matchers.map(({ label }) => label)];
    this.seriesLabels = new Set(['__name__', ...this.patterns.flatMap(labelsOf)]);
    for (const pattern of [...this.patterns, ...this.gathered]) {
      const key = pattern.name.toLowerCase();
      this.byName.set(key, [...(this.byName.get(key) ?? []), pattern]);
    }
  }

  named(metricName: string): readonly Pattern[] | undefined {
    return this.byName.get(metricName.toLowerCase());
  }

  /** Reads one scrape of one node. Null if nothing in it is Kafka's. */
  interpret(readings: Iterable<Reading>) {
    return interpret(readings);
  }
}
