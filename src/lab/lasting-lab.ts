import { setTimeout as sleep } from 'node:timers/promises';
import type { Defer } from './interrupt';
import { startLab, type Lab, type LabOptions } from './lab';

const HEALTH_CHECK_MS = 1000;

/** A lab for a command: the command does not exit until it is gone, even if start-up was cut short. */
export function startLastingLab(options: LabOptions, defer: Defer): Promise<Lab> {
  const starting = startLab(options);
  defer(() =>
    starting.then(
      (lab) => lab.stop(),
      () => undefined,
    ),
  );
  return starting;
}

/** Never resolves. Rejects when one of the checks throws. */
export async function untilFailure(...checks: Array<() => void>): Promise<never> {
  for (;;) {
    await sleep(HEALTH_CHECK_MS);
    checks.forEach((check) => check());
  }
}

/** The lab as a cluster of the runner's config file, offered for load tests. */
export function loadableCluster({ bootstrap, exporters, clusterId }: Lab) {
  return { bootstrap, metrics: { exporters }, hardware: { sharedDisk: true }, allowLoadTests: clusterId };
}
