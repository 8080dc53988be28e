import type { Code } from '../base/codes/catalog';
import type { Problem } from '../base/failure';
import { listNames } from '../base/words';
import { IDLE_METERS } from './handler-idle';
import { namingOf } from './namings';
import type { Signal } from './sample';
import type { BrokerSummary } from './summarize';

/**
 * `missing`: the cluster cannot be called calm, and the alerts for missing metrics run. `needed`: it cannot be called
 * calm either, but nothing was lost, so nobody is paged. A `blind-spot` leaves the rest to be judged.
 */
export type GapWeight = 'missing' | 'needed' | 'blind-spot';

export type Gap = Problem & { weight: GapWeight };

interface GapRule {
  code: Code;
  weight: GapWeight;
  /** The series that would close it. If the broker had one of them, or others have a needed one, it is `missing`. */
  signals?: readonly Signal[];
  applies(broker: BrokerSummary): boolean;
  /** What is missing and what that costs, as a sentence that goes on from the brokers' names. */
  effect: string;
  /** The attribute to export, or other advice. */
  remedy: { mbean: string; attribute: string } | string | ((broker: BrokerSummary) => string);
}

const IDLE_COUNT = {
  mbean: 'kafka.server:type=KafkaRequestHandlerPool,name=RequestHandlerAvgIdlePercent',
  attribute: 'Count',
};
const meter = (name: string) => ({ mbean: `kafka.server:type=BrokerTopicMetrics,name=${name}`, attribute: 'Count' });
const gauge = (name: string) => ({ mbean: `kafka.server:type=ReplicaManager,name=${name}`, attribute: 'Value' });
const lacking = (signal: Signal) => ({
  signals: [signal],
  applies: ({ exports }: BrokerSummary) => !exports.includes(signal),
});
const voided = (cause: BrokerSummary['voidedBy']) => (broker: BrokerSummary) => broker.voidedBy === cause;
const seriesOf = ({ findings }: BrokerSummary, signals: readonly Signal[]) => [
  ...new Set(signals.flatMap((signal) => findings?.known.get(signal)?.name ?? [])),
];
const hasHandlers = ({ naming }: BrokerSummary) => !namingOf(naming)?.lacksHandlers;
const idleGap = (gap: string) => (broker: BrokerSummary) => broker.idle.ratio === null && broker.idle.gap === gap;

/** These leave a broker without any figure, so its other gaps are not told. */
const VOIDING: readonly GapRule[] = [
  {
    code: 'samples-contradict',
    weight: 'missing',
    applies: voided('contradictory'),
    effect: 'the counts leap back and forth, as if several brokers answered in turn, so traffic is unknown',
    remedy: (broker) =>
      `See ${listNames(seriesOf(broker, ['bytesIn'])) || 'its counts'}. Scrape each broker at an address of its own, and not through a Service or load balancer.`,
  },
  {
    code: 'series-unclear',
    weight: 'missing',
    applies: voided('unclear'),
    effect: 'a series does not behave like what its name says, so traffic is unknown',
    remedy: (broker) =>
      `It is ${listNames(seriesOf(broker, [broker.findings!.unclear!]))}, taken for ${broker.findings!.unclear}. Export the Count of its MBean as it is, or name the right series under metrics.names.`,
  },
  {
    code: 'metrics-frozen',
    weight: 'missing',
    applies: voided('frozen'),
    effect: 'the counts stand still, so traffic is unknown',
    remedy: 'Either the page is cached or the broker hangs. For a page that changes once a minute, use a window of 3m.',
  },
  {
    code: 'series-ambiguous',
    weight: 'missing',
    applies: voided('ambiguous'),
    effect: 'several series stand for one signal, so traffic is unknown',
    remedy: ({ ambiguity }) =>
      `Those of ${ambiguity?.signal} differ in the label ${ambiguity?.label}. If it names brokers, read them through Prometheus with it as brokerLabel. Otherwise pick one series under metrics.names, or set metrics.topicLabel for your own names.`,
  },
];

