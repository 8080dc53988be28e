/** Stretches a recording's time into a Prometheus, and asks the built command for its estimate. */
import type { EstimateReply } from '../../../src/core/api/estimate-reply';
import { DAY_MS, MINUTE_MS } from '../../../src/core/base/units';
import { runCli, writeConfig } from '../../support/cli';
import { prometheusWith, scrapeOf, type Written } from '../../support/written-scrapes';
import { DAY_SECONDS, type Scrape } from './record';

/** A recording's day becomes a real one, so two seconds become an hour. */
const STRETCH = DAY_MS / (DAY_SECONDS * 1000);
const INTERVAL_MS = 2 * MINUTE_MS;

const isCounter = (series: string) => /^\w+_(total|count)\{/.test(series);

/** Every rate and gauge is as it was recorded. Counts grow by the stretch, and lie on a line between two scrapes. */
function stretch(scrapes: readonly Scrape[], broker: number, endMs: number): Written[] {
  const labels = `job="kafka",instance="kafka-${broker}:9404"`;
  const pages = scrapes.map((scrape) => ({
    atMs: endMs - (scrapes.at(-1)![broker]!.atMs - scrape[broker]!.atMs) * STRETCH,
    values: new Map(scrapeOf(scrape[broker]!.page, labels, 0).map(([series, value]) => [series, value])),
  }));
  const samples: Written[] = [];
  for (let atMs = Math.ceil(pages[0]!.atMs); atMs < endMs; atMs += INTERVAL_MS) {
    const index = pages.findIndex((page) => page.atMs > atMs);
    const [before, after] = [pages[index - 1]!, pages[index]!];
    const share = (atMs - before.atMs) / (after.atMs - before.atMs);
    for (const [series, value] of after.values) {
      const earlier = before.values.get(series) ?? value;
      if (series.startsWith('process_start_time_seconds')) {
        samples.push([series, Math.round((pages[0]!.atMs - DAY_MS) / 1000), atMs]);
      } else {
        samples.push([
          series,
          isCounter(series) ? Math.round(STRETCH * (earlier + share * (value - earlier))) : value,
          atMs,
        ]);
      }
    }
  }
  return samples;
}

/** One estimate for each `hardware` of the config. */
export async function estimatesOf(scrapes: readonly Scrape[], hardwares: readonly object[]): Promise<EstimateReply[]> {
  const endMs = Date.now() + 5 * MINUTE_MS;
  const prometheus = await prometheusWith(scrapes[0]!.flatMap((_, broker) => stretch(scrapes, broker, endMs)));
  try {
    const estimates = [];
    for (const hardware of hardwares) {
      const metrics = { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } };
      const config = writeConfig({ clusters: { production: { metrics, hardware } } });
      const { json, stderr } = await runCli(['estimate', 'production', '--config', config, '--json']);
      if (!json?.bytesPerSecond) {
        throw new Error(json?.error.message ?? stderr);
      }
      estimates.push(json);
    }
    return estimates;
  } finally {
    await prometheus.stop();
  }
}
