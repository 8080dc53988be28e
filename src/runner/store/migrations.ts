import type { Database } from 'better-sqlite3';
import { Failure } from '../../core/base/failure';
import { repairFalsePeaks } from './false-peaks';

type Migration = string | ((db: Database) => void);

/** A database's version is the number of these that it has had. Append only: released ones have run already. */
const MIGRATIONS: readonly Migration[] = [
  `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    cluster TEXT NOT NULL,
    cluster_id TEXT NOT NULL,
    broker_count INTEGER NOT NULL,
    request TEXT NOT NULL,
    status TEXT NOT NULL,
    started_by TEXT NOT NULL,
    started_at TEXT NOT NULL,
    ended_at TEXT,
    reason TEXT,
    activity TEXT,
    points TEXT NOT NULL DEFAULT '[]',
    host TEXT NOT NULL,
    pid INTEGER NOT NULL,
    heartbeat_at_ms INTEGER NOT NULL,
    stop_requested INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX runs_by_cluster ON runs (cluster, status);

  CREATE TABLE trials (id INTEGER PRIMARY KEY, run_id TEXT NOT NULL REFERENCES runs, body TEXT NOT NULL) STRICT;
  CREATE INDEX trials_by_run ON trials (run_id);

  CREATE TABLE probes (id INTEGER PRIMARY KEY, run_id TEXT NOT NULL REFERENCES runs, body TEXT NOT NULL) STRICT;
  CREATE INDEX probes_by_run ON probes (run_id);

  CREATE TABLE resources (
    run_id TEXT NOT NULL REFERENCES runs,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (run_id, kind, name)
  ) STRICT;

  CREATE TABLE limits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    cluster TEXT NOT NULL,
    active INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX one_active_limit ON limits (cluster) WHERE active;
  `,
  `
  CREATE TABLE sightings (
    cluster TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    is_broker INTEGER NOT NULL,
    seen_at_ms INTEGER NOT NULL,
    PRIMARY KEY (cluster, source, name)
  ) STRICT;
  `,
  `
  ALTER TABLE runs ADD COLUMN pace TEXT;
  ALTER TABLE runs ADD COLUMN idempotency_key TEXT;
  ALTER TABLE runs ADD COLUMN order_digest TEXT;
  CREATE UNIQUE INDEX one_run_for_a_key ON runs (idempotency_key);
  CREATE INDEX running_runs ON runs (status) WHERE status = 'running';

  ALTER TABLE limits ADD COLUMN found_by TEXT;
  CREATE INDEX limits_by_run ON limits (found_by);

  CREATE TABLE annotations (
    run_id TEXT PRIMARY KEY REFERENCES runs,
    claimed_at_ms INTEGER NOT NULL,
    id INTEGER,
    ended_at TEXT
  ) STRICT;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    cluster TEXT NOT NULL,
    run_id TEXT,
    limit_id INTEGER,
    detail TEXT
  ) STRICT;
  CREATE INDEX events_by_run ON events (run_id);
  CREATE INDEX events_by_limit ON events (limit_id);

  CREATE TABLE history (
    cluster TEXT NOT NULL,
    slot_ms INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    messages REAL,
    bytes REAL,
    brokers INTEGER,
    utilization REAL,
    handler_idle REAL,
    isr_shrunk REAL,
    PRIMARY KEY (cluster, slot_ms, at_ms)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  CREATE TABLE daily_peaks (
    cluster TEXT NOT NULL,
    day INTEGER NOT NULL,
    brokers INTEGER NOT NULL,
    hours INTEGER NOT NULL,
    messages REAL NOT NULL,
    bytes REAL NOT NULL,
    bytes_out REAL,
    batches REAL,
    PRIMARY KEY (cluster, day)
  ) STRICT, WITHOUT ROWID;
  `,
  `
  CREATE TABLE workers (run_id TEXT PRIMARY KEY REFERENCES runs, body TEXT NOT NULL) STRICT;
  `,
  `
  ALTER TABLE history RENAME TO history_by_column;
  CREATE TABLE history (
    cluster TEXT NOT NULL,
    slot_ms INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    figures TEXT NOT NULL,
    PRIMARY KEY (cluster, slot_ms, at_ms)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO history
    SELECT cluster, slot_ms, at_ms, json_of_numbers(
      'messagesPerSecond bytesPerSecond brokerCount utilization handlerIdleRatio isrShrunkShare',
      messages, bytes, brokers, utilization, handler_idle, isr_shrunk
    ) FROM history_by_column;
  DROP TABLE history_by_column;

  ALTER TABLE daily_peaks RENAME TO daily_peaks_by_column;
  CREATE TABLE daily_peaks (
    cluster TEXT NOT NULL,
    day INTEGER NOT NULL,
    brokers INTEGER NOT NULL,
    hours INTEGER NOT NULL,
    figures TEXT NOT NULL,
    PRIMARY KEY (cluster, day)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO daily_peaks
    SELECT cluster, day, brokers, hours, json_of_numbers(
      'messagesPerSecond bytesPerSecond bytesOutPerSecond batchesPerSecond', messages, bytes, bytes_out, batches
    ) FROM daily_peaks_by_column;
  DROP TABLE daily_peaks_by_column;
  `,
  repairFalsePeaks,
];

export const DATABASE_VERSION = MIGRATIONS.length;

/** For migrations, since SQLite's own json_object may round a number. The names are apart by spaces. Nulls are left out. */
function jsonOfNumbers(names: string, ...values: Array<number | null>): string {
  const object: Record<string, number | undefined> = {};
  names.split(' ').forEach((name, index) => (object[name] = values[index] ?? undefined));
  return JSON.stringify(object);
}

export const versionOf = (db: Database) => db.pragma('user_version', { simple: true }) as number;

/** Only reads, so a database from a newer version is refused unchanged. */
export function pendingMigrations(db: Database, migrations = MIGRATIONS): readonly Migration[] {
  const version = versionOf(db);
  if (version > migrations.length) {
    throw new Failure(
      'store-too-new',
      `${db.name} was written by a newer Kafka Headroom (database version ${version}; this one knows up to ${migrations.length}). Upgrade, or set another dataDir.`,
    );
  }
  return migrations.slice(version);
}

/** All pending migrations are applied, or none. */
export function migrate(db: Database, migrations = MIGRATIONS): void {
  if (pendingMigrations(db, migrations).length === 0) {
    return;
  }
  db.function('json_of_numbers', { varargs: true }, jsonOfNumbers);
  db.transaction(() => {
    pendingMigrations(db, migrations).forEach((step) => (typeof step === 'string' ? db.exec(step) : step(db)));
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
