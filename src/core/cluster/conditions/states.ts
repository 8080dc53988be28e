import type { Problem } from '../../base/failure';
import type { ResourceName } from '../../capacity/resources';

/** Worst first: the state shown is the first that applies. */
export const STATES = ['congested', 'near-limit', 'degraded', 'unknown', 'low-headroom', 'ok'] as const;
export type State = (typeof STATES)[number];

/** A problem with the state that it calls for. Null is a blind spot or a remark, which leave the state alone. */
export type StateProblem = Problem & { state: State | null; resource?: ResourceName; broker?: string };

/** Of one broker, worst first. A shrunk replica set is the cluster's, since the follower is not known. */
export const BROKER_STATES = ['congested', 'near-limit', 'down', 'metrics-missing', 'catching-up', 'up'] as const;

/** The want of a limit is no fault, and neither is a blind spot. */
export const hasFault = ({ problems }: { problems: readonly StateProblem[] }) =>
  problems.some(({ state, code }) => state !== null && code !== 'no-limit');
