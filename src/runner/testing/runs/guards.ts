import { Failure, messageOf } from '../../../core/base/failure';
import { formatSetSeconds } from '../../../core/base/units';
import { nowMs } from '../../../system/clock';
import { HEARTBEAT_MS } from '../../store/owner';
import type { Store } from '../../store/store';
import { whenUnlocked } from '../../store/transactions';

/** Ends a run that has done nothing wrong. A search can be resumed from there. */
export class Stop extends Failure {
  constructor(message: string) {
    super('stopped', message);
  }
}

interface Guarded {
  runId: string;
  store: Store;
  capSeconds: number;
}

/** Watches for a request to stop and for the cap on time, and shows the store that the run is alive. */
export function startGuards({ runId, store, capSeconds }: Guarded) {
  const tripped = new AbortController();
  const deadlineMs = nowMs() + capSeconds * 1000;

  let isBeating = false;
  const beat = async () => {
    if (nowMs() > deadlineMs) {
      tripped.abort(new Stop(`The run reached caps.duration, ${formatSetSeconds(capSeconds)}.`));
    }
    if (isBeating) {
      return;
    }
    isBeating = true;
    try {
      if ((await whenUnlocked(() => store.runs.heartbeat(runId))).stopRequested) {
        tripped.abort(new Stop('The run was stopped on request.'));
      }
    } catch (error) {
      // Without the store nobody could stop the run, and its trials would be lost.
      tripped.abort(new Failure('store-failed', `The run cannot go on without its store. ${messageOf(error)}`));
    }
    isBeating = false;
  };

  const timer = setInterval(() => void beat(), HEARTBEAT_MS);
  return { signal: tripped.signal, stop: () => clearInterval(timer) };
}
