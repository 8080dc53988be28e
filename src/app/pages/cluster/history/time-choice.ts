import { dateMath, dateTime, getTimeZone, type DateTime, type TimeRange } from '@grafana/data';
import { useEffect } from 'react';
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

/** "browser" is another zone for each reader, so a link and the runner need its name. */
function nameOfZone(timeZone: string): string {
  const isBrowsers = timeZone === 'browser' || !isTimeZone(timeZone);
  return new Intl.DateTimeFormat('en', isBrowsers ? {} : { timeZone }).resolvedOptions().timeZone;
}

export const useZoneName = () => nameOfZone(useTimeChoice().timeZone);

type Time = string | number | DateTime;

export function chooseTime(from: Time, to: Time): void {
  const textOf = (time: Time) => (typeof time === 'string' ? time : dateTime(time).toISOString());
  setQueryParams({ from: textOf(from), to: textOf(to) });
}

const goesByZone = ({ from, to }: Omit<TimeChoice, 'timeZone'>) =>
  [from, to].some((text) => (text.startsWith('now') ? text.includes('/') : !/^\d{9,}$|Z$/.test(text)));

/** "Yesterday" is another day in another zone, so the address of such a range always names its zone. */
export function useZoneInAddress({ from, to, timeZone }: TimeChoice): void {
  const zone = useQueryParams().get('timezone');
  useEffect(() => {
    if (goesByZone({ from, to }) && (zone !== timeZone || zone === 'browser')) {
      setQueryParams({ timezone: nameOfZone(timeZone) }, 'replace');
    }
  }, [from, to, timeZone, zone]);
}
