import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SERIES } from '../../../src/core/cluster/series';
import { openStore } from '../../../src/runner/store/store';
import { type CliOptions, tempFolder } from '../cli';
import { eventually } from '../eventually';
import { startServe, valueOn } from '../serve';
import { congestedTrial, newRun } from '../stored-samples';
import { LIMIT } from '../watched-cluster';

export const DATABASE = 'kafka-headroom.db';
export const QUICK_WATCH = { interval: '500ms', window: '4s' };

export function limitFile(limit: object = LIMIT): { file: string } {
  const file = join(tempFolder(), 'limit.json');
  writeFileSync(file, JSON.stringify(limit));
  return { file };
}

/** A data folder in which `production` has an active limit, and a run with one trial. */
export function usedDataFolder(): string {
  const folder = tempFolder();
  const { runs, trials, limits, close } = openStore(folder);
  runs.create(newRun('4f2a', 'production'));
  trials.add('4f2a', congestedTrial(21));
  runs.finish('4f2a', 'completed', null);
  limits.activate(limits.add('production', LIMIT).id);
  close();
  return folder;
}

/** By file name. The folders beside the database hold only notes and caches. */
export function digestsOf(folder: string): Record<string, string> {
  const digest = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(files.map(({ name }) => [name, digest(name)]));
}

/** `serve`, with questions about its cluster `production`. */
export async function watchProduction(config: string, options?: CliOptions) {
  const runner = await startServe(config, options);
  const cluster = 'production';
  return {
    ...runner,
    /** Waits for a status like this, and gives it. */
    reaches: (expected: object) =>
      eventually(async () => {
        const status = await runner.status(cluster);
        expect(status).toMatchObject(expected);
        return status;
      }),
    exported: async (series: keyof typeof SERIES, labels = {}) =>
      valueOn(await runner.metrics(), SERIES[series].name, { kafka_cluster: cluster, ...labels }),
  };
}

/** Matches a list of problems that has this one. */
export const having = (code: string, message: RegExp) =>
  expect.arrayContaining([expect.objectContaining({ code, message: expect.stringMatching(message) })]);
