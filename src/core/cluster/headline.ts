import { ADVICE } from '../capacity/advice';
import { boundaryAt, countedBytesOf } from '../capacity/boundary';
import type { Limit } from '../capacity/limit';
import type { Ratio } from '../capacity/ratio';
import { RESOURCES } from '../capacity/resources';
import { gravityOf, type Use } from './conditions/binding';
import type { StateProblem } from './conditions/states';
import { REPAIRS } from './repairs';
import type { BrokerStatus, ClusterStatus } from './status';
import { describeFullest, describeLosable } from './summary';

type Rates = Pick<BrokerStatus, 'messagesPerSecond' | 'bytesPerSecond'>;

/**
 * What binds, as a plural. The boundary is a cost per message plus a cost per byte. The bytes' share of that cost is
 * how steeply the safe rate falls with size on log axes: 0 where only messages count, and 1 where only bytes do.
 */
export function nameBinding({ kind }: Ratio, limit: Limit | null, rates: Rates | null): string {
  if (kind !== 'boundary') {
    return RESOURCES[kind].label.toLowerCase();
  }
  const { messagesPerSecond, bytesPerSecond } = rates ?? {};
  if (limit && messagesPerSecond && bytesPerSecond) {
    const [size, span] = [countedBytesOf({ messagesPerSecond, bytesPerSecond }), 1.25];
    const rateAt = (bytes: number) => boundaryAt(limit.points, bytes).messagesPerSecond;
    const bytesShare = Math.log(rateAt(size / span) / rateAt(size * span)) / Math.log(span ** 2);
    if (Math.abs(bytesShare - 0.5) > 1 / 6) {
      return bytesShare > 0.5 ? 'bytes in' : 'messages in';
    }
  }
  return 'messages and bytes in';
}

/** The resources that can be seen, as `resources` orders them, and the names of the others. */
export function splitResources({ resources, brokers }: Pick<ClusterStatus, 'resources' | 'brokers'>) {
  const uses = brokers.flatMap(({ name, ratios }) =>
    ratios.map((ratio): Use => ({ ...ratio, broker: ratio.broker ?? name })),
  );
  const seen = resources.flatMap(
    ({ name, broker }) => uses.find((use) => use.kind === name && use.broker === broker) ?? [],
  );
  return { seen, unseen: resources.filter(({ ratio }) => ratio === null) };
}

export interface Headline {
  /** The summary: whether it is at a limit, which broker, and which resource. */
  sentence: string;
  /** Whatever else sets a state, worst first, and then what the summary leaves open. */
  details: string[];
  /** For the resource that binds, once it is past the headroom line or about to fill. */
  advice: string | null;
  /** What to do first, where something is broken or no broker can go. */
  repair: string | null;
}

function repairOf({ problems }: ClusterStatus, isShort: boolean): string | null {
  const has = (code: string) => problems.some((problem) => problem.code === code && problem.state !== null);
  const [, repair] = Object.entries(REPAIRS).find(([code]) => has(code)) ?? [];
  return repair ?? (!isShort && has('cannot-lose-broker') ? 'Restart no broker until the cluster can lose one.' : null);
}

export function headlineOf(cluster: ClusterStatus): Headline {
  const { state, summary, problems, utilization, bindingResource: binding, thresholds, canLoseBroker } = cluster;
  const isShort = binding !== null && gravityOf(binding, thresholds) > 0;
  // Where the summary is itself the reason why no broker can go, the short answer will do.
  const isRepeated = ({ code, message }: StateProblem) =>
    code === 'cannot-lose-broker' && summary.includes(canLoseBroker.summary) && !summary.includes(message);
  const told = problems.filter((problem) => problem.state !== null && !isRepeated(problem));
  const isLossOpen = state !== 'ok' && utilization && !told.some(({ code }) => code === 'cannot-lose-broker');
  const details = [
    ...told.map(({ message }) => message),
    ...(binding && !isShort && state !== 'ok' ? [describeFullest(binding)] : []),
    ...(isLossOpen ? [describeLosable(canLoseBroker.verdict, cluster.brokersItCanLose, cluster.brokerCount)] : []),
  ];
  return {
    sentence: summary,
    details: details.filter((detail) => !summary.includes(detail)),
    advice: isShort ? ADVICE[binding.kind] : null,
    repair: repairOf(cluster, isShort),
  };
}
