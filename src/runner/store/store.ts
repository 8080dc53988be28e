import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { Failure, messageOf } from '../../core/failure';
import { nowMs } from '../clock';
import { AnnotationStore } from './annotations';
import { EventStore } from './events';
import { HistoryStore } from './history';
import { LimitStore } from './limits';
import { migrate, pendingMigrations } from './migrations';
import { PeakStore } from './peaks';
import { RunStore } from './runs';
import { WorkerStore } from './workers';

const BUSY_TIMEOUT_MS = 10_000;

export interface Store {
  runs: RunStore;
  limits: LimitStore;
  events: EventStore;
  annotations: AnnotationStore;
  history: HistoryStore;
  peaks: PeakStore;
  workers: WorkerStore;
  dataDir: string;
  db: Database;
  close(): void;
}

/** With a write-ahead log, `serve` can read while a command writes. */
function enableWriteAheadLog(db: Database): void {
  const deadlineMs = nowMs() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      // When two processes switch a new database at once, SQLite fails one of them without waiting.
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || nowMs() > deadlineMs) {
        throw error;
      }
    }
  }
}

function prepare(db: Database): Store {
  // Before anything is written: this is what refuses a newer database.
  pendingMigrations(db);
  enableWriteAheadLog(db);
  // Commits outlive a crash of the process without waiting for the disk, which a heartbeat cannot afford.
  db.pragma('synchronous = NORMAL');
  db.pragma('foreign_keys = ON');
  migrate(db);
  const events = new EventStore(db);
  return {
    runs: new RunStore(db, events),
    limits: new LimitStore(db, events),
    events,
    annotations: new AnnotationStore(db),
    history: new HistoryStore(db),
    peaks: new PeakStore(db),
    workers: new WorkerStore(db),
    dataDir: dirname(db.name),
    db,
    close: () => void db.close(),
  };
}

/** Creates the folder and the database if need be. Any number of processes on one host may have it open. */
export function openStore(dataDir: string): Store {
  const path = join(dataDir, 'kafka-headroom.db');
  let db: Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true });
    db = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
    return prepare(db);
  } catch (error) {
    db?.close();
    throw error instanceof Failure
      ? error
      : new Failure('store-unavailable', `Cannot open the database ${path}: ${messageOf(error)}. Check dataDir.`);
  }
}
