import { version } from '../../../package.json';
import type { Labels } from '../../core/metrics/selector';
import { SERIES, type SeriesKey } from '../../core/cluster/series';
import { type Emit, emitCluster, type WatchedCluster } from '../../core/cluster/series-values';
import { nowMs, wallClockOffsetMs } from '../../system/clock';
import type { Config } from '../config/schema';

const CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** The runner's own series that have no labels. */
export type RunnerFigures = Partial<Record<SeriesKey, number | boolean | null>>;

function emitRunner(emit: Emit, { grafanaUrl = '', runbookUrl = '' }: Config, figures: RunnerFigures): void {
  const { user, system } = process.cpuUsage();
  emit('buildInfo', { version }, 1);
  emit('linksInfo', { grafana_url: grafanaUrl, runbook_url: runbookUrl }, 1);
  emit('startTime', {}, performance.timeOrigin / 1000);
  emit('cpu', {}, (user + system) / 1e6);
  emit('memory', {}, process.memoryUsage.rss());
  Object.entries(figures).forEach(([series, value]) => emit(series as SeriesKey, {}, value));
}

const SPECIAL = /[\\"\n]/;
const escaped = (value: string) => value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');

function formatLabels(labels: Labels): string {
  let text = '';
  for (const name in labels) {
    const value = labels[name] ?? '';
    text += `${text ? ',' : '{'}${name}="${SPECIAL.test(value) ? escaped(value) : value}"`;
  }
  return text && `${text}}`;
}

/**
 * The page is made anew for each scrape, so nothing that has become unknown can linger on it. It is written here and
 * not by a client library, whose cost per series is too high for the 120,000 of a large fleet.
 */
export function renderMetrics(config: Config, clusters: readonly WatchedCluster[], figures: RunnerFigures = {}) {
  const families = new Map<SeriesKey, { parts: Buffer[]; lines: string[] }>();
  // A broker's series come one after another, with the same labels.
  let last = { labels: {}, text: '' };
  const emit: Emit = (series, labels, value) => {
    if (value === null || value === undefined || !Number.isFinite(Number(value))) {
      return;
    }
    const { name, help, type } = SERIES[series];
    const family = families.get(series) ?? { parts: [], lines: [`# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`] };
    families.set(series, family);
    last = last.labels === labels ? last : { labels, text: formatLabels(labels) };
    family.lines.push(`${name}${last.text} ${Number(value)}\n`);
  };
  // Until it is joined, a line takes several times its length in memory. As bytes, it is outside the collected heap.
  const joinLines = () => families.forEach(({ parts, lines }) => parts.push(Buffer.from(lines.splice(0).join(''))));
  emitRunner(emit, config, figures);
  joinLines();
  for (const cluster of clusters) {
    emitCluster(emit, cluster, nowMs(), wallClockOffsetMs());
    joinLines();
  }
  return { contentType: CONTENT_TYPE, body: Buffer.concat([...families.values()].flatMap(({ parts }) => parts)) };
}
