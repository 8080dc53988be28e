import type { Database } from 'better-sqlite3';
import type { AuditEvent } from '../../core/api/run-replies';
import type { Span } from '../../core/metrics/isr-share';
import { type Paging, selectPage } from './paging';

const COLUMNS = 'at, actor AS "by", action, cluster, run_id AS runId, limit_id AS limitId, detail';
/** Enough to tell a run's or a limit's story. The whole record can be paged through. */
const MOST_SHOWN = 50;

/** The record of who did what. Nothing is ever taken out of it. */
export class EventStore {
  constructor(private readonly db: Database) {}

  add(event: Pick<AuditEvent, 'by' | 'action' | 'cluster'> & Partial<AuditEvent>): void {
    this.db
      .prepare(
        `INSERT INTO events (at, actor, action, cluster, run_id, limit_id, detail)
         VALUES (@at, @by, @action, @cluster, @runId, @limitId, @detail)`,
      )
      .run({ at: new Date().toISOString(), runId: null, limitId: null, detail: null, ...event });
  }

  page(paging: Paging) {
    return selectPage<AuditEvent>(this.db, 'events', COLUMNS, paging);
  }

  activationsDuring(cluster: string, { fromMs, toMs }: Span): AuditEvent[] {
    return this.db
      .prepare<unknown[], AuditEvent>(
        `SELECT ${COLUMNS} FROM events WHERE cluster = ? AND action = 'activate' AND unixepoch(at) BETWEEN ? AND ?`,
      )
      .all(cluster, fromMs / 1000, toMs / 1000);
  }

  /** Newest first. */
  about(column: 'run_id' | 'limit_id', id: string | number): AuditEvent[] {
    return this.db
      .prepare<unknown[], AuditEvent>(`SELECT ${COLUMNS} FROM events WHERE ${column} = ? ORDER BY id DESC LIMIT ?`)
      .all(id, MOST_SHOWN);
  }
}
