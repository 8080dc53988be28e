import { TIMESTAMP_LIFE_MS } from '../batches/record-batch';
import type { ProduceRequests } from './produce-request';

const MAX_FRAMES = 1000;

/**
 * Whole requests to one broker, kept for a second and sent again as they are. One write of one buffer costs a fifth
 * less than a write of a request's pieces. It suits only requests that are interchangeable, and of the same size each round.
 */
export class ReadyFrames {
  /** Sockets that have not yet let go of what they were given. While there are any, no frame may be changed. */
  blockedSockets = 0;
  private readonly frames: Array<{ pieces: [Buffer]; builtAtMs: number }> = [];
  private readonly frameCount: number;

  /** With too small a budget for one round of the partitions, it keeps nothing. */
  constructor(
    private readonly requests: ProduceRequests,
    budgetBytes: number,
  ) {
    const { turnsPerRound, approximateBytes } = requests;
    this.frameCount = Math.floor(Math.min(budgetBytes / approximateBytes, MAX_FRAMES) / turnsPerRound) * turnsPerRound;
  }

  /** Null if the request has to be sent in pieces. */
  get(turn: number, nowMs: number): Buffer[] | null {
    if (this.frameCount === 0) {
      return null;
    }
    const frame = this.frames[turn % this.frameCount];
    if (!frame) {
      const pieces: [Buffer] = [Buffer.concat(this.requests.encode(turn, null))];
      this.frames[turn % this.frameCount] = { pieces, builtAtMs: nowMs };
      return pieces;
    }
    if (nowMs - frame.builtAtMs >= TIMESTAMP_LIFE_MS) {
      if (this.blockedSockets > 0) {
        return null;
      }
      this.requests.encode(turn, null).reduce((at, piece) => at + piece.copy(frame.pieces[0], at), 0);
      frame.builtAtMs = nowMs;
    }
    return frame.pieces;
  }
}
