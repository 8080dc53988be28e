import { useEffect, useState } from 'react';
import type { Plan } from '../../../core/api/replies';
import type { RunOrder } from '../../../core/api/run-order';
import { type Polled, usePolled } from '../../api/polling';
import { callRunner } from '../../api/request';

/** Planning connects to Kafka, so it waits for a pause in the typing. */
const PAUSE_MS = 600;

/** The plan of exactly this order: never that of the order before it. */
export function usePlan(cluster: string, order: RunOrder | null, enabled: boolean): Polled<Plan> {
  const asked = JSON.stringify(order);
  const [settled, setSettled] = useState(asked);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(asked), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  const options = { pollSeconds: false as const, enabled: enabled && order !== null && settled === asked };
  return usePolled(['planRun', cluster, asked], () => callRunner('planRun', { cluster, request: order! }), options);
}
