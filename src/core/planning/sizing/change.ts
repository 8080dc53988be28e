/** What a count means for the cluster that is there. */
import type { Problem } from '../../base/failure';
import { counted } from '../../base/words';
import type { Load } from '../../capacity/load';
import { describeRatio, fullestOf } from '../../capacity/ratio';
import { survivorBound } from '../../cluster/loss/survivors';
import type { Sufficiency } from './answer';
import { isWithin } from './count';
import { evenRatios, isCounted } from './even';
import type { Setting } from './planned-load';

export interface Change {
  canShrink: boolean | null;
  /** Why a cluster that has that many brokers is still not known to be large enough. */
  problem: Problem | null;
  /** Empty without a cluster. */
  words: string;
}

export const NO_CHANGE: Change = { canShrink: null, problem: null, words: '' };

/** The present may be busier than any peak that has lasted. */
export function doubtOfShrinking(present: Load, setting: Setting, brokers: number): Problem | null {
  const fullest = fullestOf(evenRatios(present, setting, brokers, 1).filter(isCounted));
  return fullest && !isWithin(fullest.value, survivorBound(setting.model.thresholds))
    ? {
        code: 'survivor-near-limit',
        message: `By today's figures, ${counted(brokers, 'broker')} could not spare one: a survivor would use ${describeRatio(fullest)}.`,
      }
    : null;
}

/** `ofShrinking` counts only where the cluster has brokers to spare. */
export function changeTo(
  brokers: number,
  current: number,
  asItIs: Sufficiency,
  ofShrinking: Problem | null,
  isGuess: boolean,
): Change {
  const has = `The cluster has ${current}`;
  if (current < brokers) {
    const more = brokers - current;
    return {
      canShrink: false,
      problem: null,
      words: `${has}, so ${isGuess ? `it may need ${more} more` : `add ${more}`}.`,
    };
  }
  if (asItIs.verdict === 'no') {
    return { canShrink: false, problem: asItIs.problem!, words: `${has}, but that will not do. ${asItIs.summary}` };
  }
  const hasSpare = current > brokers;
  const problem = asItIs.problem ?? (hasSpare ? ofShrinking : null);
  if (problem) {
    const words = `${has}, but there is not enough data to say that ${hasSpare ? 'it could shrink' : 'this will do'}.`;
    return { canShrink: hasSpare ? null : false, problem, words };
  }
  const words = hasSpare ? `${has}, so it could shrink by ${current - brokers}.` : 'That is what the cluster has.';
  return { canShrink: hasSpare, problem: null, words };
}
