import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { outputObject } from '../../core/base/output-schema';
import type { Run } from '../../core/testing/run';
import { durably } from './transactions';
import { isSeenDead } from './owner';
import { type RunRecord, toRun } from './run-row';

export const runArtifactSchema = outputObject(
  {
    id: 'Resource',
    description: 'Something that a run made outside the runner, and that must be removed even after a crash.',
  },
  () => ({
    kind: z.enum(['job', 'topic', 'group', 'lock']),
    name: z.string(),
  }),
);
export type RunArtifact = z.infer<typeof runArtifactSchema>;

export interface Leftovers {
  run: Run;
  artifacts: RunArtifact[];
  /** Its heartbeats have only stopped arriving, as they do from a replica that is cut off. */
  mayLive: boolean;
}

/** Their table is `resources`, which has nothing to do with the resources of a broker. */
export class ArtifactStore {
  constructor(private readonly db: Database) {}

  /** Call it before creating the artifact, so that no crash can fall between the two. */
  record(runId: string, { kind, name }: RunArtifact): void {
    const insert = this.db.prepare('INSERT OR IGNORE INTO resources (run_id, kind, name) VALUES (?, ?, ?)');
    durably(this.db, () => insert.run(runId, kind, name));
  }

  forget(runId: string, { kind, name }: RunArtifact): void {
    this.db.prepare('DELETE FROM resources WHERE run_id = ? AND kind = ? AND name = ?').run(runId, kind, name);
  }

  /** In the order that they were recorded. */
  of(runId: string): RunArtifact[] {
    return this.db
      .prepare<[string], RunArtifact>('SELECT kind, name FROM resources WHERE run_id = ? ORDER BY rowid')
      .all(runId);
  }

  /** What runs that are no longer running have left behind. */
  leftovers(): Leftovers[] {
    // One snapshot, or a run that is resumed in between would give its new topics.
    const read = this.db.transaction(() =>
      this.db
        .prepare<[], RunRecord>('SELECT * FROM runs WHERE id IN (SELECT run_id FROM resources) ORDER BY rowid')
        .all()
        .map((row) => ({ run: toRun(row), mayLive: row.status === 'running' && !isSeenDead(row) }))
        .filter(({ run }) => run.status !== 'running')
        .map((left) => ({ ...left, artifacts: this.of(left.run.id) })),
    );
    return read();
  }
}
