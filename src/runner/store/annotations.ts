import type { Database } from 'better-sqlite3';
import type { RunAnnotation } from '../../core/api/run-replies';

const CLAIM_LAPSES_MS = 60_000;
/** An annotation that cannot be closed, as one that was deleted in Grafana, is not offered forever. */
const MOST_TO_CLOSE = 10;

/** Which Grafana annotation marks which run. Browsers make them, because the runner cannot reach Grafana. */
export class AnnotationStore {
  constructor(private readonly db: Database) {}

  of(runId: string): RunAnnotation | null {
    const query = 'SELECT id, ended_at AS endedAt FROM annotations WHERE run_id = ? AND id IS NOT NULL';
    return this.db.prepare<[string], RunAnnotation>(query).get(runId) ?? null;
  }

  /** True for one caller at a time, and for none once the annotation exists. */
  claim(runId: string): boolean {
    const claim = this.db.prepare(
      `INSERT INTO annotations (run_id, claimed_at_ms) VALUES (@runId, @nowMs)
       ON CONFLICT DO UPDATE SET claimed_at_ms = @nowMs WHERE id IS NULL AND claimed_at_ms < @nowMs - ${CLAIM_LAPSES_MS}`,
    );
    return claim.run({ runId, nowMs: Date.now() }).changes > 0;
  }

  /** The first id stays. False if this is another. */
  save(runId: string, { id, endedAt }: RunAnnotation): boolean {
    const save = this.db.prepare(
      `INSERT INTO annotations (run_id, claimed_at_ms, id, ended_at) VALUES (@runId, 0, @id, @endedAt)
       ON CONFLICT DO UPDATE SET id = @id, ended_at = @endedAt WHERE id IS NULL OR id = @id`,
    );
    return save.run({ runId, id, endedAt }).changes > 0;
  }

  /** The runs whose annotation may be out of date, newest first. One whose process died has no stored end. */
  runsToCheck(): string[] {
    return this.db
      .prepare<[], string>(
        `SELECT run_id FROM annotations JOIN runs ON runs.id = run_id
         WHERE annotations.id IS NOT NULL AND (annotations.ended_at IS NULL OR annotations.ended_at IS NOT runs.ended_at)
         ORDER BY runs.rowid DESC LIMIT ${MOST_TO_CLOSE}`,
      )
      .pluck()
      .all();
  }
}
