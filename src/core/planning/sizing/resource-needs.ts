/** What each resource of the table asks of a plan. */
import type { Load } from '../../capacity/load';
import type { Ratio } from '../../capacity/ratio';
import type { ResourceName } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { survivorBound } from '../../cluster/loss/survivors';
import { countBrokers, isWithin, type Margins, type Need, needsOf } from './count';
import { provenBrokersOf, provenShareOn } from './estimated';
import { evenRatios, isCounted } from './even';
import type { Placed } from './placed';
import type { Setting } from './planned-load';

export interface Counted {
  /** By its strictest rule. */
  brokers: number;
  /** On the planned count, and on one fewer. */
  ratio: Ratio;
  afterLoss: Ratio;
}

export interface Count extends ReturnType<typeof countBrokers> {
  /** The one that asks for the most comes first, and of equals the one that is nearest to asking for more. */
  resources: [Counted, ...Counted[]];
  /** What is seen and not counted, on the planned count. */
  uncounted: Ratio[];
  /** Only under an estimate that proves something. */
  provenBrokers: number | null;
}

/** The cluster that is there, with the plan tried on it. */
export interface InPlace {
  brokers: number;
  placed: Placed;
}

/**
 * New brokers are taken to be as small as the smallest. Where some are larger, a resource could ask for more than a
 * cluster that is known to do.
 */
function withoutNeedless(need: Need, inPlace: InPlace | null, margins: Margins): Need {
  const [tried, bound] =
    need.rule === 'headroom'
      ? [inPlace?.placed.whole, headroomRatio(margins)]
      : [need.rule === 'one-broker' ? inPlace?.placed.withoutBroker : undefined, survivorBound(margins)];
  const fullest = tried?.find(({ ratio }) => ratio.kind === need.resource);
  return inPlace && fullest && isWithin(fullest.ratio.value, bound)
    ? { ...need, brokers: Math.min(need.brokers, inPlace.brokers) }
    : need;
}

export function countByResources(total: Load, setting: Setting, margins: Margins, inPlace: InPlace | null): Count {
  const known = new Map<string, Ratio[]>();
  const ratiosOn = (brokers: number, lost: number) => {
    const key = `${brokers} ${lost}`;
    return known.get(key) ?? known.set(key, evenRatios(total, setting, brokers, lost)).get(key)!;
  };
  const provenBrokers = provenBrokersOf(total, setting);
  // Without a likely rate, what is proven is all that there is to count by. It needs no margin: it has been carried.
  const isByProof = provenBrokers !== null && !ratiosOn(1, 0).some(({ kind }) => kind === 'boundary');
  const ratioOn = (kind: ResourceName, brokers: number, lost: number): Ratio | undefined =>
    kind === 'boundary' && isByProof
      ? { kind, value: provenShareOn(total, setting, brokers, lost)!, soft: ['estimated'] }
      : ratiosOn(brokers, lost).find((ratio) => ratio.kind === kind);
  const asking = ratiosOn(1, 0)
    .filter(isCounted)
    .map((alone) => {
      const needs = needsOf(alone.kind, (...on) => ratioOn(alone.kind, ...on)?.value ?? 0, margins);
      return { alone, needs: needs.map((need) => withoutNeedless(need, inPlace, margins)) };
    });
  if (isByProof) {
    const needs: Need[] = [{ rule: 'one-broker', brokers: provenBrokers, resource: 'boundary' }];
    asking.push({ alone: ratioOn('boundary', 1, 0)!, needs });
  }
  const { brokers } = countBrokers(
    asking.flatMap(({ needs }) => needs),
    margins,
  );
  const pressureOf = ({ ratio, afterLoss }: Counted) =>
    Math.max(ratio.value / headroomRatio(margins), afterLoss.value / survivorBound(margins));
  const ranked = asking
    .map(({ alone, needs }) => ({
      needs,
      brokers: Math.max(...needs.map((need) => need.brokers)),
      ratio: ratioOn(alone.kind, brokers, 0) ?? alone,
      afterLoss: ratioOn(alone.kind, brokers, 1) ?? alone,
    }))
    .sort((a, b) => b.brokers - a.brokers || pressureOf(b) - pressureOf(a));
  return {
    ...countBrokers(
      ranked.flatMap(({ needs }) => needs),
      margins,
    ),
    resources: ranked as Counted[] as Count['resources'],
    provenBrokers,
    uncounted: ratiosOn(brokers, 0).filter((ratio) => !isCounted(ratio)),
  };
}
