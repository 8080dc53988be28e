import type { HistoryChart } from '../../../../core/planning/history/points';
import { clamp } from '../../../../core/base/statistics';
import { callRunner } from '../../../api/call-runner';
import { usePolled, type Polled } from '../../../api/polling';
import { resolveTime, type TimeChoice } from './time-choice';

const POINTS = 400;

/** With the range that it answers, so that old points are never drawn on a newer axis. */
export interface RangedHistory extends HistoryChart {
  fromMs: number;
  toMs: number;
}

export function useHistory(cluster: string, { from, to, timeZone }: TimeChoice): Polled<RangedHistory> {
  const rangeNow = () => {
    const range = resolveTime({ from, to, timeZone });
    return { fromMs: range.from.valueOf(), toMs: range.to.valueOf() };
  };
  const ask = async () => {
    const range = rangeNow();
    return { ...(await callRunner('history', { cluster, ...range, points: POINTS })), ...range };
  };
  const { fromMs, toMs } = rangeNow();
  // About once a step. It is rounded, since a changed interval would restart the timer on each render.
  const pollSeconds = to === 'now' ? clamp(Math.round((toMs - fromMs) / 1000 / POINTS), 3, 60) : 60;
  return usePolled(['history', cluster, from, to, timeZone], ask, { pollSeconds, keepsPrevious: true });
}
