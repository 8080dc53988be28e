/** What an estimate gives a plan: a limit where it has none, and what of that is proven. */
import type { Problem } from '../../base/failure';
import { counted } from '../../base/words';
import { isUnread } from '../../capacity/estimate';
import { describeRange, summarizeEstimate } from '../../capacity/estimate-words';
import type { Load } from '../../capacity/load';
import { provenShareOf } from '../../cluster/loss/proven';
import { standingEstimate } from '../../cluster/model/model';
import { whyNoLimit } from '../../cluster/missing-limit';
import { fewest } from './count';
import { evenSurvivor } from './even';
import type { SizingFacts } from './facts';
import type { Setting } from './planned-load';

/** Why there is neither a limit nor an estimate to count by. Null if there is one. */
export function whyNoScale(facts: SizingFacts): Problem | null {
  const { limit, now } = facts;
  const { proven, likely } = (now && standingEstimate(now.evaluation.model))?.bytesPerSecond ?? {};
  if (limit || proven || likely) {
    return null;
  }
  const { code, message } = whyNoLimit(now ?? facts);
  const tried = code === 'no-limit' && now?.estimate && !isUnread(now.estimate) && now.settings.metrics.prometheus;
  return { code, message: tried ? `${message} ${summarizeEstimate(now.estimate!)}` : message };
}

/** A survivor's share of what is proven. Null unless an estimate stands in for the limit, and proves such traffic. */
export function provenShareOn(total: Load, setting: Setting, brokers: number, lost: number): number | null {
  const estimate = standingEstimate(setting.model);
  const share = estimate && provenShareOf(estimate, evenSurvivor(total, setting, brokers, lost).broker.load.most);
  return share && share.value < Infinity ? share.value : null;
}

/** The fewest even brokers that stay within what is proven once one has gone. */
export function provenBrokersOf(total: Load, setting: Setting): number | null {
  return provenShareOn(total, setting, 1, 0) === null
    ? null
    : fewest(2, (brokers) => provenShareOn(total, setting, brokers, 1)! <= 1);
}

export function doubtOfProof(brokers: number, provenBrokers: number | null): Problem | null {
  const takes =
    provenBrokers === null
      ? 'no broker has carried such traffic calmly for an hour'
      : `it takes ${counted(provenBrokers, 'broker')} to stay within what one has carried`;
  const message = `That count is likely, but not proven: ${takes}. A search would tell.`;
  return brokers < (provenBrokers ?? Infinity) ? { code: 'not-proven', message } : null;
}

export function describeEstimate({ model }: Setting): string | null {
  const estimate = standingEstimate(model);
  return (
    estimate &&
    `Load spreads evenly, and a broker's limit is estimated from history, at the present mix of messages and readers: ${describeRange(estimate.bytesPerSecond)}.`
  );
}
