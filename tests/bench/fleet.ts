import { backfilledPrometheus, daily } from '../support/backfill';
import { runCli, tempFolder } from '../support/cli';
import { type Figure, under } from './figures';

const [CLUSTERS, BROKERS, DAYS] = [40, 3, 28];

/** A newcomer's first command: no config, no limit and nothing cached. */
export async function benchFleet(): Promise<Figure[]> {
  const clusters = Array.from({ length: CLUSTERS }, (_, index) => ({
    brokers: BROKERS,
    labels: { job: `kafka-${index}` },
    intervalSeconds: (atMs: number) => (atMs > Date.now() - 3_600_000 ? 30 : 300),
    at(broker: number, atMs: number) {
      const bytesIn = daily(atMs, 5e6, 20e6) * (1 + index / CLUSTERS) * (1 + 0.04 * Math.sin(atMs / 7e5 + broker));
      return { bytesIn, busy: bytesIn / 90e6 };
    },
  }));
  const prometheus = await backfilledPrometheus(clusters, { days: DAYS, toMs: Date.now() + 1_800_000 });
  try {
    const startMs = performance.now();
    const { json } = await runCli(['check', '--all', '--prometheus', prometheus.url, '--json'], { cwd: tempFolder() });
    const seconds = (performance.now() - startMs) / 1000;
    const estimated = json.clusters.filter(({ basis }: { basis: string | null }) => basis === 'estimated');
    if (estimated.length !== CLUSTERS) {
      throw new Error(`It estimated ${estimated.length} of ${CLUSTERS} clusters.`);
    }
    return [under(`check --all, for ${CLUSTERS} clusters with ${DAYS} days of history`, seconds, 300, ' s')];
  } finally {
    await prometheus.stop();
  }
}
