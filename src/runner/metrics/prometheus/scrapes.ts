import { SCRAPE_SECONDS, UP } from '../../../core/metrics/queries';
import { SCRAPED_AT } from '../../../core/metrics/past/queries';
import type { Labels } from '../../../core/metrics/selector';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import type { Reading } from '../../../core/metrics/interpret';
import { CUSTOM_NAMING_ID } from '../../../core/metrics/namings';
import { groupBy } from '../../../core/base/statistics';
import type { Series } from './api';

export interface Scrape {
  readings: Reading[];
  isUp?: boolean;
  durationMs?: number;
  /** Where its values come from a range query, which dates them by its own steps. */
  scrapedAtMs?: number;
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
export function joinAnswers(answers: readonly Series[][], vocabulary: Vocabulary): Series[] {
  const seen = new Set<string>();
  return answers.flat().filter(({ metric }) => {
    const isCustom = vocabulary.named(metric.__name__ ?? '')?.some(({ naming }) => naming.id === CUSTOM_NAMING_ID);
    return !isCustom || seen.size < seen.add(JSON.stringify(Object.entries(metric).sort())).size;
  });
}

/** The names of the labels that all these series have. The others tell series apart, not targets. */
function sharedLabelNames(series: readonly Series[], seriesLabels: ReadonlySet<string>): string[] {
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
    } else if (metric.__name__ === SCRAPED_AT) {
      scrape.scrapedAtMs = Math.round(Number(text) * 1000);
    }
  }
}

/** When a scrape fails or a target goes, each of its series gets a marker. VictoriaMetrics gives these out as NaN. */
function dropStaleMarkers(scrape: Scrape): void {
  if (scrape.readings.every(({ value }) => Number.isNaN(value))) {
    scrape.readings = [];
  }
}

/** Puts stored series back together into the scrapes that they came from. Series without the broker label are left out. */
export function regroupScrapes(all: readonly Series[], brokerLabel: string, vocabulary: Vocabulary): ScrapedTarget[] {
  const byBroker = groupBy(all, ({ metric }) => metric[brokerLabel] ?? '');
  byBroker.delete('');
  const targets = new Map<string, ScrapedTarget>();
  for (const [name, ofBroker] of byBroker) {
    const labelNames = sharedLabelNames(ofBroker, vocabulary.seriesLabels);
    for (const series of ofBroker) {
      const key = labelNames.reduce((text, label) => `${text}\0${series.metric[label]}`, name);
      const target = targets.get(key) ?? { key, name, labels: series.metric, scrapes: new Map() };
      targets.set(key, target);
      addSeries(target, series, vocabulary);
    }
  }
  targets.forEach(({ scrapes }) => scrapes.forEach(dropStaleMarkers));
  return [...targets.values()];
}
