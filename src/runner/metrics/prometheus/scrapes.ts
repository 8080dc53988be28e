import { SCRAPE_SECONDS, UP } from '../../../core/metrics/queries';
import type { Labels } from '../../../core/metrics/selector';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import type { Reading } from '../../../core/metrics/interpret';
import { CUSTOM_NAMING_ID } from '../../../core/metrics/namings';
import { groupBy } from '../../../core/base/statistics';
import type { Series } from './api';

type Labeled = Pick<Series, 'metric'>;

export interface Scrape {
  readings: Reading[];
  isUp?: boolean;
  durationMs?: number;
}

export interface ScrapedTarget {
  /** The same from one answer to the next. */
  key: string;
  name: string;
  labels: Labels;
  /** By the time at which each began, in milliseconds on the server's clock. */
  scrapes: Map<number, Scrape>;
}

/** A series under a custom name can be in two answers, and its topic would then be added up twice. */
export function joinAnswers<Each extends Labeled>(answers: readonly Each[][], vocabulary: Vocabulary): Each[] {
  const seen = new Set<string>();
  return answers.flat().filter(({ metric }) => {
    const isCustom = vocabulary.named(metric.__name__ ?? '')?.some(({ naming }) => naming.id === CUSTOM_NAMING_ID);
    return !isCustom || seen.size < seen.add(JSON.stringify(Object.entries(metric).sort())).size;
  });
}

/** The names of the labels that all these series have. The others tell series apart, not targets. */
function sharedLabelNames(series: readonly Labeled[], seriesLabels: ReadonlySet<string>): string[] {
  const names = Object.keys(series[0]?.metric ?? {}).filter((name) => !seriesLabels.has(name));
  return names.filter((name) => series.every(({ metric }) => name in metric)).sort();
}

function addSeries({ scrapes }: ScrapedTarget, { metric, values = [] }: Series, vocabulary: Vocabulary): void {
  const patterns = vocabulary.named(metric.__name__ ?? '');
  let lastMs = NaN;
  for (const [seconds, text] of values) {
    const atMs = Math.round(seconds * 1000);
    // A store that keeps copies can give a sample twice, and its topic would then be added up twice.
    if (atMs === lastMs || (!patterns && text === 'NaN')) {
      continue;
    }
    lastMs = atMs;
    const scrape = scrapes.get(atMs) ?? { readings: [] };
    scrapes.set(atMs, scrape);
    if (patterns) {
      scrape.readings.push({ patterns, labels: metric, value: Number(text) });
    } else if (metric.__name__ === UP) {
      scrape.isUp = text !== '0';
    } else if (metric.__name__ === SCRAPE_SECONDS) {
      scrape.durationMs = Number(text) * 1000;
    }
  }
}

/** When a scrape fails or a target goes, each of its series gets a marker. VictoriaMetrics gives these out as NaN. */
function dropStaleMarkers(scrape: Scrape): void {
  if (scrape.readings.every(({ value }) => Number.isNaN(value))) {
    scrape.readings = [];
  }
}

/** Series without the broker label are left out. */
export function groupByTarget<Each extends Labeled>(all: readonly Each[], brokerLabel: string, vocabulary: Vocabulary) {
  const byBroker = groupBy(all, ({ metric }) => metric[brokerLabel] ?? '');
  byBroker.delete('');
  return [...byBroker].flatMap(([name, ofBroker]) => {
    const labelNames = sharedLabelNames(ofBroker, vocabulary.seriesLabels);
    const keyOf = ({ metric }: Labeled) => labelNames.reduce((text, label) => `${text}\0${metric[label]}`, name);
    return [...groupBy(ofBroker, keyOf)].map(([key, series]) => ({ key, name, series }));
  });
}

/** Puts stored series back together into the scrapes that they came from. */
export function regroupScrapes(all: readonly Series[], brokerLabel: string, vocabulary: Vocabulary): ScrapedTarget[] {
  return groupByTarget(all, brokerLabel, vocabulary).map(({ key, name, series }) => {
    const target: ScrapedTarget = { key, name, labels: series[0]!.metric, scrapes: new Map() };
    series.forEach((each) => addSeries(target, each, vocabulary));
    target.scrapes.forEach(dropStaleMarkers);
    return target;
  });
}
