import type { Bound, Limit } from './limit/limit';
import type { Run, RunStatus, SearchRequest, Study } from './run';
import { CLOSED_RATIO } from './search/bracket';
import { maxBy, minBy } from './statistics';
import { formatBytes, formatBytesPerSecond } from './units';

export const MOST_VARIANTS = 12;

/** The requests of a study from this one on. An ordinary search is alone. */
export function searchesFrom(request: SearchRequest): SearchRequest[] {
  const { study } = request;
  if (!study) {
    return [request];
  }
  const all = study.variants.map(({ workload }, index) => ({ ...request, workload, study: { ...study, index } }));
  return all.slice(study.index);
}

export function describeStudy({ factor, variants, index }: Study): string {
  return `a search for each of ${factor} = ${variants
    .slice(index)
    .map(({ value }) => value)
    .join(', ')}`;
}

export function describeVariant({ factor, variants, index }: Study): string {
  return `${factor} ${variants[index]?.value}`;
}

/** Per broker. */
export interface StudyPoint {
  messageBytes: number;
  bytesPerSecond: number;
  /** Before compression and without framing: what applications get through. */
  payloadBytesPerSecond: number;
  bound: Bound;
}

export interface StudyRow {
  value: string;
  /** Null before its search has begun. */
  runId: string | null;
  status: RunStatus | null;
  limitId: number | null;
  /** Empty until its search is complete. */
  points: StudyPoint[];
}

/** The limit against one factor. */
export interface StudyResult {
  id: string;
  factor: string;
  rows: StudyRow[];
  /** One for each message size. */
  findings: string[];
  assumptions: string[];
}

type Finished = { run: Run; stored: { id: number; limit: Limit } | null };

function findingAt(messageBytes: number, factor: string, rows: StudyRow[]): string {
  const found = rows.flatMap(({ value, points }) =>
    points.filter((point) => point.messageBytes === messageBytes).map((point) => ({ value, ...point })),
  );
  const rateOf = (point: StudyPoint) => point.payloadBytesPerSecond;
  const highest = maxBy(found, rateOf);
  // An at-least point may lie anywhere higher, so only a measured one can be the lower of two.
  const lowest = minBy(
    found.filter(({ bound }) => bound === 'measured'),
    rateOf,
  );
  const at = `At ${formatBytes(messageBytes)}`;
  if (found.length < 2 || !highest || !lowest) {
    return `${at}: not enough data. It takes two limits, one of them measured.`;
  }
  // The lower limit's bracket reaches 5% over its point, and the brackets must lie 5% apart.
  if (rateOf(highest) <= rateOf(lowest) * CLOSED_RATIO ** 2) {
    const isFirm = found.length === rows.length && found.every(({ bound }) => bound === 'measured');
    return isFirm
      ? `${at}, ${factor} makes no difference that the brackets can show.`
      : `${at}: not enough data. No difference shows, but some searches have not reached the limit.`;
  }
  const say = ({ value, bound, payloadBytesPerSecond }: typeof highest) =>
    `${bound === 'at-least' ? 'at least ' : ''}${formatBytesPerSecond(payloadBytesPerSecond)} with ${value}`;
  return `${at}, ${factor} matters: a broker carries a payload of ${say(highest)}, and ${say(lowest)}.`;
}

/** `runs` are those of the study that have begun. */
export function studyResult({ id, factor, variants }: Study, sizesBytes: number[], runs: Finished[]): StudyResult {
  const rows = variants.map(({ value }, index): StudyRow => {
    const own = runs.find(({ run: { request } }) => request.kind === 'search' && request.study?.index === index);
    const points = (own?.stored?.limit.points ?? []).map(
      ({ messageBytes, messagesPerSecond, bytesPerSecond, bound }) => ({
        ...{ messageBytes, bytesPerSecond, bound },
        payloadBytesPerSecond: messagesPerSecond * messageBytes,
      }),
    );
    return {
      value,
      runId: own?.run.id ?? null,
      status: own?.run.status ?? null,
      limitId: own?.stored?.id ?? null,
      points,
    };
  });
  return {
    ...{ id, factor, rows },
    findings: sizesBytes.map((size) => findingAt(size, factor, rows)),
    assumptions: [
      `Only ${factor} changes. The searches ran one after another, so a cluster that changed meanwhile would pass for its effect.`,
      'No limit of a study becomes active by itself.',
    ],
  };
}
