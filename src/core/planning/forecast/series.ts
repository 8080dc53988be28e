/** Turns daily peaks into one series of ratios for each resource, as they would be on today's brokers. */
import { counted } from '../../base/words';
import type { Thresholds } from '../../capacity/congestion';
import type { Limit, Traffic } from '../../capacity/limit';
import { type Ratio, SOFT_REASONS } from '../../capacity/ratio';
import { RESOURCE_NAMES, type ResourceName, RESOURCES } from '../../capacity/resources';
import { headroomRatio, loadOfTraffic, ratiosOf, utilizationOf } from '../../capacity/utilization';
import { type DailyPeak, isWhole, PEAK_DAYS, scaleTraffic } from '../peaks/peak';
import { MOST_SILENT_DAYS, type PeakSeries } from './crossing';

export interface ResourceSeries extends PeakSeries {
  resource: ResourceName;
  /** Whether it holds traffic against a limit, and so stands for whatever else may give out. */
  isOfLimit: boolean;
  assumptions: string[];
}

function lineOf(resource: ResourceName, thresholds: Thresholds) {
  return RESOURCES[resource].hasOwnAlerts
    ? { line: (1 - thresholds.handlerIdleWarningRatio) / (1 - thresholds.handlerIdleRatio), lineName: 'warning line' }
    : { line: headroomRatio(thresholds), lineName: 'headroom line' };
}

export const wholeDaysOf = (peaks: readonly DailyPeak[], today: number) =>
  peaks.filter((peak) => peak.day < today && peak.day >= today - PEAK_DAYS && isWhole(peak));

export interface Lines {
  limit: Limit | null;
  /** The likely rate of an estimate, which stands in for a limit that is missing. */
  estimatedBytesPerSecond?: number | null;
  thresholds: Thresholds;
}

function ratiosOfTraffic(traffic: Traffic, { limit, estimatedBytesPerSecond: likely }: Lines): Ratio[] {
  const estimate = { bytesPerSecond: { likely: likely ?? null } };
  return limit ? utilizationOf(limit, traffic).ratios : ratiosOf(loadOfTraffic(traffic), { limit, estimate });
}

/** Each by itself, since one that grows may still lie under one that does not. */
export function seriesOf(peaks: readonly DailyPeak[], lines: Lines, today: number) {
  const { limit, estimatedBytesPerSecond, thresholds } = lines;
  const brokerCount = peaks.at(-1)?.brokerCount ?? 1;
  const brokers = counted(brokerCount, 'broker');
  const days = wholeDaysOf(peaks, today).map((peak) => ({
    ...peak,
    ofLimit: ratiosOfTraffic(scaleTraffic(peak.traffic, 1 / brokerCount), lines),
  }));

  const ofLimit = (resource: ResourceName) => {
    const ratios = days.flatMap(({ day, ofLimit }) =>
      ofLimit.filter(({ kind }) => kind === resource).map((ratio) => ({ day, ...ratio })),
    );
    const reasons = new Set(ratios.flatMap(({ day, soft }) => (day >= today - MOST_SILENT_DAYS ? soft : [])));
    return {
      days: ratios.map(({ day, value }) => ({ day, value })),
      assumptions: [
        `Each day's peak is held against today's limit, on ${brokers} that share it evenly.`,
        ...[...reasons].map((reason) => `The figures may be off, because ${SOFT_REASONS[reason]}.`),
      ],
    };
  };
  // Where further brokers did not take their share, or the hardware changed, the series has a step, and the trend follows it.
  const ofFullest = (resource: ResourceName) => ({
    days: days.flatMap(({ day, ratios, brokerCount: then }) => {
      const ratio = ratios?.[resource];
      return ratio === undefined ? [] : [{ day, value: (ratio * then) / brokerCount }];
    }),
    assumptions: [`Each day's peak is that of the fullest broker, scaled to today's ${brokers}.`],
  });

  return RESOURCE_NAMES.flatMap((resource): ResourceSeries[] => {
    const { source } = RESOURCES[resource];
    const isOfLimit = source === 'limit';
    const capacityName = isOfLimit && !limit ? 'its estimated limit' : RESOURCES[resource].capacityName;
    const found = isOfLimit ? ofLimit(resource) : ofFullest(resource);
    // The limit's own series count a pending one already. A resource that is no longer seen has no future to tell.
    const isKnown = source !== 'pending-limit' && found.days.some(({ day }) => day >= today - MOST_SILENT_DAYS);
    return isKnown || (resource === 'boundary' && (limit || estimatedBytesPerSecond))
      ? [{ resource, isOfLimit, capacityName, ...lineOf(resource, thresholds), ...found }]
      : [];
  });
}
