/** Traffic that is measured, but of which it is not known where it would go. A yes must hold wherever it does. */
import { sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { formatPercent } from '../../base/units';
import type { Estimate } from '../../capacity/estimate';
import type { Load } from '../../capacity/load';
import { fullestOf, type Ratio } from '../../capacity/ratio';
import { ratiosOf, strictestUtilizationIn, utilizationIn } from '../../capacity/utilization';
import { type ClusterFigures, metadataOf } from '../conditions/figures';
import { type Evaluation, shareOfScale } from '../model/evaluate';
import { type Broker, type ClusterModel, nameOf, standingEstimate } from '../model/model';
import { messagesByLeader } from '../model/partition-shares';
import type { LossProblem } from './answer';
import { provenShareOf } from './proven';
import { survivorBound } from './survivors';

/** Offsets and metrics cover different seconds, so they always differ a little. */
const NOISE_RATIO = 0.1;

/** Both are shares of the limit. */
interface Mismatch {
  /** Its partitions take this much more than its metrics show, as just after it was given leaders. */
  unmeasured: number;
  /** Its metrics show this much that its partitions' offsets do not. It could belong to any of them. */
  unexplained: number;
}

export interface Unplaced {
  /** By the broker's key. */
  mismatches: ReadonlyMap<string, Mismatch>;
  /** Consumers may read from followers, and some broker's metrics do not tell which topics it serves. */
  hasUnplacedReaders: boolean;
}

function* findMismatches(figures: ClusterFigures): Steps<Map<string, Mismatch>> {
  const { model } = figures.evaluation;
  const byOffsets = yield* messagesByLeader(model.partitions?.all ?? [], 0);
  const hasRates = model.partitions?.all.some(({ messagesPerSecond }) => messagesPerSecond !== null);
  const meanMessages = figures.traffic?.messagesPerSecond;
  if (!hasRates || !meanMessages || !model.meanUtilization) {
    return new Map();
  }
  // Transaction markers take offsets and are no messages, so the offsets' total counts for no more than the metrics'.
  const scale = Math.min(1, (meanMessages * model.brokers.length) / sum([...byOffsets.values()]));
  const mismatchOf = ({ id, measured: { least, most } }: Broker): Mismatch => {
    const led = scale * (byOffsets.get(id!) ?? 0);
    const [atLeast, atMost] = [least.messagesIn ?? led, most.messagesIn ?? led];
    return {
      unmeasured: led > atMost * (1 + NOISE_RATIO) ? ((led - atMost) / meanMessages) * model.meanUtilization! : 0,
      unexplained: led < atLeast * (1 - NOISE_RATIO) ? (1 - led / atLeast) * (shareOfScale(most, model) ?? 0) : 0,
    };
  };
  return new Map(model.brokers.map((broker) => [broker.key, mismatchOf(broker)]));
}

export function* findUnplaced(figures: ClusterFigures): Steps<Unplaced> {
  const showsTopics = ({ metrics }: Broker) =>
    metrics.length === 1 && figures.brokers.find(({ name }) => name === metrics[0])?.summary?.topics?.size;
  return {
    mismatches: yield* findMismatches(figures),
    hasUnplacedReaders:
      metadataOf(figures)?.fetchesFromFollowers === true && !figures.evaluation.model.brokers.every(showsTopics),
  };
}

/** How many times the share of a lower limit that is pending exceeds that of the active one. */
function strictnessIn(ratios: readonly Ratio[]): number {
  const utilization = utilizationIn(ratios)?.binding.value;
  return utilization ? strictestUtilizationIn(ratios)! / utilization : 1;
}

/** How many times a load's share of what is proven exceeds its share of the model's scale. */
function strictnessOfProof(estimate: Estimate, load: Load, model: ClusterModel): number {
  const share = shareOfScale(load, model);
  return share ? (provenShareOf(estimate, load)?.value ?? 0) / share : 1;
}

/** What a survivor may use of what. */
const boundOf = (model: ClusterModel) =>
  standingEstimate(model)
    ? { bound: 1, name: 'what is proven' }
    : { bound: survivorBound(model.thresholds), name: 'its limit' };

function ofMismatches(
  { brokers, model }: Evaluation,
  lost: readonly Broker[],
  { mismatches }: Unplaced,
): LossProblem[] {
  const mismatchOf = ({ key }: Broker) => mismatches.get(key) ?? { unmeasured: 0, unexplained: 0 };
  const before = (broker: Broker) => shareOfScale(broker.measured.most, model) ?? 0;
  const unmeasured = sum(lost.map((broker) => mismatchOf(broker).unmeasured));
  const unexplained = sum(lost.map((broker) => mismatchOf(broker).unexplained));
  const released = sum(lost.map(before));
  const [estimate, { bound, name }] = [standingEstimate(model), boundOf(model)];
  const strictnessOf = (load: Load, ratios: readonly Ratio[]) =>
    estimate ? strictnessOfProof(estimate, load, model) : strictnessIn(ratios);
  const ofLost = Math.max(...lost.map(({ measured }) => strictnessOf(measured.most, ratiosOf(measured.most, model))));
  for (const { broker, ratios } of brokers) {
    const unseen = unmeasured + mismatchOf(broker).unmeasured;
    if (unseen + unexplained === 0) {
      continue;
    }
    const after = shareOfScale(broker.load.most, model) ?? 0;
    // It cannot inherit more than the lost brokers carry.
    const ofActive = unseen + Math.min(after + unexplained, before(broker) + released);
    const worst = ofActive * Math.max(strictnessOf(broker.load.most, ratios.most), ofLost);
    if (worst > bound) {
      const message = `${nameOf(broker)} could use up to ${formatPercent(worst)} of ${name}. The partitions' offsets and the brokers' metrics disagree on where the traffic is, as they do just after leaders have moved.`;
      return [{ code: 'rates-differ', verdict: 'unknown', message }];
    }
  }
  return [];
}

/** All of the lost brokers' readers may fall back to one leader. */
function ofReaders({ brokers, model }: Evaluation, lost: readonly Broker[]): LossProblem[] {
  const released = sum(lost.map(({ measured }) => measured.most.bytesOut ?? 0));
  const [estimate, { bound, name }] = [standingEstimate(model), boundOf(model)];
  for (const { broker } of brokers) {
    const load = { ...broker.load.most, bytesOut: (broker.measured.most.bytesOut ?? NaN) + released };
    const worst =
      (estimate ? provenShareOf(estimate, load) : fullestOf(ratiosOf(load, { limit: model.limit })))?.value ?? 0;
    if (worst > bound) {
      const message = `${nameOf(broker)} could use up to ${formatPercent(worst)} of ${name}. Consumers may read from followers, and the metrics do not show which topics each broker serves.`;
      return [{ code: 'readers-unknown', verdict: 'unknown', message }];
    }
  }
  return [];
}

export function doubtsOfUnplaced(after: Evaluation, lost: readonly Broker[], unplaced: Unplaced): LossProblem[] {
  return [...ofMismatches(after, lost, unplaced), ...(unplaced.hasUnplacedReaders ? ofReaders(after, lost) : [])];
}
