/** The load that a plan is for: the cluster's peak in each resource, with what the order adds. */
import type { Problem } from '../../base/failure';
import { median } from '../../base/statistics';
import { formatBytesPerSecond } from '../../base/units';
import { counted } from '../../base/words';
import { type Load, type LoadMeasure, loadOf } from '../../capacity/load';
import { RESOURCE_NAMES, type ResourceName, RESOURCES } from '../../capacity/resources';
import { ratiosOf } from '../../capacity/utilization';
import { dateOf, isWhole } from '../peaks/peak';
import { dayAtPercentile, daysToPlanBy, type PlannedDays } from './days';
import type { SizingFacts } from './facts';
import { loadOfRate, type PlannedLoad, planLoad, type Setting } from './planned-load';
import { describeOwnRetention, doubtsOfDisks, onceLeveledOff, ownRetentionSeconds, storedBytesOf } from './storage';
import { demandIn, withTimeAtPeak } from './time';
import { totalAtPeak, totalNow } from './totals';

export interface Demand extends PlannedLoad {
  /** What the cluster carries without the order. Null where nothing of it is known. */
  carried: Load | null;
  /** The day of each resource's peak. */
  dates: Partial<Record<ResourceName, string>>;
  /** The same plan on top of the present traffic, where that is known and is to count. */
  present: PlannedLoad | null;
  /** That of the typed rate, or of all of the traffic. */
  retentionSeconds: number | undefined;
  /** What it is made of, where a rate was typed for a cluster. */
  parts: string | null;
  assumptions: string[];
  /** Why the real load may be higher. */
  doubts: Problem[];
  /** Why it is no more than a lower bound: too little was watched, or the traffic that is there is unseen. */
  lack: Problem | null;
}

interface Candidate {
  /** Null for the present. */
  day: number | null;
  isWhole: boolean;
  carried: Load;
  meanBytesIn?: number;
}

/** For ranking days, by its own measures alone. A pending limit may be the lower one at a day's size. */
function fullnessOf(kind: ResourceName, total: Load, { model, capacities }: Setting): number {
  const limits = [model.limit, ...(model.limit?.pending ?? []).map(({ limit }) => limit)];
  const { measures, ratio } = RESOURCES[kind];
  const own = Object.fromEntries(measures.map((measure) => [measure, total[measure]]));
  const shares = limits.map((limit) => ratio(own, { ...model, limit, capacities }));
  return Math.max(...shares.map((share) => share?.value ?? -1));
}

/** Resources have their peaks on different days: a backfill reads on one, and a launch writes on another. */
function planAtPeaks(candidates: readonly Candidate[], setting: Setting) {
  const planned = candidates.map((each) => ({ ...each, ...planLoad(each.carried, setting, each.meanBytesIn) }));
  const pickBy = (valueOf: (day: (typeof planned)[number]) => number) => {
    const values = new Map(planned.map((day) => [day, valueOf(day)]));
    return dayAtPercentile(planned, (day) => values.get(day)!, setting.order.percentile);
  };
  // A total is the same on every day, so what the cluster carried chooses among them.
  const busiest = pickBy(({ total, carried }) => {
    const load = setting.order.isTotal ? carried : total;
    return setting.model.limit ? fullnessOf('boundary', load, setting) : load.bytesIn!;
  });
  const byMeasure = new Map<LoadMeasure, (typeof planned)[number]>();
  const dates: Demand['dates'] = {};
  for (const kind of RESOURCE_NAMES) {
    const isOwn = kind !== 'boundary' && planned.some(({ total }) => fullnessOf(kind, total, setting) >= 0);
    const chosen = isOwn ? pickBy(({ total }) => fullnessOf(kind, total, setting)) : busiest;
    RESOURCES[kind].measures.forEach((measure) => byMeasure.has(measure) || byMeasure.set(measure, chosen));
    dates[kind] = chosen.day === null ? undefined : dateOf(chosen.day);
  }
  byMeasure.set('logBytes', byMeasure.get('diskUsedBytes')!);
  const join = (part: 'total' | 'own' | 'carried') =>
    loadOf((measure) => (byMeasure.get(measure) ?? busiest)[part][measure]);
  return { total: join('total'), own: join('own'), carried: join('carried'), dates };
}

function describePeak({ order }: Setting, { excludedCount }: PlannedDays, date: string): string {
  const { days, percentile = 100 } = order;
  const which =
    percentile < 100
      ? `percentile ${percentile} of the daily peaks of the last ${counted(days, 'day')}, which is that of`
      : `the highest traffic that lasted for some minutes in the last ${counted(days, 'day')}, on`;
  const excluded =
    order.excludedDays === undefined
      ? ''
      : excludedCount > 0
        ? `, and ${counted(excludedCount, 'day')} as asked`
        : '. No day that was named has a peak in that time';
  return `The peak is ${which} ${date} (UTC). Each other resource has its own. Load tests are left out${excluded}.`;
}

