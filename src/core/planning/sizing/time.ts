/** How the time of handlers, network threads and processors follows a planned load. */
import { type Load, loadOf } from '../../capacity/load';
import { RESOURCES } from '../../capacity/resources';
import { headroomRatio, ratiosOf, strictestUtilizationIn } from '../../capacity/utilization';
import { LEAST_TELLING_UTILIZATION, shareOfScale } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import { TIMES } from './totals';

/** Cruise Control's weights for what a byte costs a broker: written to a leader, and sent out or taken by a follower. */
const [LEADER_COST, COPY_COST] = [0.7, 0.15];

const costOf = ({ bytesIn = 0, bytesOut = NaN, replicationBytesOut = NaN }: Load) =>
  LEADER_COST * bytesIn + COPY_COST * (bytesOut + 2 * replicationBytesOut);

/** How many brokers a total fills to the limit, or to its estimate. */
export function demandIn(total: Load, model: ClusterModel): number {
  return strictestUtilizationIn(ratiosOf(total, model)) ?? shareOfScale(total, model) ?? 0;
}

/** Under this much demand, time is mostly a fixed cost. */
const tellingDemand = ({ brokers }: ClusterModel) => LEAST_TELLING_UTILIZATION * brokers.length;

/** The limit may not count readers, so time grows at least as the weighted bytes do. */
function demandAfter(before: Load, after: Load, model: ClusterModel): number {
  const byBytes = (demandIn(before, model) * costOf(after)) / costOf(before);
  return Math.max(demandIn(after, model), Number.isFinite(byBytes) ? byBytes : 0);
}

/** Fills in the time that a peak lacks, in proportion from the present. */
export function withTimeAtPeak(peak: Load, now: Load, model: ClusterModel): Load {
  const least = tellingDemand(model);
  const growth = Math.max(demandAfter(now, peak, model), least) / Math.max(demandIn(now, model), least);
  return loadOf((measure) => peak[measure] ?? (TIMES.includes(measure) ? (now[measure] ?? NaN) * growth : null));
}

/**
 * What a byte costs in each time at the planned rate, as a share of what it cost at the measured one. It is under 1 where
 * history shows a fixed cost, or batches that fill. Beside a real limit the answer may be a yes, so the top of the band counts.
 */
export function savingsOf(total: Load, measured: Load, model: ClusterModel): Load {
  const count = model.brokers.length;
  const before = (measured.bytesIn ?? NaN) / count;
  const after = (total.bytesIn ?? NaN) / Math.max(count, demandIn(total, model) / headroomRatio(model.thresholds));
  const savings: Load = {};
  for (const { resource, curve } of after > before ? (model.estimate?.evidence.costs ?? []) : []) {
    const costAt = (rate: number, line: 'ratio' | 'high') => {
      const next = curve.findIndex(({ bytesPerSecond }) => bytesPerSecond >= rate);
      // Beyond the curve, each byte costs what its last did.
      const [from, to] = next < 0 ? [curve.at(-1), curve.at(-1)] : [curve[Math.max(0, next - 1)], curve[next]];
      if (!from || !to || from === to) {
        return to ? to[line] / to.bytesPerSecond : NaN;
      }
      const along = (rate - from.bytesPerSecond) / (to.bytesPerSecond - from.bytesPerSecond);
      return (from[line] + along * (to[line] - from[line])) / rate;
    };
    const saving = costAt(after, model.limit ? 'high' : 'ratio') / costAt(before, 'ratio');
    // Time never falls as traffic grows. A quiet cluster's fixed cost is left out of its growth already.
    const least = before / after;
    const isTelling = demandIn(measured, model) >= tellingDemand(model);
    for (const measure of saving < 1 && isTelling ? RESOURCES[resource].measures : []) {
      savings[measure] = Math.max(saving, least);
    }
  }
  return savings;
}

/** By the rule of `evaluate`: measured time × (1 + demand gained ÷ demand before). */
export function withTime(load: Load, measured: Load, model: ClusterModel, savings: Load): Load {
  const before = demandIn(measured, model);
  const growth = 1 + (demandAfter(measured, load, model) - before) / Math.max(before, tellingDemand(model));
  return loadOf((measure) =>
    TIMES.includes(measure) ? (measured[measure] ?? NaN) * growth * (savings[measure] ?? 1) : load[measure],
  );
}
