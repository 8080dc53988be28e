/** Asks Prometheus which of its targets are Kafka's, and reads the answers. */
import { groupBy } from '../../base/statistics';
import type { Signal } from '../sample';
import { formatMatchers, type Labels, type Matcher } from '../selector';
import type { Vocabulary } from '../vocabulary';

export interface Count {
  bytes: number;
  atSeconds: number;
  perSecond: number;
}

export interface Target {
  labels: Labels;
  /** `other` is no Kafka node, as its own series show. `silent` shows nothing either way. */
  role: 'broker' | 'controller' | 'other' | 'silent';
  /** When it last gave traffic meters, if that was in the last minutes. */
  seenSeconds?: number;
  /** Its ActiveControllerCount, if it has one now. */
  active?: number;
  /** Its count of bytes in, which tells whether two targets are one process. */
  count?: Count;
  startSeconds?: number;
}

type Part = 'bytes' | 'at' | 'rate' | 'replicas' | 'active' | 'start' | 'earlier' | 'other' | 'up';
type Row = { metric: Labels; value?: [number, string] };

/** Tells the parts of an answer apart. */
const PART_LABEL = 'headroom_part';

/** A cluster whose every target is down must not drop out of the list, so those are looked up at these times before. */
const EARLIER = ['15m', '1h', '6h', '1d', '7d'];
/** A cluster that has left service discovery is listed for this long. */
export const RECENT = '15m';

/** Of kafka-exporter, and of Connect and MirrorMaker 2 under Strimzi's, Confluent's and the example rules. */
const OTHERS = [
  'kafka_brokers',
  'kafka_connect_worker_connector_count',
  'kafka_connect_connect_worker_metrics_connector_count',
];

/** Redpanda has no series for a whole broker. */
const PART_LABELS = ['partition', 'redpanda_namespace', 'redpanda_partition', 'shard'];

/** Each query gives a few series for each target, with the target's own labels, however many topics there are. */
export class TargetQueries {
  private readonly ownLabels: string;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly among: readonly Matcher[],
  ) {
    const labels = [...vocabulary.seriesLabels].filter((label) => label !== '__name__');
    this.ownLabels = [...labels, ...PART_LABELS].join(', ');
  }

  /** Those that are Kafka's now, or were within `range`. Some sites keep only the series of each topic. */
  kafka(range: string, { withTopics = false } = {}): string[] {
    const lately = (selector: string) => `last_over_time(${selector}[${range}])`;
    const now = (selector: string) => selector;
    const bytes = (read: typeof now) => this.of('bytesIn', read, withTopics);
    return [
      this.join({
        bytes: `sum without (${this.ownLabels}) (${bytes(now)})`,
        at: bytes((selector) => `timestamp(${selector})`),
        rate: `sum without (${this.ownLabels}) (${bytes((selector) => `irate(${selector}[5m])`)})`,
        active: this.of('activeControllers', now),
      }),
      this.join({
        replicas: this.of('underReplicatedPartitions', lately),
        earlier: bytes(lately),
      }),
    ];
  }

  /** The brokers among the targets that are down. */
  down(): string {
    const earlier = EARLIER.map((time) => this.of('underReplicatedPartitions', (each) => `${each} offset ${time}`));
    const down = this.highest(`${this.select('up')} == 0`);
    return this.join({ replicas: `${down} and ${this.highest(earlier.join(' or '))}` });
  }

  /** Everything that these jobs scrape. */
  beside(jobs: Matcher): string {
    const others = OTHERS.flatMap((name) =>
      ['', ...EARLIER.map((time) => ` offset ${time}`)].map((offset) => this.select(name, [jobs]) + offset),
    );
    return this.join({
      up: this.select('up', [jobs]),
      start: this.of('processStartSeconds', (selector) => selector, false, [jobs]),
      other: others.join(' or '),
    });
  }

  /** Whether it scrapes anything at all. */
  anything(): string {
    return `count(${this.select('up')})`;
  }

  private select(name: string, matchers: readonly Matcher[] = []): string {
    return name + formatMatchers([...matchers, ...this.among]);
  }

  /** One selector for each spelling, since Google's managed Prometheus takes no pattern for a name. */
  private of(signal: Signal, read: (selector: string) => string, withTopics = false, more: Matcher[] = []): string {
    const whole: Matcher[] = withTopics ? more : [{ label: 'topic', operator: '=', value: '' }, ...more];
    const selectors = this.vocabulary.patterns
      .filter((pattern) => pattern.signal === signal)
      .flatMap(({ name, matchers }) =>
        [name, name.toLowerCase()].map((each) => this.select(each, [...matchers, ...whole])),
      );
    return [...new Set(selectors)].map(read).join(' or ');
  }

  private highest(query: string): string {
    return `max without (${this.ownLabels}) (${query})`;
  }

  /** A label of the site's own may have the name of one of Kafka's, so every part drops those. */
  private join(parts: Partial<Record<Part, string>>): string {
    return Object.entries(parts)
      .map(([part, query]) => `label_replace(${this.highest(query)}, "${PART_LABEL}", "${part}", "", "")`)
      .join(' or ');
  }
}

function labelsOf({ metric }: Row): Labels {
  const entries = Object.entries(metric).filter(([label]) => label !== PART_LABEL && label !== '__name__');
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
}

export function readTargets(rows: readonly Row[]): Target[] {
  return [...groupBy(rows, (row) => JSON.stringify(labelsOf(row))).values()].map((own) => {
    const of = (part: Part) => {
      const text = own.find(({ metric }) => metric[PART_LABEL] === part)?.value?.[1];
      return text === undefined ? undefined : Number(text);
    };
    const [bytes, atSeconds, perSecond, active] = [of('bytes'), of('at'), of('rate'), of('active')];
    const meter = bytes ?? of('earlier');
    // A controller has the traffic meters too, standing at zero.
    const isBroker = of('replicas') !== undefined || (meter !== undefined && (meter > 0 || active === undefined));
    const otherRole = of('other') === undefined ? 'silent' : 'other';
    return {
      labels: labelsOf(own[0]!),
      role: isBroker ? 'broker' : active === undefined ? otherRole : 'controller',
      seenSeconds: atSeconds,
      active,
      count: bytes && atSeconds && perSecond ? { bytes, atSeconds, perSecond } : undefined,
      startSeconds: of('start'),
    };
  });
}
