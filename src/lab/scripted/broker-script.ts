/** Brokers that follow a script, as their exporters would show them, in any naming. */
import { DAY_MS } from '../../core/base/units';
import { namingOf, PROCESS_NAMING } from '../../core/metrics/namings';
import { isCounter, type Signal, SIGNALS, type TopicCounts, type Values } from '../../core/metrics/sample';
import { parseSelector } from '../../core/metrics/selector';

/** What a broker does at one time: each counter's rate, and each gauge's value. Undefined leaves a series out. */
export interface Moment extends Values {
  bytesIn: number;
  /** The share of time that its handlers work. */
  busy?: number;
  version?: string;
  /** Laid over its own, as for a new address. */
  labels?: Record<string, string>;
  /** It works on, but gives no sample. */
  isUnscraped?: boolean;
  /** Changes the counts and gauges of this one sample. */
  spoil?(values: Values): Values;
  /** Each topic's rates. The broker's own must include them. */
  topics?: Record<string, TopicCounts>;
  /** Further lines, whole with their labels and without a time, such as a host's. */
  extra?: string[];
}

export interface ScriptedCluster {
  brokers: number;
  /** Null while it is down. It then starts anew, with its counts at zero. */
  at(broker: number, atMs: number): Moment | null;
  /** The id of one in `NAMINGS`. */
  naming?: string;
  /** By default `job="kafka"`. Each broker also has `instance="kafka-N:9404"`. */
  labels?: Record<string, string>;
  /** A minute by default. A function gives the time from a scrape to the next. */
  intervalSeconds?: number | ((atMs: number) => number);
  /** How long after the others its scrapes come, as those of a second Prometheus do. */
  lateMs?: number;
}

/** Its rates and gauges. It is written without spreads, which would take a third of the time of a backfill. */
function figuresOf(moment: Moment): Values {
  const { bytesIn, messagesIn = bytesIn / 1000, busy = 0.1 } = moment;
  const figures: Values = {
    messagesIn,
    bytesOut: bytesIn,
    replicationBytesOut: 2 * bytesIn,
    replicationBytesIn: 2 * bytesIn,
    batchesIn: messagesIn / 10,
    produceRequests: messagesIn / 20,
    fetchRequests: 500,
    handlerIdleNanoseconds: (1 - busy) * 1e9,
    processCpuSeconds: 0.2 + busy,
    networkIdleRatio: 0.9,
    underReplicatedPartitions: 0,
    underMinIsrPartitions: 0,
    replicaCount: 300,
    produceP99Ms: 10,
  };
  for (const signal of SIGNALS) {
    if (signal in moment) {
      figures[signal] = moment[signal];
    }
  }
  return figures;
}

/** A signal's name and its own labels, each followed by a comma. Null if the naming lacks it. */
function spell(naming: string, signal: Signal): { name: string; labels: string } | null {
  const [selector] = [namingOf(naming)!.names[signal] ?? PROCESS_NAMING.names[signal] ?? []].flat();
  if (!selector) {
    return null;
  }
  const { name, matchers } = parseSelector(selector);
  const labels = matchers
    .filter(({ operator, value }) => operator.startsWith('=') && value)
    .map(({ label, value }) => `${label}="${value.replace(/\[(.)\w*\]/, '$1')}",`);
  const isByTopic = naming === 'redpanda' && signal !== 'processCpuSeconds';
  const topic = isByTopic ? 'redpanda_namespace="kafka",redpanda_topic="orders",' : '';
  return {
    name: ['aiven', 'no-rules'].includes(naming) ? name! : name!.toLowerCase(),
    labels: labels.join('') + topic,
  };
}

/** One broker. Its counts run on from each scrape to the next, so its past and its live page join without a step. */
export class BrokerScript {
  private readonly naming: string;
  private readonly spellings = new Map<string, ReturnType<typeof spell>>();
  /** The broker's own are under the empty name, beside those of each topic. */
  private readonly counts = new Map<string, Values>();
  private startMs: number | null;
  private lastMs: number;
  private nextMs: number;

