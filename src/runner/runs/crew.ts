import type { RunRequest } from '../../core/run';
import { mostWorkers } from '../launchers/choose';
import type { Launcher } from '../launchers/contract';
import { kubernetesLauncher } from '../launchers/kubernetes';
import { localLauncher } from '../launchers/local';
import { manualLauncher } from '../launchers/manual';
import { sparkLauncher } from '../launchers/spark';
import type { Store } from '../store/store';
import { Fleet } from '../workers/fleet';
import { LOOPBACK_GATE } from '../workers/gate';
import { findGateAddress } from '../workers/gate-address';
import type { Ledger } from './ledger';
import type { Reporter } from './rig';
import type { Site } from './site';

const LIST_MS = 1000;

interface Hire {
  runId: string;
  site: Site;
  store: Store;
  ledger: Ledger;
  request: RunRequest;
  reporter: Reporter;
}

/** Planning has made sure that the config has what the launcher needs. */
function launcherFor({ runId, site: { config }, store, ledger, request, reporter }: Hire): Launcher {
  const { spark, kubernetes, startSeconds } = config.workers;
  switch (request.launcher) {
    case 'local':
      return localLauncher();
    case 'manual':
      return manualLauncher({ dataDir: store.dataDir, runId, confide: reporter.confide });
    case 'spark':
      return sparkLauncher({ ...spark, master: (request.sparkMaster ?? spark.master)!, runId });
    case 'kubernetes':
      return kubernetesLauncher(kubernetes!, {
        runId,
        deadlineSeconds: config.caps.seconds + startSeconds,
        record(name) {
          ledger.record({ kind: 'job', name });
          return () => ledger.forget({ kind: 'job', name });
        },
      });
  }
}

/** A run's fleet, whose workers are listed in the store until `stopListing`. None is started yet. */
export function hireFleet(hire: Hire): { fleet: Fleet; stopListing(): void } {
  const { runId, site, store, request, reporter } = hire;
  const fleet = new Fleet({
    launcher: launcherFor(hire),
    address: async () => (request.launcher === 'local' ? LOOPBACK_GATE : findGateAddress(site.config)),
    count: request.workers,
    mostCount: mostWorkers(site.config, request),
    startSeconds: site.config.workers.startSeconds,
    log: reporter.log,
    waiting: (text) => reporter.activity({ phase: 'preparing', text }),
  });
  const list = () => {
    try {
      store.workers.set(runId, fleet.rows());
    } catch {
      // The run's heartbeat meets the same failure, and ends the run for it.
    }
  };
  const timer = setInterval(list, LIST_MS);
  return { fleet, stopListing: () => (clearInterval(timer), list()) };
}
