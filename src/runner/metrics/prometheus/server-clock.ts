import { nowMs } from '../../clock';
import type { PrometheusApi } from './api';

const TOLERANCE_MS = 500;

/** A clock that is off by seconds would shift a trial's window, and one off by minutes would make old data fresh. */
export class ServerClock {
  /** Our clock minus the server's. */
  offsetMs = 0;

  constructor(private readonly api: PrometheusApi) {}

  /** Asks the server for its time. True if the offset changed by more than the round trip explains. */
  async adjust(): Promise<boolean> {
    const startMs = nowMs();
    const serverSeconds = (await this.api.query('vector(1)'))[0]?.value?.[0];
    const halfTripMs = (nowMs() - startMs) / 2;
    const offsetMs = startMs + halfTripMs - Number(serverSeconds) * 1000;
    const hasMoved = Math.abs(offsetMs - this.offsetMs) > halfTripMs + TOLERANCE_MS;
    if (hasMoved) {
      this.offsetMs = offsetMs;
    }
    return hasMoved;
  }
}
