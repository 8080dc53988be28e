import { groupBy } from '../base/statistics';
import type { Pattern } from './interpret';
import { CUSTOM_NAMING_ID } from './namings';
import { type Signal, TOPIC_SIGNALS, type TopicSignal } from './sample';
import { formatMatchers, type Matcher, oneOf } from './selector';
import type { Vocabulary } from './vocabulary';

/** What Prometheus itself records of each scrape. */
export const UP = 'up';
export const SCRAPE_SECONDS = 'scrape_duration_seconds';

/** Labels that multiply a metric's series, of which only one value is wanted. A series without the label passes. */
const NARROWING_LABELS = ['request', 'quantile'];

/** Exporters give a name as it is spelled or in lower case. */
export const spellingsOf = ({ name }: Pattern) => [...new Set([name, name.toLowerCase()])];

/** Listing every spelling lets the server use its index. */
function nameMatcher(patterns: readonly Pattern[], others: string[] = []): Matcher {
  return oneOf('__name__', [...patterns.flatMap(spellingsOf), ...others]);
}

function wantedValues(patterns: readonly Pattern[], label: string): string[] {
  const matchers = patterns.flatMap((pattern) => pattern.matchers);
  return matchers.filter((matcher) => matcher.label === label && matcher.operator === '=').map(({ value }) => value);
}

/** Redpanda has no all-topics series, so only `topic` is ruled out: its own topic label is another. */
const ALL_TOPICS: Matcher = { label: 'topic', operator: '=', value: '' };

/**
 * The series selectors that fetch every known signal: two for the built-in namings and one for each custom name,
 * however many brokers there are. They match names by a pattern, so `exactSelectors` must be able to stand in.
 */
export function signalSelectors(
  vocabulary: Pick<Vocabulary, 'patterns'>,
  cluster: readonly Matcher[],
  withTopics: boolean,
  ofScrape = [UP, SCRAPE_SECONDS],
): string[] {
  const select = (...matchers: Matcher[]) =>
    formatMatchers([...matchers, ...(withTopics ? [] : [ALL_TOPICS]), ...cluster]);
  const narrow = (patterns: readonly Pattern[]) =>
    NARROWING_LABELS.map((label) => oneOf(label, ['', ...wantedValues(patterns, label)]));
  const builtIn = vocabulary.patterns.filter(({ naming }) => naming.id !== CUSTOM_NAMING_ID);
  const custom = vocabulary.patterns.filter(({ naming }) => naming.id === CUSTOM_NAMING_ID);
  // Kept apart, because at many sites every series has a `name` label of the site's own.
  const byLabel = builtIn.filter((pattern) => wantedValues([pattern], 'name').length > 0);
  const byName = builtIn.filter((pattern) => !byLabel.includes(pattern));
  return [
    select(nameMatcher(byName, ofScrape), ...narrow(byName)),
    select(nameMatcher(byLabel), oneOf('name', wantedValues(byLabel, 'name')), ...narrow(byLabel)),
    ...custom.map((pattern) => select(nameMatcher([pattern]), ...pattern.matchers)),
  ];
}

/**
 * The same series as `signalSelectors`, with one selector for each spelling of each name. Google's managed Prometheus
 * takes no others. They are too many to ask for at each poll, and `presenceQueries` tells which of them have series.
 */
export function exactSelectors(
  vocabulary: Pick<Vocabulary, 'patterns'>,
  cluster: readonly Matcher[],
  withTopics: boolean,
  ofScrape = [UP, SCRAPE_SECONDS],
): string[] {
  const select = (name: string, matchers: readonly Matcher[]) =>
    name + formatMatchers([...matchers, ...(withTopics ? [] : [ALL_TOPICS]), ...cluster]);
  const narrow = (patterns: readonly Pattern[]) =>
    ['name', ...NARROWING_LABELS]
      .filter((label) => patterns.every((pattern) => wantedValues([pattern], label).length > 0))
      .map((label) => oneOf(label, wantedValues(patterns, label)));
  const builtIn = vocabulary.patterns.filter(({ naming }) => naming.id !== CUSTOM_NAMING_ID);
  const custom = vocabulary.patterns.filter(({ naming }) => naming.id === CUSTOM_NAMING_ID);
  const alike = [...groupBy(builtIn, ({ name }) => name.toLowerCase()).values()];
  const selectors = [
    ...ofScrape.map((name) => select(name, [])),
    ...alike.flatMap((patterns) => patterns.flatMap(spellingsOf).map((name) => select(name, narrow(patterns)))),
    ...custom.flatMap((pattern) => spellingsOf(pattern).map((name) => select(name, pattern.matchers))),
  ];
  return [...new Set(selectors)];
}

