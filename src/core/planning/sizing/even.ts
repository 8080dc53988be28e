import { finish } from '../../base/steps';
import type { Load } from '../../capacity/load';
import type { Ratio } from '../../capacity/ratio';
import { RESOURCES } from '../../capacity/resources';
import { apply } from '../../cluster/model/apply';
import { type BrokerEvaluation, evaluate } from '../../cluster/model/evaluate';
import type { ClusterModel } from '../../cluster/model/model';
import type { Setting } from './planned-load';
import { scaleLoad, TIMES } from './totals';

/**
 * A survivor, where so many equal brokers share a load and `lost` of them go. All survivors are alike, so the model
 * needs only one, beside a broker that carries the share of the lost load which falls to it. Any count then costs the same.
 */
export function evenSurvivor(
  total: Load,
  { model, capacities }: Setting,
  brokers: number,
  lost: number,
): BrokerEvaluation {
  const empty = { ...model, brokers: [], partitions: null, quorum: null, meanUtilization: null };
  const pair = finish(apply(empty, { kind: 'add-brokers', brokers: [0, 1].map((id) => ({ id, rack: null })) }));
  const shares = [1 / brokers, lost / (brokers - lost) / brokers];
  const loaded = pair.brokers.map((broker, index) => {
    const each = scaleLoad(total, shares[index]!);
    const load = { least: each, most: each };
    return { ...broker, load, measured: load, capacities };
  });
  const after = finish(apply({ ...pair, brokers: loaded }, { kind: 'lose-brokers', keys: ['1'] }));
  return evaluate(after).brokers[0]!;
}

export function evenRatios(total: Load, setting: Setting, brokers: number, lost: number): Ratio[] {
  return evenSurvivor(total, setting, brokers, lost).ratios.most.map((ratio) => asPlanned(ratio, setting.model));
}

/** Without a limit, nothing bears out time that is extended to more traffic. It is then part of the estimate. */
export function asPlanned(ratio: Ratio, { limit }: ClusterModel): Ratio {
  const isTime = !limit && RESOURCES[ratio.kind].measures.every((measure) => TIMES.includes(measure));
  return isTime ? { ...ratio, soft: [...ratio.soft, 'estimated'] } : ratio;
}

/** An SSD can be busy all of the time and far from full, so its busy share calls for a doubt and never for brokers. */
export const isCounted = ({ soft }: Ratio) => !soft.includes('busy-share');
