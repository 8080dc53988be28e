/** A figure against its threshold. The runner reads it here, and `core/alerts` writes the same thing as PromQL. */
import { maxBy } from '../../base/statistics';
import { excessOf } from '../../capacity/congestion';
import type { BrokerFigures } from './figures';
import { BROKER_FIGURES, CLUSTER_FIGURES, type Figures, type Value } from './figure-values';

type BrokerKey = keyof typeof BROKER_FIGURES;
type ClusterKey = keyof typeof CLUSTER_FIGURES;

export type Unit = 'ratio' | 'seconds' | 'count';

/** Where the figure is per broker, the worst broker counts. */
export interface Comparison {
  figure: BrokerKey | ClusterKey;
  is: 'over' | 'under';
  threshold: BrokerKey | ClusterKey | number;
  unit: Unit;
  /** Only brokers count whose utilization, by this figure, is over the headroom line. */
  whileOverLine?: BrokerKey;
  /** It also holds, whatever the figure, while this is 1. */
  orWhile?: ClusterKey;
  /** For a figure of the whole cluster: the broker with the highest value of this one is named. */
  blame?: BrokerKey;
  /** Or else: the names of the brokers that it holds for, worst first. Null is unknown. */
  culprits?(figures: Figures): string[] | null;
}

export interface ComparisonReading {
  /** Null if a figure is unknown. */
  holds: boolean | null;
  /** The worst broker, or the one that is blamed. */
  broker: BrokerFigures | null;
  value: number | null;
  threshold: number | null;
  /** The names of the brokers that it holds for. */
  holdsFor: string[];
}

const isBrokerKey = (key: string): key is BrokerKey => key in BROKER_FIGURES;
const known = (value: Value) =>
  value === null || value === undefined || !Number.isFinite(Number(value)) ? null : Number(value);

export function readComparison(comparison: Comparison, figures: Figures): ComparisonReading {
  const { figure, is, threshold: bound, whileOverLine, orWhile, blame } = comparison;
  const valueOf = (key: Comparison['threshold'], broker: BrokerFigures | null) => {
    if (typeof key === 'number') {
      return key;
    }
    return known(isBrokerKey(key) ? broker && BROKER_FIGURES[key](broker) : CLUSTER_FIGURES[key](figures));
  };
  const counts = (broker: BrokerFigures | null) =>
    !whileOverLine || (valueOf(whileOverLine, broker) ?? 0) > CLUSTER_FIGURES.headroomLineThreshold(figures);

  const candidates = (isBrokerKey(figure) ? figures.brokers : [null]).flatMap((broker) => {
    const [value, threshold] = [valueOf(figure, broker), valueOf(bound, broker)];
    const excess = value === null || threshold === null ? -Infinity : excessOf(value, is, threshold);
    return value === null
      ? []
      : { broker, value, threshold, excess, holds: threshold === null ? null : excess > 0 && counts(broker) };
  });
  const holding = candidates.filter(({ holds }) => holds);
  const worst = maxBy(holding.length > 0 ? holding : candidates, ({ excess }) => excess);
  const blamed =
    blame &&
    maxBy(
      figures.brokers.filter((broker) => valueOf(blame, broker)),
      (broker) => valueOf(blame, broker)!,
    );
  const named = comparison.culprits?.(figures);
  const culprits = named ?? [];
  return {
    holds: orWhile && valueOf(orWhile, null) ? true : (worst?.holds ?? (named ? false : null)),
    broker: worst?.broker ?? blamed ?? figures.brokers.find(({ name }) => name === culprits[0]) ?? null,
    value: worst?.value ?? null,
    threshold: worst ? worst.threshold : valueOf(bound, null),
    holdsFor: [...culprits, ...holding.flatMap(({ broker }) => broker?.name ?? [])],
  };
}
