import type { Problem } from '../failure';
import { formatSeconds } from '../units';

/** Less than this does not show on a chart. */
const TOLERANCE_MS = 60_000;

/** `offsetMs` is the wall clock less the runner's own, which never jumps. */
export function findMovedClock(offsetMs: number): Problem[] {
  const moved = `${formatSeconds(Math.round(Math.abs(offsetMs) / 1000))} ${offsetMs > 0 ? 'forward' : 'back'}`;
  const message = `The clock of the runner's machine has jumped ${moved}. Rates and states hold, but the runner's own history keeps the earlier time until it is restarted.`;
  return Math.abs(offsetMs) > TOLERANCE_MS ? [{ code: 'clock-moved', message }] : [];
}
