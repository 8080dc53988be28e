/** The estimate's record on drawn histories whose limit is known. Needs no Kafka. */
import { quantile } from '../../../src/core/base/statistics';
import { finish } from '../../../src/core/base/steps';
import { thresholdsSchema } from '../../../src/core/capacity/congestion';
import type { Estimate } from '../../../src/core/capacity/estimate';
import { objectionsToLoad } from '../../../src/core/cluster/loss/survivors';
import { apply } from '../../../src/core/cluster/model/apply';
import { evaluate, shareOfScale } from '../../../src/core/cluster/model/evaluate';
import type { Figure } from '../../bench/figures';
import {
  capacitiesOf,
  drawStory,
  estimateOf,
  type Story,
  trueLimit,
  trueRatio,
  workOf,
} from '../../support/broker-histories';
import { check } from '../setup';

const HISTORIES = 200;
/** Not the seeds of the unit tests. */
const FIRST_SEED = 13_001;
const SHARES_OF_LIMIT = Array.from({ length: 20 }, (_, index) => (index + 1) / 20);

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** Whether the judgment finds that the load fits without one broker. It sees threads and CPU, and no link. */
function saysYes(story: Story, estimate: Estimate, bytes: number): boolean {
  const hour = 24 * story.days!;
  const work = workOf(story, bytes, hour);
  const brokers = Array.from({ length: story.brokers! }, (_, id) => {
    const most = {
      ...{ bytesIn: work.bytes, messagesIn: work.messages, batchesIn: work.batches },
      ...{ bytesOut: work.reads, replicationBytesOut: work.toFollowers },
      handlerBusyRatio: story.handlers(work, hour, id),
      networkBusyRatio: story.networkThreads?.(work, hour, id),
      busyCores: story.cpu?.(work, hour, id),
    };
    const load = { least: most, most };
    return {
      key: `${id}`,
      id,
      rack: null,
      metrics: [],
      load,
      measured: load,
      capacities: capacitiesOf(story),
      volumes: [],
    };
  });
  const basis = { limit: null, estimate, thresholds: thresholdsSchema.parse({}), hardware: {} };
  const meanUtilization = shareOfScale(brokers[0]!.load.most, basis) ?? null;
  const model = { ...basis, brokers, partitions: null, quorum: null, meanUtilization };
  return objectionsToLoad(evaluate(finish(apply(model, { kind: 'lose-brokers', keys: ['1'] }))), []).length === 0;
}

/** At each share of the limit: with the mix that history ended on, with more readers, and with smaller messages. */
function askAboutLosses(story: Story, estimate: Estimate, limit: number) {
  const mixes: Story[] = [
    story,
    { ...story, groups: (hour) => 3 * story.groups!(hour) },
    { ...story, messageBytes: (hour) => story.messageBytes!(hour) / 3 },
  ];
  return mixes.flatMap((mix) =>
    SHARES_OF_LIMIT.map((share) => ({
      isYes: saysYes(mix, estimate, share * limit),
      fits: trueRatio(mix, workOf(mix, share * limit, 24 * story.days!, { lost: 1 })) <= 1,
    })),
  );
}

export async function measureSeededEstimates(): Promise<Figure[]> {
  const results = Array.from({ length: HISTORIES }, (_, index) => {
    const { story, isSeen } = drawStory(FIRST_SEED + index);
    const [estimate, limit] = [estimateOf(story), trueLimit(story)];
    const { proven, likely, atMost } = estimate.bytesPerSecond;
    const shares = {
      proven: (proven ?? 0) / limit,
      likely: likely && likely / limit,
      atMost: (atMost ?? Infinity) / limit,
    };
    return { ...shares, isSeen, losses: askAboutLosses(story, estimate, limit) };
  });
  const held = results.filter(({ proven, atMost }) => proven <= 1 && atMost >= 1).length / HISTORIES;
  const losses = results.flatMap((result) => result.losses);
  const falseYeses = losses.filter(({ isYes, fits }) => isYes && !fits).length;
  const seen = results.filter(({ isSeen }) => isSeen);
  const errors = seen.flatMap(({ likely }) => (likely === null ? [] : Math.abs(likely - 1)));
  const spread = (values: number[]) => [0, 0.5, 0.9].map((share) => quantile(values, share).toFixed(2)).join(', ');
  const provens = results.map(({ proven }) => proven);
  return [
    check('The range holds the truth', percent(held), 'at least 95%', held >= 0.95),
    check(
      `False yeses, of ${losses.filter(({ isYes }) => isYes).length} in ${losses.length} questions`,
      `${falseYeses}`,
      '0',
      falseYeses === 0,
    ),
    {
      name: 'Proven ÷ truth: median and highest',
      value: [0.5, 1].map((share) => quantile(provens, share).toFixed(2)).join(', '),
    },
    { name: 'What binds is seen: has a likely rate', value: `${errors.length} of ${seen.length}` },
    { name: 'Of those, within 15%', value: percent(errors.filter((error) => error <= 0.15).length / errors.length) },
    {
      name: 'Their error: median and 90th percentile',
      value: [0.5, 0.9].map((share) => percent(quantile(errors, share))).join(', '),
    },
    { name: 'At most ÷ truth there: lowest, median, 90th percentile', value: spread(seen.map(({ atMost }) => atMost)) },
  ];
}