const RULES: readonly GapRule[] = [
  {
    code: 'bytes-in-missing',
    weight: 'missing',
    ...lacking('bytesIn'),
    effect: 'the count of bytes received is not exported, so traffic is unknown',
    remedy: meter('BytesInPerSec'),
  },
  {
    code: 'messages-in-missing',
    weight: 'missing',
    ...lacking('messagesIn'),
    effect: 'the count of messages received is not exported, so traffic is unknown',
    remedy: meter('MessagesInPerSec'),
  },
  {
    code: 'handler-idle-mean-only',
    weight: 'missing',
    signals: IDLE_METERS,
    applies: idleGap('lifetime-mean-only'),
    effect: 'request handler idle time is exported only as its mean since startup, which stays calm in an overload',
    remedy: IDLE_COUNT,
  },
  {
    code: 'combined-unclear',
    weight: 'missing',
    applies: idleGap('combined-unclear'),
    effect: 'broker and controller share one idle meter, whose reading means idle on Kafka 4.2 and saturated before it',
    remedy: 'Set "combined: sum" up to Kafka 4.1, or "combined: mean" from 4.2 on.',
  },
  {
    code: 'handler-idle-missing',
    weight: 'needed',
    signals: IDLE_METERS,
    applies: (broker) => idleGap('not-exported')(broker) && hasHandlers(broker),
    effect: 'request handler idle time is not exported, so busy handlers go unseen',
    remedy: IDLE_COUNT,
  },
  {
    code: 'handler-idle-missing',
    weight: 'blind-spot',
    applies: (broker) => idleGap('not-exported')(broker) && !hasHandlers(broker),
    effect: 'there are no request handlers, so busy cores go unseen',
    remedy: 'Alert on redpanda_cpu_busy_seconds_total yourself.',
  },
  {
    code: 'handler-idle-smoothed',
    weight: 'blind-spot',
    applies: (broker) =>
      idleGap('smoothed-only')(broker) || (broker.idle.ratio !== null && broker.idle.basis === 'one-minute-average'),
    effect: 'request handler idle time is exported only as a moving average, which shows an overload minutes late',
    remedy: IDLE_COUNT,
  },
  {
    code: 'under-replicated-missing',
    weight: 'needed',
    ...lacking('underReplicatedPartitions'),
    effect: 'under-replicated partitions are not exported, so replicas that fall behind go unseen',
    remedy: gauge('UnderReplicatedPartitions'),
  },
  {
    code: 'under-min-isr-missing',
    weight: 'blind-spot',
    ...lacking('underMinIsrPartitions'),
    effect: 'partitions under their minimum ISR are not exported, so they raise no alert',
    remedy: gauge('UnderMinIsrPartitionCount'),
  },
  {
    code: 'produce-p99-missing',
    weight: 'blind-spot',
    ...lacking('produceP99Ms'),
    effect: 'Produce p99 is not exported, so slow writes near the limit go unseen',
    remedy: {
      mbean: 'kafka.network:type=RequestMetrics,name=TotalTimeMs,request=Produce',
      attribute: '99thPercentile',
    },
  },
  {
    code: 'bytes-out-missing',
    weight: 'blind-spot',
    ...lacking('bytesOut'),
    effect: 'bytes sent to consumers are not exported, so the ceiling on bytes out is not watched',
    remedy: meter('BytesOutPerSec'),
  },
  {
    code: 'replication-bytes-out-missing',
    weight: 'blind-spot',
    ...lacking('replicationBytesOut'),
    effect: 'bytes sent to followers are not exported, so the ceiling on bytes out is not watched',
    remedy: meter('ReplicationBytesOutPerSec'),
  },
  {
    code: 'batches-missing',
    weight: 'blind-spot',
    ...lacking('batchesIn'),
    effect: 'the count of batches is not exported, so the ceiling on batches is not watched',
    remedy: meter('TotalProduceRequestsPerSec'),
  },
  {
    code: 'traffic-smoothed',
    weight: 'blind-spot',
    applies: ({ findings }) => Boolean(findings?.rates.length),
    effect: 'traffic is exported as a rate, which shows a rise a minute or two late',
    remedy: (broker) =>
      `Export the Count of the meters in place of ${listNames(seriesOf(broker, broker.findings!.rates))}.`,
  },
  {
    code: 'sample-held',
    weight: 'needed',
    applies: ({ findings }) => findings?.isNewestHeld === true,
    effect: 'the newest sample does not follow from those before it',
    remedy: 'It is left out, unless the next one shows a restart.',
  },
];

function adviceFor({ remedy }: GapRule, broker: BrokerSummary): string {
  if (typeof remedy !== 'object') {
    return typeof remedy === 'string' ? remedy : remedy(broker);
  }
  const how = namingOf(broker.naming)?.advice;
  const usual = "Add it to the exporter's rules, or name its series under metrics.names.";
  return `It is the ${remedy.attribute} of ${remedy.mbean}. ${how ?? usual}`;
}

/** One entry for each kind of gap, with the brokers that have it and how to close it. */
export function findGaps(brokers: readonly BrokerSummary[]): Gap[] {
  const judged = brokers.filter(({ voidedBy }) => !voidedBy);
  return [...VOIDING, ...RULES].flatMap((rule) => {
    const affected = (VOIDING.includes(rule) ? brokers : judged).filter(rule.applies);
    const [first] = affected;
    if (!first) {
      return [];
    }
    // Kafka's p99 is NaN in some rules while nothing is written.
    const expecting = affected.filter((broker) => rule.code !== 'produce-p99-missing' || broker.bytesPerSecond);
    const [lost] = expecting.flatMap((broker) => seriesOf(broker, rule.signals ?? []));
    const isLost = lost !== undefined || (rule.weight === 'needed' && rule.signals && affected.length < judged.length);
    const where = affected.length === brokers.length ? 'every broker' : listNames(affected.map(({ name }) => name));
    const advice = lost === undefined ? adviceFor(rule, first) : `The series ${lost} has gone, or has no value.`;
    return [
      { code: rule.code, message: `On ${where}, ${rule.effect}. ${advice}`, weight: isLost ? 'missing' : rule.weight },
    ];
  });
}

/** The gaps that keep a trial from being judged. A rate trails the load, and would be held against the workers' counts. */
export function trialGaps(brokers: readonly BrokerSummary[]): Problem[] {
  const needed: Code[] = ['handler-idle-missing', 'under-replicated-missing', 'traffic-smoothed'];
  if (brokers.some(idleGap('smoothed-only'))) {
    needed.push('handler-idle-smoothed');
  }
  return findGaps(brokers)
    .filter(({ code, weight }) => weight === 'missing' || needed.includes(code))
    .map(({ code, message }) => ({ code, message }));
}
