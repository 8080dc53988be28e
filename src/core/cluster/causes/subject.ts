/** Which resource of which broker is explained, and how its use is read from a timeline. */
import type { Steps } from '../../base/steps';
import { DAY_MS } from '../../base/units';
import type { Thresholds } from '../../capacity/congestion';
import type { Capacities } from '../../capacity/hardware';
import { type CapacitySources, type ResourceName, RESOURCES } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { gravityOf, type Use } from '../conditions/binding';
import { isPriced } from './prices';
import type { Level, RiseRule } from './rise';
import { type Measures, measuresIn, type Timeline } from './timeline';

export interface Setting extends Pick<CapacitySources, 'limit' | 'estimate'> {
  thresholds: Thresholds;
  capacitiesOf(broker: string): Capacities | undefined;
}

export const sourcesOf = (setting: Setting, broker: string): CapacitySources => ({
  ...setting,
  capacities: setting.capacitiesOf(broker),
});

export const isShort = (use: Use, { thresholds }: Pick<Setting, 'thresholds'>) => gravityOf(use, thresholds) > 0;

/**
 * In the order in which they bind. While one is short, only those that are short count, so that an alert is never given
 * the cause of something else. A disk that has room is left out: its traffic is that of the others.
 */
export function subjectsOf(uses: readonly Use[], setting: Pick<Setting, 'thresholds'>): Use[] {
  const [binding] = uses;
  // A guideline may be passed for years, and must not hide a change in the traffic.
  const short = uses.filter((use) => isShort(use, setting) && (isPriced(use.kind) || use.soft.length === 0));
  if (short[0] && (short[0].kind === 'disk-space' || !isPriced(short[0].kind))) {
    return [short[0]];
  }
  const ofTraffic = (short.length > 0 ? short : uses).filter(({ kind }) => isPriced(kind) && kind !== 'disk-space');
  return ofTraffic.length > 0 || !binding ? ofTraffic : [binding];
}

/** A disk fills with what is written to it, so there the level is that rate. NaN is unknown. */
function levelOf(resource: ResourceName, measures: Measures, sources: CapacitySources): number {
  return resource === 'disk-space'
    ? (measures.bytesIn ?? NaN) + (measures.replicationBytesIn ?? 0)
    : (RESOURCES[resource].ratio(measures, sources)?.value ?? NaN);
}

export function* levelsOf(timeline: Timeline, { kind, broker }: Use, setting: Setting): Steps<Level[]> {
  const [levels, sources] = [[] as Level[], sourcesOf(setting, broker)];
  for (const [index, { fromMs, toMs }] of timeline.spans.entries()) {
    const value = levelOf(kind, measuresIn(timeline.read(broker, index)), sources);
    if (value >= 0 && value < Infinity) {
      levels.push({ fromMs, toMs, value });
    }
    if (index % 128 === 0) {
      yield;
    }
  }
  return levels;
}

/** The least rise, as a share of the capacity and of the baseline. Time is noisier than counts, and calm needs more. */
const LEAST = {
  counted: { short: [0.04, 0.08], calm: [0.08, 0.2] },
  timed: { short: [0.12, 0.2], calm: [0.25, 0.5] },
  'disk-space': { short: [0, 0.3], calm: [0, 0.3] },
  /** For when a broker is down or replicas move: in a large cluster, each of the others gains little. */
  faint: { short: [0.01, 0.02], calm: [0.01, 0.02] },
} as const;
/** One day can be busier than the others by this much without anything being wrong. */
const LEAST_SLOW_GROWTH = 0.5;

const TIMED: readonly ResourceName[] = ['handlers', 'network-threads', 'cpu', 'disk-io'];

export function riseRuleOf(use: Use, setting: Setting, takesFaint = false): RiseRule {
  const isCalm = !isShort(use, setting);
  const kind =
    use.kind === 'disk-space' ? use.kind : TIMED.includes(use.kind) ? 'timed' : takesFaint ? 'faint' : 'counted';
  const [ofCapacity, ofBaseline] = LEAST[kind][isCalm ? 'calm' : 'short'];
  return {
    line: use.kind === 'disk-space' ? Infinity : headroomRatio(setting.thresholds),
    reachMs: isCalm ? DAY_MS : 2 * DAY_MS,
    least(baseline, { isSlow, knowsCycle }) {
      const least = Math.max(ofCapacity, ofBaseline * baseline, Number.MIN_VALUE);
      // Without earlier days, a slow climb cannot be told from any morning's.
      return isCalm && isSlow ? (knowsCycle ? Math.max(least, LEAST_SLOW_GROWTH * baseline) : Infinity) : least;
    },
  };
}
