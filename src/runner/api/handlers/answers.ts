import { canLose } from '../../../core/loss/can-lose';
import { type Handlers, watcherOf } from './contract';

export const answerHandlers: Handlers<'canLose'> = {
  async canLose(call, { cluster, ...choice }) {
    const watcher = watcherOf(call, cluster);
    const assignment = await watcher.assignment();
    const { assessment, topTopics } = watcher.watched();
    const { thresholds, brokerIds } = watcher.cluster;
    return canLose({ assessment, assignment, topTopics, thresholds, brokerIds }, choice);
  },
};
