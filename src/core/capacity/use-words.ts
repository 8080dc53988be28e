/** How a broker's use of each resource is said. Sentences, pages, the panel and the alerts' templates all take it from here. */
import { formatRatio, type Ratio } from './ratio';
import type { ResourceName } from './resources';

const TABLE = {
  boundary: '{broker} is using {figure} of its limit on incoming traffic',
  'bytes-out': '{broker} is using {figure} of its ceiling on bytes out',
  batches: '{broker} is using {figure} of its ceiling on batches',
  'pending-limit': '{broker} is using {figure} of the limit that a later search found',
  handlers: "{broker}'s request handlers are at {figure} of their safe load",
  'network-threads': "{broker}'s network threads are at {figure} of their safe load",
  cpu: "{broker}'s CPU is {figure} busy",
  'network-in': "{broker}'s inbound network link is {figure} full",
  'network-out': "{broker}'s outbound network link is {figure} full",
  'disk-space': "{broker}'s disk is {figure} full",
  'disk-io': "{broker}'s disk is {figure} busy with I/O",
  partitions: "{broker}'s partition count is at {figure} of what is advised",
  connections: "{broker}'s connections or open files are at {figure} of their limit",
};

const USE_WORDS: Record<ResourceName, string> = TABLE;

/** Metrics that name a broker by its id alone would give "2's disk". Go's templates read this pattern too. */
export const BARE_ID = '^[0-9]+$';

export const spokenName = (broker: string) => (new RegExp(BARE_ID).test(broker) ? `broker ${broker}` : broker);

/** For a sentence that may begin with a broker. A host's name keeps its case. */
export const asSentence = (text: string) => text.replace(/^broker /, 'Broker ');

/** `broker` and `figure` may be templates. With `would`, it is what a change would bring. */
export function fillUse(resource: ResourceName, broker: string, figure: string, would = false): string {
  const words = would ? USE_WORDS[resource].replace(/ (is|are) /, ' would be ') : USE_WORDS[resource];
  return words.replace(/\{(broker|figure)\}/g, (_, word) => (word === 'broker' ? broker : figure));
}

/** "broker 2's disk is 97% full". Beside a `threshold`, the figure never reads as the threshold itself. */
export function describeUse(use: Ratio & { broker: string }, threshold?: number): string {
  const figure = formatRatio(use, threshold).replace(/(.*) \(est\.\)$/, 'an estimated $1');
  return fillUse(use.kind, spokenName(use.broker), figure);
}
