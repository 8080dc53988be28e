/** Weeks of scripted brokers in a real Prometheus, in any naming. */
import { DAY_MS, HOUR_MS } from '../../src/core/base/units';
import { runOrThrow } from '../../src/lab/run-program';
import { backfill } from '../../src/lab/scripted/blocks';
import { type ScriptedCluster, scriptsOf } from '../../src/lab/scripted/broker-script';
import { tempFolder } from './cli';
import { startPrometheus } from './prometheus';

export type { Moment, ScriptedCluster } from '../../src/lab/scripted/broker-script';

/** Between `low` at 02:00 UTC and `high` at 14:00. */
export const daily = (atMs: number, low: number, high: number) =>
  low + ((high - low) * (1 - Math.cos((2 * Math.PI * (atMs - 2 * HOUR_MS)) / DAY_MS))) / 2;

export interface Stretch {
  days: number;
  /** By default ten minutes from now. Samples of the future come into view as time passes, as if they were scraped. */
  toMs?: number;
}

/** A data folder for Prometheus. */
export async function writeBlocks(
  clusters: readonly ScriptedCluster[],
  { days, toMs = Date.now() + 600_000 }: Stretch,
) {
  const fromMs = Math.floor(Math.min(toMs, Date.now()) - days * DAY_MS);
  const scripts = clusters.flatMap((cluster) => scriptsOf(cluster, fromMs));
  const promtool = (args: string[]) => runOrThrow('promtool failed.', 'promtool', args);
  return backfill({ scripts, fromMs, toMs: () => toMs, folder: tempFolder(), promtool });
}

/** A running Prometheus that holds these clusters' last `days`. */
export async function backfilledPrometheus(
  clusters: readonly ScriptedCluster[],
  stretch: Stretch,
  flags: string[] = [],
) {
  return startPrometheus({}, await writeBlocks(clusters, stretch), flags);
}
