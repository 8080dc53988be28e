import pLimit from 'p-limit';
import type { Judgment } from '../../../core/cluster/judge';
import { advise } from '../../../core/planning/advice/advise';
import type { AdviceReply } from '../../../core/planning/advice/answer';
import { inSlices } from '../../../system/slices';
import { type Handlers, watcherOf } from './contract';

/** A plan names replicas, so it rests on a recent poll of Kafka. Its script checks them again. */
const FRESH_METADATA_MS = 10_000;

/** A large cluster's plan takes seconds, so all who ask the same of one judgment share it. */
const plans = new WeakMap<Judgment, Map<string | undefined, Promise<AdviceReply>>>();

/** Somebody who was paged waits for it, so a plan takes no rests. Judging still gets every other turn. */
const oneAtATime = pLimit(1);

export const adviceHandlers: Handlers<'advice'> = {
  async advice(call, { cluster, drain }) {
    const watcher = watcherOf(call, cluster);
    // Without the cause, a quota would go to the largest client and not to the one that rose.
    const mayHoldClient = drain === undefined && Boolean(watcher.latest.judgment.clients?.length);
    const explanation = mayHoldClient ? await watcher.explain() : null;
    const judgment = await watcher.refreshMetadata(FRESH_METADATA_MS);
    const known = plans.get(judgment) ?? plans.set(judgment, new Map()).get(judgment)!;
    const plan = () =>
      inSlices(advise(cluster, { ...judgment, explanation: judgment.explanation ?? explanation }, { drain }));
    return known.get(drain) ?? known.set(drain, oneAtATime(plan)).get(drain)!;
  },
};
