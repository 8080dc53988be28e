import { pastTimeOf } from '../../../core/cluster/causes/past-time';
import { type Handlers, watcherOf } from './contract';

export const explainHandlers: Handlers<'explain'> = {
  explain(call, { cluster, at }) {
    const watcher = watcherOf(call, cluster);
    return at === undefined
      ? watcher.explain()
      : watcher.explainer.explainAt(watcher.latest.judgment, pastTimeOf(at, Date.now()));
  },
};
