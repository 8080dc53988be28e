import { sumIfKnown } from '../base/statistics';
import type { Thresholds } from './congestion';
import type { Limit, Traffic } from './limit';
import { type Load, type LoadMeasure, loadOf } from './load';
import { fullestOf, type Ratio, type Utilization } from './ratio';
import { type CapacitySources, RESOURCE_NAMES, type ResourceName, RESOURCES } from './resources';

/** Whether a limit still waits for someone to vouch for it. A typed-in limit is not provisional. */
export function awaitsAcceptance(limit: Pick<Limit, 'provisional' | 'acceptedAt'>): boolean {
  return limit.provisional === true && limit.acceptedAt === undefined;
}

/** The utilization at which the headroom line lies. */
export function headroomRatio(thresholds: Pick<Thresholds, 'brokerLossRatio'>): number {
  return 1 - thresholds.brokerLossRatio;
}

/** One broker's ratio for each resource that can be seen. */
export function ratiosOf(
  load: Load,
  sources: CapacitySources,
  kinds: readonly ResourceName[] = RESOURCE_NAMES,
): Ratio[] {
  const isProvisional = sources.limit !== null && awaitsAcceptance(sources.limit);
  const ratios: Ratio[] = [];
  for (const kind of kinds) {
    const { ratio, source } = RESOURCES[kind];
    const share = ratio(load, sources);
    if (share) {
      const { value, soft } = share;
      ratios.push({ kind, value, soft: isProvisional && source === 'limit' ? [...soft, 'provisional'] : soft });
    }
  }
  return ratios;
}

/** The ratios that are of the limit. Null without the boundary's, since the ceilings alone could look calm. */
export function utilizationIn(all: readonly Ratio[]): Utilization | null {
  const ratios = all.filter(({ kind }) => RESOURCES[kind].source === 'limit');
  return ratios[0]?.kind === 'boundary' ? { binding: fullestOf(ratios)!, ratios } : null;
}

const OF_LIMIT = RESOURCE_NAMES.filter((kind) => RESOURCES[kind].source === 'limit');

/** The utilization alone, which costs a fraction of all the ratios. */
export function utilizationOfLoad(load: Load, sources: CapacitySources): number | undefined {
  const ratios = ratiosOf(load, sources, OF_LIMIT);
  return ratios[0]?.kind === 'boundary' ? fullestOf(ratios)!.value : undefined;
}

/** Traffic does not tell consumers from followers, so all of its bytes out count as reads. */
export function loadOfTraffic({
  messagesPerSecond,
  bytesPerSecond,
  bytesOutPerSecond,
  batchesPerSecond,
}: Traffic): Load {
  const values: Partial<Record<LoadMeasure, number | null>> = {
    messagesIn: messagesPerSecond,
    bytesIn: bytesPerSecond,
    bytesOut: bytesOutPerSecond,
    replicationBytesOut: 0,
    batchesIn: batchesPerSecond,
  };
  return loadOf((measure) => values[measure]);
}

export function trafficOfLoad({ messagesIn, bytesIn, bytesOut, replicationBytesOut, batchesIn }: Load): Traffic | null {
  if (messagesIn === undefined || bytesIn === undefined) {
    return null;
  }
  return {
    messagesPerSecond: messagesIn,
    bytesPerSecond: bytesIn,
    bytesOutPerSecond: sumIfKnown([bytesOut ?? null, replicationBytesOut ?? null]),
    batchesPerSecond: batchesIn ?? null,
  };
}

/** The larger of the utilization and the share of a pending limit, since a yes must hold under both. */
export function strictestUtilizationIn(all: readonly Ratio[]): number | undefined {
  return all.find(({ kind }) => kind === 'pending-limit')?.value ?? utilizationIn(all)?.binding.value;
}

/**
 * One broker's traffic, or the mean of several, as a share of a limit. 1 is on the boundary or at a ceiling. Plans and
 * forecasts rest on this, so where a pending limit leaves less room, the share is of that one.
 */
export function utilizationOf(limit: NonNullable<CapacitySources['limit']>, traffic: Traffic): Utilization {
  const utilization = utilizationIn(ratiosOf(loadOfTraffic(traffic), { limit }));
  if (!utilization) {
    throw new RangeError(
      `${traffic.messagesPerSecond} messages/s and ${traffic.bytesPerSecond} bytes/s are not rates.`,
    );
  }
  const softened = (ratio: Ratio): Ratio => ({ ...ratio, soft: [...ratio.soft, 'pending'] });
  return (limit.pending ?? []).reduce((strictest, pending) => {
    const { binding, ratios } = utilizationOf(pending.limit, traffic);
    return binding.value > strictest.binding.value
      ? { binding: softened(binding), ratios: ratios.map(softened) }
      : strictest;
  }, utilization);
}
