import { dateMath, dateTime, getTimeZone, type DateTime, type TimeRange } from '@grafana/data';
import { setQueryParams, useQueryParams } from '../../../navigation/use-query-params';

const DEFAULT = { from: 'now-1h', to: 'now' };

/** As in a dashboard's address: "now-6h", an ISO time, or milliseconds since 1970. */
export interface TimeChoice {
  from: string;
  to: string;
  timeZone: string;
}

function parse(text: string, roundUp: boolean, timezone: string): DateTime | undefined {
  return /^\d{9,}$/.test(text) ? dateTime(Number(text)) : dateMath.toDateTime(text, { roundUp, timezone });
}

function tryResolve({ from, to, timeZone }: TimeChoice): TimeRange | null {
  const [start, end] = [parse(from, false, timeZone), parse(to, true, timeZone)];
  if (!start?.isValid() || !end?.isValid() || start.valueOf() < 0 || start.valueOf() >= end.valueOf()) {
    return null;
  }
  const raw = { from: dateMath.isMathString(from) ? from : start, to: dateMath.isMathString(to) ? to : end };
  return { from: start, to: end, raw };
}

/** What the choice stands for at this moment. */
export function resolveTime(choice: TimeChoice): TimeRange {
  return tryResolve(choice) ?? tryResolve({ ...choice, ...DEFAULT })!;
}

function isTimeZone(name: string): boolean {
  try {
    return name === 'browser' || Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

/** The time range in the address. One that cannot be read gives the default, with `isUnreadable`. */
export function useTimeChoice(): TimeChoice & { isUnreadable: boolean } {
  const query = useQueryParams();
  const zone = query.get('timezone');
  const timeZone = zone && isTimeZone(zone) ? zone : getTimeZone();
  const asked = { from: query.get('from') || DEFAULT.from, to: query.get('to') || DEFAULT.to, timeZone };
  return tryResolve(asked) ? { ...asked, isUnreadable: false } : { ...DEFAULT, timeZone, isUnreadable: true };
}

export function chooseTime(from: string | number | DateTime, to: string | number | DateTime): void {
  const textOf = (time: typeof from) => (typeof time === 'string' ? time : dateTime(time).toISOString());
  setQueryParams({ from: textOf(from), to: textOf(to) });
}
