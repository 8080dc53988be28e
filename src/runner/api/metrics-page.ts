import { Gauge, Registry } from 'prom-client';
import { version } from '../../../package.json';
import type { Labels } from '../../core/metrics/selector';
import { SERIES, type SeriesDefinition, type SeriesKey } from '../../core/watch/series';
import { type Emit, emitCluster, type WatchedCluster } from '../../core/watch/series-values';
import { nowMs } from '../clock';
import type { Config } from '../config/schema';

/** A metric that is handed its values whole. Setting 70,000 of them one by one would take most of a scrape's time. */
class Family extends Gauge {
  readonly values: Array<{ labels: Labels; value: number }> = [];

  constructor(private readonly definition: SeriesDefinition) {
    super({ name: definition.name, help: definition.help, registers: [] });
  }

  override async get() {
    const described = await super.get();
    // The library's types make an enum of what is text at run time.
    return { ...described, type: this.definition.type as unknown as typeof described.type, values: this.values };
  }
}

function emitRunner(emit: Emit, { grafanaUrl = '', runbookUrl = '' }: Config): void {
  const { user, system } = process.cpuUsage();
  emit('buildInfo', { version }, 1);
  emit('linksInfo', { grafana_url: grafanaUrl, runbook_url: runbookUrl }, 1);
  emit('startTime', {}, performance.timeOrigin / 1000);
  emit('cpu', {}, (user + system) / 1e6);
  emit('memory', {}, process.memoryUsage.rss());
}

/** The page is made anew for each scrape, so nothing that has become unknown can linger on it. */
export async function renderMetrics(config: Config, clusters: readonly WatchedCluster[]) {
  const registry = new Registry();
  const families = new Map<SeriesKey, Family>();
  const emit: Emit = (series, labels, value) => {
    if (value === null || value === undefined || !Number.isFinite(Number(value))) {
      return;
    }
    let family = families.get(series);
    if (!family) {
      family = new Family(SERIES[series]);
      families.set(series, family);
      registry.registerMetric(family);
    }
    family.values.push({ labels, value: Number(value) });
  };
  emitRunner(emit, config);
  clusters.forEach((cluster) => emitCluster(emit, cluster, nowMs()));
  return { contentType: registry.contentType, text: await registry.metrics() };
}
