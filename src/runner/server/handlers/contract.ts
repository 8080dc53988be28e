import type { z } from 'zod';
import type { Replies } from '../../../core/api/route-replies';
import type { RouteName, ROUTES } from '../../../core/api/routes';
import { Failure, type Problem } from '../../../core/base/failure';
import type { Config } from '../../config/schema';
import type { Store } from '../../store/store';
import type { ClusterWatcher } from '../../watching/cluster-watcher';
import type { ChartReader } from '../../watching/history/chart-reader';
import type { Caller } from '../callers';
import type { RunManager } from '../run-manager';

export interface Parts {
  config: Config;
  store(): Store;
  watchers: ReadonlyMap<string, ClusterWatcher>;
  history: ChartReader;
  runManager: RunManager;
  needsToken: boolean;
  /** What is wrong with this runner itself, or with its replicas. */
  runnerProblems(): Problem[];
}

/** A request whose caller has the route's role. */
export interface Call extends Parts {
  caller: Caller;
  /** From the path. Empty where it has none. */
  id: string;
}

export type Handlers<Names extends RouteName> = {
  [Name in Names]: (
    call: Call,
    input: z.output<(typeof ROUTES)[Name]['input']>,
  ) => Replies[Name] | Promise<Replies[Name]>;
};

export function watcherOf({ watchers }: Parts, name: string): ClusterWatcher {
  const watcher = watchers.get(name);
  if (!watcher) {
    throw new Failure('unknown-cluster', `There is no cluster "${name}" in the runner's config.`);
  }
  return watcher;
}
