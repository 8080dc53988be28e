/** What a count leaves open, and what it takes for granted. */
import type { Problem } from '../../base/failure';
import { formatSetSeconds } from '../../base/units';
import { counted } from '../../base/words';
import { describeRatio, SOFT_REASONS } from '../../capacity/ratio';
import { RESOURCES } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import { survivorBound } from '../../cluster/loss/survivors';
import { isWithin, type Margins } from './count';
import type { Demand } from './demand';
import { describeEstimate } from './estimated';
import { fullestOfAll } from './placed';
import type { Setting } from './planned-load';
import type { Count, InPlace } from './resource-needs';
import { TIMES } from './totals';

const THIRD_SITE =
  'The controllers, or ZooKeeper, need a third site: one of two racks would take their majority with it.';

/** Time that is extended further than this is mostly a guess. */
const FAR_EXTENSION = 2;

const tooLow = (code: Problem['code'], why: string): Problem => ({
  code,
  message: `The count may be too low, because ${why}.`,
});

/** A lower bound on the limit, or a lower limit that is pending, can only ask for too many brokers, so neither is a risk. */
export function risksOf({ resources, uncounted }: Count, { order, model }: Setting, margins: Margins): Problem[] {
  const soft = [...new Set(resources.flatMap(({ ratio }) => ratio.soft))];
  const planned = order.topicReplicationFactor ?? order.replicationFactor;
  const tested = model.limit?.workload?.replicationFactor;
  const busy = uncounted.find(({ value }) => !isWithin(value, headroomRatio(margins)));
  return [
    // More replicas cost each broker more than the test did.
    ...(planned && tested && planned > tested
      ? [tooLow('limit-misfit-replication-factor', `the limit was measured with replication factor ${tested}`)]
      : []),
    ...soft.flatMap((code) =>
      code === 'untested-size' || code === 'provisional' ? tooLow(code, SOFT_REASONS[code]) : [],
    ),
    ...(busy
      ? [
          tooLow(
            'over-headroom-line',
            `a broker would use ${describeRatio(busy)}, going by how busy its disks are. Set hardware.diskThroughput to count by it`,
          ),
        ]
      : []),
  ];
}

/** What does not stand against the count. */
export function remarksOn({ resources }: Count, demand: Demand, inPlace: InPlace | null, margins: Margins): string[] {
  const { kind, soft } = resources[0].ratio;
  const isExtended = RESOURCES[kind].measures.some(
    (measure) =>
      TIMES.includes(measure) && (demand.total[measure] ?? 0) > FAR_EXTENSION * (demand.carried?.[measure] ?? Infinity),
  );
  const withoutRack = margins.kept && !margins.racks && inPlace && fullestOfAll(inPlace.placed.withoutRack);
  return [
    soft.includes('pending') && 'The count goes by a lower limit that is pending. Fewer may do if that is dismissed.',
    margins.racks === 2 && THIRD_SITE,
    soft.includes('at-least') && `Fewer may do, because ${SOFT_REASONS['at-least']}.`,
    soft.includes('guideline') && 'Fewer may do, because partitions go by a guideline. hardware.partitions sets it.',
    isExtended && 'Fewer may do, because time is taken to grow in proportion, and fuller batches cost less.',
    withoutRack &&
      !isWithin(withoutRack.ratio.value, survivorBound(margins)) &&
      `The cluster can lose a rack today, and then could not: ${withoutRack.broker} would use ${describeRatio(withoutRack.ratio)}.`,
  ].filter((remark) => typeof remark === 'string');
}

export function assumptionsOf(setting: Setting, replicas: string | null): string[] {
  const { order, model, capacities, consumerGroups, rateReplicationFactor, partitions } = setting;
  const { racks, retentionSeconds, addedConsumerGroups, growthRatio } = order;
  const hasRate = order.bytesPerSecond !== undefined;
  const where = order.isTotal && !order.partitions ? '' : ` in ${counted(partitions, 'partition')}`;
  return [
    hasRate &&
      `The rate and size are as brokers count them, ${model.limit?.workload ? 'batched as in the test' : 'in full batches'}. They have ${counted(rateReplicationFactor, 'replica')}${where}, and ${counted(consumerGroups, 'consumer group')}.`,
    retentionSeconds !== undefined &&
      `${hasRate ? 'The rate' : 'All of the traffic'} is kept on the brokers' disks for ${formatSetSeconds(retentionSeconds)}, without compaction or tiering.`,
    replicas,
    model.limit
      ? `Load spreads evenly, and a broker's limit is the same as in the tested cluster of ${model.limit.brokerCount}.`
      : describeEstimate(setting),
    model.brokers.length > 0 && 'A new broker is as small as the smallest that is there.',
    capacities.networkBytesPerSecond?.mayBeBurst &&
      "The link's rate is its card's, which a cloud may not sustain. hardware.network sets it.",
    growthRatio !== 0 && 'Growth changes the traffic and the data on disk, but not the partitions or connections.',
    addedConsumerGroups > 0 && 'Each added consumer group reads all of the traffic, from the tail.',
    racks &&
      `The count is rounded up to fill ${racks} racks equally. Replicas and controllers spread evenly over them.`,
  ].filter((assumption) => typeof assumption === 'string');
}
