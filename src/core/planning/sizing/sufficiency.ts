/** Whether the cluster that is there will do. `plan` and `fit` both say what this says. */
import type { Problem } from '../../base/failure';
import { maxBy } from '../../base/statistics';
import { formatPercentAgainst, formatThreshold } from '../../base/units';
import { counted, listNames } from '../../base/words';
import { describeRatio, type Ratio, SOFT_REASONS } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import type { Judgment } from '../../cluster/judge';
import { survivorBound } from '../../cluster/loss/survivors';
import type { Sufficiency } from './answer';
import { isWithin, type Margins } from './count';
import { type Fullest, fullestOfAll, type Placed } from './placed';
import { objectionNow } from './present';
import type { Count, InPlace } from './resource-needs';
import { nameResource } from './words';

export interface Trial {
  current: number;
  count: Count;
  /** Null where no broker's load is known. */
  inPlace: InPlace | null;
  margins: Margins;
  now: Judgment | undefined;
  /** Why the count may be too low. */
  doubts: Problem[];
  /** Why no count outlasts the loss of a broker. */
  obstacle: Problem | null;
}

const though = ({ soft }: Ratio) =>
  soft.length > 0 ? `, though ${listNames(soft.map((reason) => SOFT_REASONS[reason]))}` : '';

/** The worst way in which a broker is too full, as the load lies. One that is sure comes before one that is not. */
function overflowIn(placed: Placed, margins: Margins) {
  const tries: Array<[Fullest[], number, string, Problem['code']]> = [
    [placed.withoutBroker, survivorBound(margins), ' after the loss of a broker', 'survivor-near-limit'],
    [placed.whole, headroomRatio(margins), '', 'over-headroom-line'],
    [margins.racks ? placed.withoutRack : [], survivorBound(margins), ' after the loss of a rack', 'cannot-lose-rack'],
  ];
  const all = tries.flatMap(([fullest, bound, when, code]) =>
    fullest
      .filter(({ ratio }) => !isWithin(ratio.value, bound))
      .map(({ broker, ratio, leastValue }) => ({
        kind: ratio.kind,
        isSure: ratio.soft.length === 0 && !isWithin(leastValue, bound),
        excess: ratio.value / bound,
        code,
        message: `As the load lies, ${broker} would use ${describeRatio(ratio, bound, leastValue < ratio.value)}${when} (threshold: ${formatThreshold(bound)})${though(ratio)}.`,
      })),
  );
  const sure = all.filter(({ isSure }) => isSure);
  return maxBy(sure.length > 0 ? sure : all, ({ excess }) => excess);
}

/** Traffic that has not lasted is no peak and sets no count, but it stands against a yes. */
export function doubtOfPresent(placed: Placed, margins: Margins): Problem[] {
  const overflow = overflowIn(placed, margins);
  const busier = 'The cluster is busier now than at any peak on record.';
  const doubt = overflow ?? placed.doubts[0];
  return doubt ? [{ code: doubt.code, message: `${busier} ${doubt.message}` }] : [];
}

/** Doubtful figures can show that a cluster is too small, and never that it is large enough. */
export function sufficiencyOf({ current, count, inPlace, margins, now, doubts, obstacle }: Trial): Sufficiency {
  const fullest = inPlace && fullestOfAll(inPlace.placed.withoutBroker);
  // Under an estimate, only what is proven is known to be there.
  const provenRatio = inPlace?.placed.provenRatio ?? -1;
  const isByProof = provenRatio > (fullest?.ratio.value ?? -1);
  const leftRatio = isByProof ? 1 - provenRatio : fullest ? 1 - fullest.ratio.value : null;
  const leastLeft = isByProof ? 'boundary' : fullest?.ratio.kind;
  const answer = (
    verdict: Sufficiency['verdict'],
    { code, message }: Problem,
    brokersToAdd: number | null = null,
    binding: ResourceName | null = leastLeft ?? null,
  ): Sufficiency => {
    const summary = message.replace(/^broker /, 'Broker ');
    return { verdict, binding, brokersToAdd, leftRatio, summary, problem: { code, message: summary } };
  };

  if (count.brokers > current) {
    const asking = count.resources.filter(({ brokers }) => brokers > current);
    const { ratio, brokers = 0 } = asking[0] ?? {};
    const firm = asking.find((each) => each.ratio.soft.length === 0);
    const isSure = !ratio || firm !== undefined;
    const what = ratio && brokers === count.brokers ? `For ${nameResource(ratio.kind)} it` : 'It';
    const surely = firm && firm !== asking[0] ? ` For ${nameResource(firm.ratio.kind)} it needs ${firm.brokers}.` : '';
    const message = `${what} needs ${counted(count.brokers, 'broker')} and has ${current}${ratio ? though(ratio) : ''}.${surely}`;
    return answer(
      isSure ? 'no' : 'unknown',
      { code: 'too-few-brokers', message },
      count.brokers - current,
      ratio?.kind,
    );
  }
  const objection = now && objectionNow(now, margins.racks !== undefined);
  const overflow = inPlace && overflowIn(inPlace.placed, margins);
  // With a broker down the others are too full, and what it takes is that broker.
  const isWhole = now?.evaluation.model.brokers.length === current;
  if (overflow?.isSure && isWhole) {
    const message = `${overflow.message} Even out the load, or add a broker and move some there.`;
    return answer('no', { ...overflow, message }, 1, overflow.kind);
  }
  if (objection?.verdict === 'no') {
    const message = `It cannot lose a ${objection.what} as things stand. ${objection.message.replace(/^broker /, 'Broker ')}`;
    return answer('no', { ...objection, message });
  }
  const doubt = doubts[0] ?? obstacle ?? inPlace?.placed.doubts[0] ?? objection;
  if (doubt || overflow) {
    return answer(doubt && doubt === obstacle ? 'no' : 'unknown', (doubt ?? overflow)!, null, overflow?.kind);
  }
  const summary = isByProof
    ? `By an estimate from history, a survivor of a broker's loss would have ${formatPercentAgainst(provenRatio, 1)} of the traffic that is proven.`
    : fullest
      ? `After the loss of a broker, ${fullest.broker} would use ${describeRatio(fullest.ratio)}.`
      : 'It has enough brokers.';
  const binding = leastLeft ?? count.resources[0].ratio.kind;
  return { verdict: 'yes', binding, brokersToAdd: 0, leftRatio, summary };
}