const AT_PEAK_ALL_DAY =
  "Storage is for the peak all day long, since only the brokers' history in Prometheus tells the mean.";

const RATE_ALONE = "The size of the cluster's own logs is not known, so the storage is that of the rate alone.";

const hasTraffic = ({ bytesIn, messagesIn }: Load) => Boolean(bytesIn && messagesIn);

export function demandOf(given: Setting, { peaks, now, today }: SizingFacts): Demand | Problem {
  const { order, model, replicationFactor, volumes } = given;
  const hasRate = order.bytesPerSecond !== undefined;
  const alone = { carried: null, dates: {}, present: null, parts: null, assumptions: [], doubts: [], lack: null };
  if (!peaks) {
    return { ...alone, ...planLoad({}, given), retentionSeconds: given.retentionSeconds };
  }
  const history = daysToPlanBy(order, peaks, today);
  const { doubts } = history;
  const atPresent = now ? onceLeveledOff(totalNow(now), now.disks, volumes) : {};
  // A load test is no demand.
  const present = now?.traffic && !now.isLoaded ? atPresent : null;
  const means = history.days.filter(isWhole).flatMap(({ meanBytesPerSecond }) => meanBytesPerSecond ?? []);
  const meanBytesIn = means.length > 0 ? median(means) : undefined;
  const candidates = history.days.map((peak): Candidate => {
    const carried = withTimeAtPeak(totalAtPeak(peak, atPresent, replicationFactor), atPresent, model);
    // A part of a day has the mean of its own hours, so it goes by that of the whole days.
    return {
      day: peak.day,
      isWhole: isWhole(peak),
      carried,
      meanBytesIn: isWhole(peak) ? peak.meanBytesPerSecond : meanBytesIn,
    };
  });
  // A short history may not have seen as much as there is now. Without traffic, the present still has its disks.
  const lacksDays = candidates.length === 0;
  if (hasRate && present && (lacksDays || (history.isShort && !history.skipsPresent))) {
    candidates.push({ day: null, isWhole: false, carried: present });
  }
  if (candidates.length === 0) {
    const isLeftOut = !order.isTotal;
    const parts = isLeftOut ? "the rate alone, since the cluster's own traffic is not known" : null;
    const rest = { parts, doubts, lack: isLeftOut ? history.lack : null, retentionSeconds: given.retentionSeconds };
    return hasRate ? { ...alone, ...planLoad({}, given), ...rest } : history.lack;
  }

  const peak = planAtPeaks(candidates, given);
  const ownSeconds =
    hasRate && given.retentionSeconds === undefined
      ? ownRetentionSeconds(peak.carried, replicationFactor, volumes)
      : undefined;
  const setting = { ...given, retentionSeconds: given.retentionSeconds ?? ownSeconds };
  const planned = ownSeconds === undefined ? peak : planAtPeaks(candidates, setting);
  const { carried, dates } = planned;
  const whose = dates.boundary ? "the cluster's peak" : "the cluster's present traffic";
  const ofCluster = `${whose} of ${formatBytesPerSecond(carried.bytesIn!)}`;
  const isLess = order.isTotal && demandIn(loadOfRate(setting), model) < demandIn(carried, model);
  const less: Problem = { code: 'under-peak', message: `That takes less of the limit than ${ofCluster}.` };
  const lacksOwnSize =
    hasRate && !order.isTotal && order.retentionSeconds !== undefined && storedBytesOf(carried, volumes) === undefined;
  const keepsDisks = !order.isTotal && !order.diskBytes && (hasRate || order.retentionSeconds === undefined);
  const isOnTop = hasRate && !order.isTotal && hasTraffic(carried);
  return {
    ...planned,
    dates: order.isTotal ? {} : dates,
    present: present && !history.skipsPresent ? planLoad(present, setting, meanBytesIn) : null,
    retentionSeconds: setting.retentionSeconds,
    parts: isOnTop ? `${formatBytesPerSecond(order.bytesPerSecond!)} on top of ${ofCluster}` : null,
    assumptions: [
      ...(dates.boundary && !order.isTotal ? [describePeak(setting, history, dates.boundary)] : []),
      ...(!hasRate && order.retentionSeconds && meanBytesIn === undefined ? [AT_PEAK_ALL_DAY] : []),
      ...(lacksOwnSize ? [RATE_ALONE] : []),
      ...(history.retentionNote && !order.isTotal ? [history.retentionNote] : []),
      ...(ownSeconds === undefined ? [] : [describeOwnRetention(ownSeconds)]),
    ],
    doubts: [...(isLess ? [less] : []), ...doubts, ...(keepsDisks ? doubtsOfDisks(now?.disks ?? []) : [])],
    lack: !hasRate && history.isIncomplete ? doubts[0]! : null,
  };
}

/** The resources whose ratio is known for what the cluster itself carries. */
export function seenIn(load: Load, { model, capacities }: Setting): ResourceName[] {
  return ratiosOf(load, { ...model, capacities }).map(({ kind }) => kind);
}
