import { groupBy } from '../../../../core/base/statistics';
import type { Steps } from '../../../../core/base/steps';
import type { PastTarget } from '../../../../core/cluster/history/piece';
import { addGathered } from '../../../../core/metrics/past/gathered';
import type { RawSample } from '../../../../core/metrics/sample';
import type { Vocabulary } from '../../../../core/metrics/vocabulary';
import { regroupScrapes, type ScrapedTarget } from '../scrapes';
import type { PastAnswer } from './past-series';

function samplesOf({ scrapes }: ScrapedTarget, stepMs: number, vocabulary: Vocabulary): RawSample[] {
  const inOrder = [...scrapes].sort(([a], [b]) => a - b);
  const isDated = inOrder.some(([, { scrapedAtMs }]) => scrapedAtMs !== undefined);
  const samples: RawSample[] = [];
  for (const [askedAtMs, { readings, scrapedAtMs }] of inOrder) {
    const atMs = isDated ? scrapedAtMs : askedAtMs;
    // Two steps can find one sample, or two that replicas of Prometheus took a moment apart.
    if (atMs !== undefined && atMs - (samples.at(-1)?.atMs ?? -Infinity) >= stepMs / 4) {
      const sample = vocabulary.interpret(readings);
      if (sample) {
        samples.push(Object.assign(sample, { atMs, uncertaintyMs: 0 }));
      }
    }
  }
  return samples;
}

/** Puts the answers to range queries back together into each target's samples. */
export function* pastTargetsOf(
  { series, gathered }: PastAnswer,
  stepMs: number,
  brokerLabel: string,
  vocabulary: Vocabulary,
): Steps<PastTarget[]> {
  const targets: PastTarget[] = [];
  for (const ofBroker of groupBy(series, ({ metric }) => metric[brokerLabel]).values()) {
    for (const target of regroupScrapes(ofBroker, brokerLabel, vocabulary)) {
      yield;
      const samples = samplesOf(target, stepMs, vocabulary);
      addGathered(samples, gathered.get(target.name));
      targets.push({ name: target.name, labels: target.labels, samples });
    }
    yield;
  }
  return targets.filter(({ samples }) => samples.length > 0);
}
