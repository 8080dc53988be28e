/** What a server holds of a cluster in each hour. It is asked first, so that the queries can be cut to size. */
import { median } from '../../base/statistics';
import { HOUR_MS } from '../../base/units';
import type { Grid } from '../../metrics/past/step-readings';

export interface SurveyedHour {
  brokers: number;
  /** Of the broker that has the most. */
  samples: number;
}

/** By the start of each hour that has any broker. */
export type Survey = Map<number, SurveyedHour>;

function hoursOf(survey: Survey, { fromMs, stepMs, steps }: Grid): SurveyedHour[] {
  const hours = Math.ceil((steps * stepMs) / HOUR_MS);
  return Array.from({ length: hours }, (_, hour) => survey.get(fromMs + hour * HOUR_MS) ?? []).flat();
}

export const mostBrokersIn = (survey: Survey, piece: Grid) =>
  Math.max(0, ...hoursOf(survey, piece).map(({ brokers }) => brokers));

/** The usual time between two samples. A store that thins out old days has longer ones there. */
export const sampleIntervalMsIn = (survey: Survey, piece: Grid) =>
  HOUR_MS / median(hoursOf(survey, piece).map(({ samples }) => samples));

/** On the last day that has any. */
export function latestBrokerCount(survey: Survey): number {
  const latest = [...survey].sort(([a], [b]) => b - a).slice(0, 24);
  return median(latest.map(([, { brokers }]) => brokers)) || 0;
}