  constructor(
    private readonly cluster: ScriptedCluster,
    private readonly broker: number,
    fromMs: number,
  ) {
    this.naming = cluster.naming ?? 'jmx-example';
    // Prometheus spreads its scrapes over the interval.
    const offsetMs = Math.round(((broker + 0.5) * this.intervalMs(fromMs)) / cluster.brokers);
    this.nextMs = fromMs + (cluster.lateMs ?? 0) + offsetMs;
    this.lastMs = this.nextMs - this.intervalMs(fromMs);
    this.startMs = cluster.at(broker, this.nextMs) && fromMs - DAY_MS - 10_000 * broker;
  }

  /** The scrapes since the last call, as OpenMetrics text. */
  scrapesUntil(toMs: number): string {
    const scrapes: string[] = [];
    for (; this.nextMs < toMs; this.nextMs += this.intervalMs(this.nextMs)) {
      scrapes.push(this.scrape(this.nextMs, ` ${(this.nextMs / 1000).toFixed(3)}\n`, true));
    }
    return scrapes.join('');
  }

  /** For a Prometheus that scrapes it with `honor_labels`, and writes `up` itself. */
  page(atMs: number): string {
    return this.scrape(Math.max(atMs, this.lastMs), '\n', false);
  }

  private intervalMs(atMs: number): number {
    const { intervalSeconds = 60 } = this.cluster;
    return 1000 * (typeof intervalSeconds === 'number' ? intervalSeconds : intervalSeconds(atMs));
  }

  private scrape(atMs: number, lineEnd: string, writesUp: boolean): string {
    const [given, lastMs] = [this.cluster.at(this.broker, atMs), this.lastMs];
    this.lastMs = atMs;
    if (!given) {
      this.startMs = null;
      this.counts.clear();
      return '';
    }
    const startMs = (this.startMs ??= lastMs);
    const { version, labels, isUnscraped, spoil, extra = [], topics = {} } = given;
    const advance = (topic: string, rates: Values, values: Values = {}) => {
      const counts = this.counts.get(topic) ?? this.counts.set(topic, {}).get(topic)!;
      for (const [signal, figure] of Object.entries(rates) as Array<[Signal, number | undefined]>) {
        if (figure !== undefined && isCounter(signal)) {
          const before = counts[signal];
          const count = (before ?? 0) + (figure * (atMs - (before === undefined ? startMs : lastMs))) / 1000;
          counts[signal] = count;
          values[signal] = signal === 'processCpuSeconds' ? count : Math.round(count);
        } else {
          values[signal] = figure;
        }
      }
      return values;
    };
    const started = this.naming === 'redpanda' ? {} : { processStartSeconds: Math.round(startMs / 1000) };
    const values = advance('', figuresOf(given), started);
    const byTopic = Object.entries(topics).map(([topic, rates]) => [topic, advance(topic, rates)] as const);
    if (isUnscraped) {
      return '';
    }
    const own = Object.entries({
      job: 'kafka',
      instance: `kafka-${this.broker}:9404`,
      ...this.cluster.labels,
      ...labels,
    })
      .map(([label, value]) => `${label}="${value}"`)
      .join(',');
    const lines = [
      ...this.linesOf(spoil ? spoil(values) : values, own),
      ...byTopic.flatMap(([topic, counts]) => this.linesOf(counts, `topic="${topic}",${own}`)),
      ...(writesUp ? [`up{${own}} 1`] : []),
      ...(version ? [`kafka_server_app_info{version="${version}",${own}} 1`] : []),
      ...extra,
    ];
    return lines.join(lineEnd) + lineEnd;
  }

  private linesOf(values: Values, labels: string): string[] {
    const lines: string[] = [];
    for (const [signal, value] of Object.entries(values)) {
      if (!this.spellings.has(signal)) {
        this.spellings.set(signal, spell(this.naming, signal as Signal));
      }
      const spelled = this.spellings.get(signal);
      if (spelled && value !== undefined) {
        lines.push(`${spelled.name}{${spelled.labels}${labels}} ${value}`);
      }
    }
    return lines;
  }
}

export const scriptsOf = (cluster: ScriptedCluster, fromMs: number) =>
  Array.from({ length: cluster.brokers }, (_, broker) => new BrokerScript(cluster, broker, fromMs));
