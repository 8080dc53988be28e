/** Says where a history holds less than was asked for. */
import type { Problem } from '../../base/failure';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import { type BrokerHistory, type ClusterHistory, wasRunning } from '../../capacity/history/cluster-history';
import type { Span } from '../../metrics/isr-share';
import { type Grid, startOfStep } from '../../metrics/past/step-readings';

/** Less than this share of what was asked for may be missing without a word. */
const NEGLIGIBLE_SHARE = 0.03;

/** "15 days", "5 hours" or "20 minutes". */
export function lengthInWords(ms: number): string {
  const [unitMs, unit] =
    ms >= 2 * DAY_MS ? [DAY_MS, 'days'] : ms >= 2 * HOUR_MS ? [HOUR_MS, 'hours'] : [MINUTE_MS, 'minutes'];
  return `${Math.round(ms / unitMs)} ${unit}`;
}

/** `holder` begins a sentence, and `advice` says how to keep more. What is `unread` has a problem of its own. */
export function findShortfall(
  history: Grid & { brokers: readonly BrokerHistory[]; unread: readonly Span[] },
  holder: string,
  advice: string,
): Problem[] {
  const { brokers, unread, steps, stepMs } = history;
  const isAccountedFor = Array.from({ length: steps }, (_, step) => {
    const atMs = startOfStep(history, step);
    return (
      brokers.some((broker) => wasRunning(broker, step)) ||
      unread.some(({ fromMs, toMs }) => atMs >= fromMs && atMs < toMs)
    );
  });
  const asked = `${lengthInWords(steps * stepMs)} that were asked for`;
  const first = isAccountedFor.indexOf(true);
  if (first < 0) {
    return [{ code: 'history-empty', message: `${holder} has no history of the ${asked}. ${advice}` }];
  }
  const gaps = isAccountedFor.slice(first).filter((is) => !is).length;
  const least = Math.max(2, NEGLIGIBLE_SHARE * steps);
  const problems: Problem[] = [];
  if (first > least) {
    const held = lengthInWords((steps - first) * stepMs);
    problems.push({ code: 'history-short', message: `${holder} has only the last ${held} of the ${asked}. ${advice}` });
  }
  if (gaps > least) {
    const message = `${holder} has gaps of ${lengthInWords(gaps * stepMs)} in the ${asked}. A peak may lie in them.`;
    problems.push({ code: 'history-gaps', message });
  }
  return problems;
}

const SHORTFALLS: readonly string[] = ['history-empty', 'history-short', 'history-gaps'];

/** For people: why a part of it is unread, be that a time or some of the measures. Null if none is. */
export function failureOf({
  brokers,
  unread,
  problems,
}: Pick<ClusterHistory, 'brokers' | 'unread' | 'problems'>): string | null {
  const failures = unread.length + brokers.length > 0 ? problems.filter(({ code }) => !SHORTFALLS.includes(code)) : [];
  return failures.map(({ message }) => message).join(' ') || null;
}
