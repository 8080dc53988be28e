import type { Steps } from '../../../../core/base/steps';
import type { PastTarget } from '../../../../core/cluster/history/piece';
import { addGathered } from '../../../../core/metrics/past/gathered';
import { interpretSteps } from '../../../../core/metrics/past/interpret-steps';
import { SCRAPED_AT } from '../../../../core/metrics/past/queries';
import type { Vocabulary } from '../../../../core/metrics/vocabulary';
import { groupByTarget } from '../scrapes';
import type { PastAnswer } from './past-series';

/** Puts the answers to range queries back together into each target's samples. */
export function* pastTargetsOf(
  { grid, series, gathered }: PastAnswer,
  brokerLabel: string,
  vocabulary: Vocabulary,
): Steps<PastTarget[]> {
  const targets: PastTarget[] = [];
  for (const { name, series: own } of groupByTarget(series, brokerLabel, vocabulary)) {
    yield;
    const recognized = own.flatMap(({ metric: labels, values }) => {
      const patterns = vocabulary.named(labels.__name__ ?? '');
      return patterns ? [{ patterns, labels, values }] : [];
    });
    const samples = interpretSteps(recognized, own.find(({ metric }) => metric.__name__ === SCRAPED_AT)?.values, grid);
    addGathered(samples, gathered.get(name));
    targets.push({ name, labels: own[0]!.metric, samples });
  }
  return targets.filter(({ samples }) => samples.length > 0);
}
