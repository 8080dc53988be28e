/** PromQL for the brokers' past. Each query gives the series' own samples, one for each step, so that they can be checked. */
import { RESOURCE_PREFIX } from '../../base/resource-prefix';
import type { Pattern } from '../interpret';
import { PART_LABELS, spellingsOf } from '../queries';
import { type Signal, TOPIC_SIGNALS } from '../sample';
import { formatMatchers, type Matcher } from '../selector';
import type { Vocabulary } from '../vocabulary';

/** Only the present needs these. */
const NOT_IN_HISTORY: readonly Signal[] = ['replicaMaxLag', 'brokerState', 'offlinePartitions'];

export const pastPatterns = ({ patterns }: Vocabulary) =>
  patterns.filter(({ signal }) => !NOT_IN_HISTORY.includes(signal));

/** One metric name with its matchers. */
export interface PastSelector {
  pattern: Pattern;
  name: string;
  text: string;
}

const TOPICS = {
  'all-topics': { operator: '=', value: '' },
  'each-topic': { operator: '!=', value: '' },
  'test-topics': { operator: '=~', value: `${RESOURCE_PREFIX}.+-topic[0-9]+` },
} as const;

/** A change shows only between two samples, and the first of them can lie this long before a step. */
const LONGEST_SCRAPE_SECONDS = 120;

/** Of a signal's series for all topics, or of those for one topic each. */
export function selectorsOf(
  { patterns }: Vocabulary,
  signal: Signal,
  cluster: readonly Matcher[],
  kind: keyof typeof TOPICS,
): PastSelector[] {
  const selectors = patterns
    .filter((pattern) => pattern.signal === signal)
    .flatMap((pattern) => {
      const topic: Matcher = { label: pattern.naming.topicLabel, ...TOPICS[kind] };
      const matchers = formatMatchers([...pattern.matchers, topic, ...cluster]);
      return spellingsOf(pattern).map((name) => ({ pattern, name, text: name + matchers }));
    });
  return [...new Map(selectors.map((selector) => [selector.text, selector])).values()];
}

/** How many samples each broker had in the `seconds` before each moment. */
export function sampleCountQuery(selectors: readonly PastSelector[], brokerLabel: string, seconds: number): string {
  const counts = selectors.map(({ text }) => `count_over_time(${text}[${seconds}s])`);
  return `max by (${brokerLabel}) (${counts.join(' or ')})`;
}

/** Where these have no series for all topics, the server adds up those of the topics. There can be thousands. */
export const SUMMED_SIGNALS: readonly Signal[] = [...TOPIC_SIGNALS, 'underReplicatedPartitions'];

/** Its series have no name. A gauge for each partition counts the partitions in which it is over 0. */
export function sumOfTopicsQuery({ pattern, text }: PastSelector): string {
  const each = pattern.signal === 'underReplicatedPartitions' ? `${text} > bool 0` : text;
  return `sum without (${pattern.naming.topicLabel}, redpanda_namespace, ${PART_LABELS}) (${each})`;
}

/** The name that the answer to `scrapeTimesQuery` is given. */
export const SCRAPED_AT = 'headroom_scraped_at_seconds';

/** The series by which a scrape is dated, best first. */
export const DATING_SIGNALS: readonly Signal[] = ['bytesIn', 'handlerIdleNanoseconds', 'processCpuSeconds'];

/** A range query dates each value by its step. The sample is up to five minutes older, and a rate needs its true time. */
export function scrapeTimesQuery(selectors: readonly PastSelector[]): string {
  return selectors.map(({ text }) => `timestamp(${text})`).join(' or ');
}

/** Has a value at each moment before which a test's topics took in bytes, whichever runner it was that sent them. */
export function loadTestQuery(vocabulary: Vocabulary, cluster: readonly Matcher[], stepMs: number): string {
  const ofTests = selectorsOf(vocabulary, 'bytesIn', cluster, 'test-topics');
  return ofTests
    .map(({ text }) => `sum(changes(${text}[${Math.ceil(stepMs / 1000) + LONGEST_SCRAPE_SECONDS}s])) > 0`)
    .join(' or ');
}
