import { execFileSync } from 'node:child_process';
import type { Admin } from 'kafkajs';
import { type Lab, limitPerBroker } from '../../src/lab/lab';
import { loadableCluster } from '../../src/lab/lasting-lab';
import { createKafka } from '../../src/kafka/client';
import { runCli, spawnCli, writeConfig } from './cli';
import { API_WITH_TOKEN } from './serve';

export const CAP_BYTES_PER_SECOND = 6e6;

/** The true limit per broker of a lab with that cap, at three replicas. */
export const cappedLimit = (consumerGroups: number) =>
  limitPerBroker({ capBytesPerSecond: CAP_BYTES_PER_SECOND, replicationFactor: 3, consumerGroups });

export const QUICK_SEARCH = 'search staging --sizes 1kB --profile quick --skip-ceilings';

/** The lab as the cluster `staging` of a new config file, with a data folder of its own. */
export function stage(lab: Lab, changes: object = {}, env?: NodeJS.ProcessEnv) {
  const config = writeConfig({ api: API_WITH_TOKEN, clusters: { staging: { ...loadableCluster(lab), ...changes } } });
  const argsOf = (line: string) => [...line.split(' '), '--config', config, '--json'];
  return {
    config,
    /** `line` is the command as typed. */
    run: (line: string) => runCli(argsOf(line), { env }),
    start: (line: string) => spawnCli(argsOf(line), { env }),
    /** The latest run, or undefined before the first. */
    async latestRun() {
      const { json } = await runCli(argsOf('runs show staging'));
      return json.error ? undefined : json;
    },
  };
}

export async function withAdmin<T>(
  { bootstrap }: Pick<Lab, 'bootstrap'>,
  use: (admin: Admin) => Promise<T>,
): Promise<T> {
  const admin = createKafka({ bootstrap }).admin();
  await admin.connect();
  return use(admin).finally(() => admin.disconnect());
}

/** Every topic and group whose name starts as a run's do, as an ordinary client sees them. */
export function listOurs(lab: Lab): Promise<string[]> {
  return withAdmin(lab, async (admin) => {
    const groups = (await admin.listGroups()).groups.map((group) => group.groupId);
    return [...(await admin.listTopics()), ...groups].filter((name) => name.startsWith('kafka-headroom')).sort();
  });
}

/** A runner's children are its workers. */
export function workerPids(runnerPid: number): number[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  const rows = table
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/).map(Number));
  return rows.flatMap(([pid = 0, parent]) => (parent === runnerPid ? [pid] : []));
}

/** Lets processes run for only 50 ms in every 600, as on a machine that is far too small. Returns the undo. */
export function starve(pids: number[]): () => void {
  const signal = (name: string) =>
    pids.forEach((pid) => {
      try {
        process.kill(pid, name);
      } catch {
        // It has ended.
      }
    });
  const timer = setInterval(() => {
    signal('SIGSTOP');
    setTimeout(signal, 550, 'SIGCONT');
  }, 600);
  return () => clearInterval(timer);
}
