/** A config and a store with a past: months of peaks, and searches before and after a change. The brokers are scripted. */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dayOf } from '../../src/core/planning/peaks/peak';
import { openStore, type Store } from '../../src/runner/store/store';
import { writeConfig } from './cli';
import { PEAK_LIMIT, peaksOf } from './peak-histories';
import { ScriptedBroker, servePage } from './scripted-broker';
import { simulatedSearch } from './simulated-runs';
import type { ClusterModel } from './simulator';
import { newRun, WORKLOAD } from './stored-samples';

const ODD_NAME = '=1+1 <img src=x onerror=alert(1)>';
const WEEK = [1, 0.97, 0.95, 0.96, 0.9, 0.6, 0.55];

/** Its busiest weekday reaches the line in about 20 days. One day had a spike. */
function growingPeak(day: number): number {
  const wobble = day === -33 ? 1.6 : 1 + 0.03 * Math.sin(day * day);
  return 0.8 * Math.exp(0.004 * (day - 20)) * WEEK[(day + 700) % 7]! * wobble;
}

function storeSearch(store: Store, id: string, cluster: string, kafkaVersion: string, quirks: Partial<ClusterModel>) {
  const { request, limit, trials } = simulatedSearch({}, quirks);
  const run = store.runs.create({ ...newRun(id, cluster), brokerCount: 1, request });
  trials.forEach((trial) => store.trials.add(id, trial));
  store.runs.setPoints(id, limit.points);
  store.runs.finish(id, 'completed', null);
  const brokerSettings = { 'num.io.threads': '8', 'replica.lag.time.max.ms': '30000' };
  const fingerprint = { clusterId: run.clusterId, kafkaVersion, brokerSettings };
  return store.limits.add(
    cluster,
    { ...limit, fingerprint, runId: id, trials: trials.map((trial) => ({ ...trial })) },
    id,
  );
}

/** `production` has three brokers at 40% of a limit that was tested without readers. `fresh` has no past and no limit. */
export async function stagePlanning(more: object = {}) {
  const pages = await Promise.all(
    [24e6, 30e6, 18e6, 1e6].map((rate) => servePage(new ScriptedBroker({ bytesPerSecond: rate }))),
  );
  const watching = (some: typeof pages) => ({
    metrics: { exporters: some.map(({ url }) => url) },
    watch: { interval: '1s', window: '20s' },
  });
  const brokerIds = Object.fromEntries(pages.slice(0, 3).map(({ host }, index) => [host, index + 1]));
  const production = { ...watching(pages.slice(0, 3)), brokerIds, limit: { file: 'limit.json' } };
  const config = writeConfig({ clusters: { production, fresh: watching(pages.slice(3)) }, ...more });
  const folder = dirname(config);
  writeFileSync(
    join(folder, 'limit.json'),
    JSON.stringify({ ...PEAK_LIMIT, workload: { ...WORKLOAD, consumerGroups: 0 } }),
  );

  const store = openStore(join(folder, 'data'));
  peaksOf(70, growingPeak, dayOf(Date.now())).forEach((peak) => store.peaks.record('production', peak, PEAK_LIMIT));
  store.limits.activate(storeSearch(store, 'before', 'staging', '4.1.2', {}).id);
  storeSearch(store, 'after', 'staging', '4.4.0', { secondsPerMessage: 12e-7 });
  storeSearch(store, 'odd', ODD_NAME, '</style><script>alert(1)</script>', {});
  store.close();
  return { config, folder, brokerNames: Object.keys(brokerIds), close: () => pages.forEach(({ close }) => close()) };
}
