/** A resource that was never seen blocks nothing. But one that was short when it was last seen has not become calm. */
import type { Problem } from '../../base/failure';
import { DAY_MS, formatSeconds } from '../../base/units';
import { counted } from '../../base/words';
import { describeRatio, type Ratio } from '../../capacity/ratio';
import { RESOURCES } from '../../capacity/resources';
import { headroomRatio } from '../../capacity/utilization';
import type { Shortage } from '../evidence/evidence';
import type { ClusterFigures } from './figures';

const MEMORY_MS = DAY_MS;

/** The limit and the handlers have problems of their own for that. */
const counts = ({ kind, soft }: Ratio) =>
  soft.length === 0 && RESOURCES[kind].source !== 'limit' && !RESOURCES[kind].hasOwnAlerts;

/** `shortages` are for the next judgment's evidence. */
export function findLostResources({ brokers, atMs, settings, shortages: earlier = [] }: ClusterFigures) {
  const line = headroomRatio(settings.thresholds);
  const isShort = (ratio: Ratio) => counts(ratio) && (ratio.value > line || ratio.fullWithin);
  const present = brokers.flatMap(({ name, ratios }) =>
    ratios.filter(isShort).map((ratio): Shortage => ({ name, ratio, atMs })),
  );
  const byName = new Map(brokers.map((broker) => [broker.name, broker]));
  const unseen = earlier.filter(
    ({ name, ratio, atMs: seenAtMs }) =>
      atMs - seenAtMs < MEMORY_MS && (byName.get(name)?.ratios.every(({ kind }) => kind !== ratio.kind) ?? false),
  );
  // A broker without any metrics is a problem already.
  const [worst, ...others] = unseen
    .filter(({ name }) => byName.get(name)!.traffic)
    .sort((a, b) => b.ratio.value - a.ratio.value);
  const describe = ({ name, ratio, atMs: seenAtMs }: Shortage): Problem => ({
    code: 'resource-lost',
    message: [
      `${formatSeconds((atMs - seenAtMs) / 1000)} ago ${ratio.broker ?? name} used ${describeRatio(ratio)}${ratio.fullWithin ? ', which was filling' : ''}, and that can no longer be seen.`,
      ...(others.length > 0 ? [`The same goes for ${counted(others.length, 'more figure')}.`] : []),
      RESOURCES[ratio.kind].hint,
    ].join(' '),
  });
  return { shortages: [...present, ...unseen], problems: worst ? [describe(worst)] : [] };
}
