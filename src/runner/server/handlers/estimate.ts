import { estimateReplyOf } from '../../../core/api/estimate-reply';
import { type Handlers, watcherOf } from './contract';

export const estimateHandlers: Handlers<'estimate'> = {
  async estimate(call, { cluster, days }) {
    const watcher = watcherOf(call, cluster);
    return estimateReplyOf(await watcher.estimate(days), watcher.latest.judgment.limit);
  },
};