/** In the answer to one of `presenceQueries`, it holds a selector's place in the list. */
export const SELECTOR_LABEL = 'headroom_selector';
/** VictoriaMetrics refuses a query of over 16,384 bytes. */
const MOST_QUERY_CHARACTERS = 12_000;

/** A few queries that together give one series for each of these selectors that has had a sample in the last `seconds`. */
export function presenceQueries(selectors: readonly string[], seconds: number): string[] {
  const queries: string[] = [];
  selectors.forEach((selector, index) => {
    const term = `label_replace(count(count_over_time(${selector}[${Math.ceil(seconds)}s])), "${SELECTOR_LABEL}", "${index}", "", "")`;
    const fits = (queries.at(-1)?.length ?? Infinity) + term.length < MOST_QUERY_CHARACTERS;
    queries.push(fits ? `${queries.pop()} or ${term}` : term);
  });
  return queries;
}

export interface TopicQuery {
  cluster: readonly Matcher[];
  brokerLabel: string;
  namingIds: ReadonlySet<string>;
  /** The metric names that the samples came under. They tell how a name is spelled. */
  seenNames: ReadonlySet<string>;
  /** The signals whose series hold a rate already. */
  rates: ReadonlySet<Signal>;
  /** The other names of brokers that are scraped twice. */
  aliases: readonly string[];
  seconds: number;
  /** Where replicas write bursts of samples into one series, the time from one burst to the next. */
  stepSeconds?: number;
  /** How far the server's samples may lag. A rate over a range that they do not fill would be too low. */
  delaySeconds: number;
  count: number;
  /** Only these topics. */
  topics?: readonly string[];
}

/** Tells the signals apart in the answers about topics. */
export const SIGNAL_LABEL = 'headroom_signal';

/** A site's own names come first, since they win. */
function topicPatterns(vocabulary: Vocabulary, signal: TopicSignal, namingIds: ReadonlySet<string>): Pattern[] {
  const all = vocabulary.patterns.filter((pattern) => pattern.signal === signal);
  const custom = all.filter(({ naming }) => naming.id === CUSTOM_NAMING_ID);
  const builtIn = all.filter(({ naming }) => naming.id !== CUSTOM_NAMING_ID);
  return [...custom, ...builtIn.filter(({ naming }) => namingIds.has(naming.id))];
}

/**
 * Among bursts, `rate()` takes the rest of an interval for the end of the series, and reads up to a third too low. So
 * it gets one sample of each, and is divided by the rate of those samples' own times: Δcount ÷ Δtime.
 * A missed scrape at either end of the range does the same. The slope is proof against that, but not against a restart,
 * and choosing between the two takes three readings. So only topics that are asked for by name get it.
 */
function rateOf(series: string, signal: Signal, query: TopicQuery): string {
  const { rates, seconds, stepSeconds, delaySeconds, topics } = query;
  const step = stepSeconds ? `:${Math.max(1, Math.round(stepSeconds))}s` : '';
  const range = `[${Math.ceil(seconds)}s${step}]${delaySeconds > 0 ? ` offset ${Math.ceil(delaySeconds)}s` : ''}`;
  if (rates.has(signal)) {
    return `last_over_time(${series}${range})`;
  }
  if (topics && !step) {
    return `(clamp_min(deriv(${series}${range}), 0) unless resets(${series}${range}) > 0 or rate(${series}${range}))`;
  }
  return `rate(${series}${range})${step && ` / (rate(timestamp(${series})${range}) > 0)`}`;
}

/** The labels by which a topic's traffic on one broker can be split. */
export const PART_LABELS = 'partition, redpanda_partition, shard';

