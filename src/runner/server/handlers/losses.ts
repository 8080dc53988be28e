import { UsageError } from '../../../core/base/failure';
import { canLose } from '../../../core/cluster/loss/can-lose';
import { checkedTimeZone } from '../../../core/planning/cycle/clock';
import {
  canLoseAhead,
  isAhead,
  parseLossTime,
  planRollingAhead,
  withTurn,
} from '../../../core/planning/cycle/loss-ahead';
import { findSafeHours } from '../../../core/planning/cycle/safe-hours';
import { inSpareTime } from '../../../system/slices';
import { waitAtMost } from '../../../system/waiting';
import type { ClusterWatcher } from '../../watching/cluster-watcher';
import { type Handlers, watcherOf } from './contract';

/** A script restarts a broker on this answer, so Kafka is asked anew. Questions that come together share one poll. */
const FRESH_METADATA_MS = 1000;

/** An answer about the present waits no longer for the cycle. The read goes on, and a later question finds it done. */
const CYCLE_WAIT_MS = 2000;

/** Without a limit the hours rest on the estimate, which a runner that has just started may not have made yet. */
async function wholeCycleOf(watcher: ClusterWatcher, timeZone: string) {
  const [week] = await Promise.all([watcher.cycle.read(timeZone), watcher.latest.judgment.limit ?? watcher.estimate()]);
  return week;
}

/** The cycle comes before the present, so that the present is still fresh when the answer leaves. */
async function prepare<Input extends { at?: string; forSeconds?: number; timeZone: string; skipLoad?: boolean }>(
  watcher: ClusterWatcher,
  input: Input,
) {
  const timeZone = checkedTimeZone(input.timeZone);
  const question = { ...input, at: input.at === undefined ? undefined : parseLossTime(input.at) };
  if (isAhead(question) && input.skipLoad) {
    throw new UsageError(
      'bad-usage',
      'Only the load differs by the hour, so skipLoad goes with neither at nor forSeconds.',
    );
  }
  const week = isAhead(question)
    ? await wholeCycleOf(watcher, timeZone)
    : input.skipLoad
      ? null
      : await waitAtMost(CYCLE_WAIT_MS, watcher.cycle.read(timeZone), () => null);
  return { question, week, judgment: await watcher.refreshMetadata(FRESH_METADATA_MS) };
}

export const lossHandlers: Handlers<'canLose' | 'safeHours' | 'rolling'> = {
  async canLose(call, input) {
    const { judgment, question, week } = await prepare(watcherOf(call, input.cluster), input);
    if (week && isAhead(question)) {
      return inSpareTime(canLoseAhead(judgment, question, week));
    }
    const answer = await inSpareTime(canLose(judgment, question));
    return week
      ? waitAtMost(CYCLE_WAIT_MS, inSpareTime(withTurn(answer, judgment, question, week)), () => answer)
      : answer;
  },

  async safeHours(call, { cluster, timeZone, ...question }) {
    const watcher = watcherOf(call, cluster);
    const week = await wholeCycleOf(watcher, timeZone);
    return inSpareTime(findSafeHours(await watcher.refreshMetadata(FRESH_METADATA_MS), question, week));
  },

  async rolling(call, input) {
    const { judgment, question, week } = await prepare(watcherOf(call, input.cluster), input);
    return inSpareTime(planRollingAhead(judgment, question, week));
  },
};