/** A signal's rate for each broker and `topic`. Null if the namings have no such series. */
function brokerTopicRates(vocabulary: Vocabulary, signal: TopicSignal, query: TopicQuery): string | null {
  const { cluster, brokerLabel, namingIds, seenNames, aliases } = query;
  const rates = topicPatterns(vocabulary, signal, namingIds).map((pattern) => {
    const { topicLabel } = pattern.naming;
    const matchers = formatMatchers([
      ...pattern.matchers,
      query.topics ? oneOf(topicLabel, query.topics) : { label: topicLabel, operator: '!=', value: '' },
      ...(aliases.length > 0 ? [oneOf(brokerLabel, aliases, '!~')] : []),
      ...cluster,
    ]);
    const seen = spellingsOf(pattern).filter((name) => seenNames.has(name));
    const rate = (seen.length > 0 ? seen : spellingsOf(pattern))
      .map((name) => rateOf(name + matchers, signal, query))
      .join(' or ');
    const labeled = topicLabel === 'topic' ? rate : `label_replace(${rate}, "topic", "$1", "${topicLabel}", "(.*)")`;
    // The maximum, because two jobs can scrape a broker under one name.
    return `max by (topic, ${brokerLabel}) (sum without (${PART_LABELS}) (${labeled}))`;
  });
  return rates.length > 0 ? `(${rates.join(' or ')})` : null;
}

/** Joins what `ofRates` makes of each signal's rates. Null if the namings have no series by topic. */
function forEachSignal(vocabulary: Vocabulary, query: TopicQuery, ofRates: (rates: string) => string): string | null {
  const parts = TOPIC_SIGNALS.flatMap((signal) => {
    const rates = brokerTopicRates(vocabulary, signal, query);
    return rates === null ? [] : `label_replace(${ofRates(rates)}, "${SIGNAL_LABEL}", "${signal}", "topic", ".*")`;
  });
  return parts.length > 0 ? parts.join(' or ') : null;
}

/** For each signal, the highest rates of a topic in the whole cluster. */
export function busiestTopicsQuery(vocabulary: Vocabulary, query: TopicQuery): string | null {
  return forEachSignal(vocabulary, query, (rates) => `topk(${query.count}, sum by (topic) ${rates})`);
}

/**
 * For each signal, the highest rates of a topic on a broker. A further series without `topic` marks each broker that
 * has the signal by topic at all, which tells a quiet topic from an unseen one. Null if the namings have no such series.
 */
export function topicRatesByBrokerQuery(vocabulary: Vocabulary, query: TopicQuery): string | null {
  const { count, brokerLabel, topics } = query;
  return forEachSignal(vocabulary, query, (rates) =>
    topics ? rates : `topk(${count}, ${rates} > 0) or count by (${brokerLabel}) ${rates}`,
  );
}

/**
 * The topics whose rate of one signal grew most, with that growth. `before` looks back by its delay, and without it the
 * rates themselves count. A topic that is new has grown by all of its rate.
 */
export function topicGainsQuery(
  vocabulary: Vocabulary,
  signal: TopicSignal,
  now: TopicQuery,
  before: TopicQuery | null,
): string | null {
  const [rates, earlier] = [now, before].map((query) => query && brokerTopicRates(vocabulary, signal, query));
  const gains = earlier
    ? `sum by (topic) (${rates} or label_replace(-${earlier}, "${SIGNAL_LABEL}", "before", "", ""))`
    : `sum by (topic) ${rates}`;
  return rates ? `topk(${now.count}, ${gains} > 0)` : null;
}

/** Cuts topics into lists that are short enough for one query, which names each about `mentions` times. */
export function topicBatches(topics: readonly string[], mentions = 3 * TOPIC_SIGNALS.length): string[][] {
  const batches: string[][] = [];
  let characters = Infinity;
  for (const topic of topics) {
    const own = mentions * (JSON.stringify(oneOf('', [topic]).value).length - 1);
    characters += own;
    if (characters > MOST_QUERY_CHARACTERS * 0.75) {
      batches.push([]);
      characters = own;
    }
    batches.at(-1)!.push(topic);
  }
  return batches;
}
