import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { Failure, messageOf } from '../../core/failure';
import { AnnotationStore } from './annotations';
import { openDatabase } from './database';
import { durably } from './durably';
import { EventStore } from './events';
import { explainSqliteError, UNAVAILABLE } from './failures';
import { HistoryStore } from './history';
import { LimitStore } from './limits';
import { PeakStore } from './peaks';
import { ResourceStore } from './resources';
import { RunStore } from './runs';
import { SightingStore } from './sightings';
import { Soundness } from './soundness';
import { TrialStore } from './trials';
import { WorkerStore } from './workers';

export interface Store {
  runs: RunStore;
  trials: TrialStore;
  resources: ResourceStore;
  limits: LimitStore;
  events: EventStore;
  annotations: AnnotationStore;
  history: HistoryStore;
  peaks: PeakStore;
  sightings: SightingStore;
  workers: WorkerStore;
  dataDir: string;
  db: Database;
  /** Makes the writes one transaction, which outlives a power cut. */
  durably<T>(write: () => T): T;
  /** Why it can only be read, or null. */
  fault(): Failure | null;
  /** Checks the file anew, which can give it a fault. */
  verify(): void;
  close(): void;
}

function assemble(db: Database, soundness: Soundness, dataDir: string): Store {
  const events = new EventStore(db);
  const trials = new TrialStore(db);
  return {
    runs: soundness.guard(new RunStore(db, events, trials)),
    trials: soundness.guard(trials),
    resources: soundness.guard(new ResourceStore(db)),
    limits: soundness.guard(new LimitStore(db, events)),
    events: soundness.guard(events),
    annotations: soundness.guard(new AnnotationStore(db)),
    history: soundness.guard(new HistoryStore(db)),
    peaks: soundness.guard(new PeakStore(db)),
    sightings: soundness.guard(new SightingStore(db)),
    workers: soundness.guard(new WorkerStore(db)),
    dataDir,
    db,
    durably: (write) => soundness.explaining(() => durably(db, write)),
    fault: () => soundness.fault,
    verify: () => soundness.verify(),
    close: () => void db.close(),
  };
}

/** Creates the folder and the database if need be. Any number of processes on one host may have it open. */
export function openStore(dataDir: string): Store {
  const path = join(dataDir, 'kafka-headroom.db');
  let db: Database | undefined;
  try {
    const opened = openDatabase(path);
    db = opened.db;
    const soundness = new Soundness(db, path);
    if (opened.fault) {
      soundness.stopWriting(opened.fault);
    }
    return assemble(db, soundness, dataDir);
  } catch (error) {
    db?.close();
    throw error instanceof Failure
      ? error
      : (explainSqliteError(path, error) ??
          new Failure(UNAVAILABLE, `Cannot open the database ${path}: ${messageOf(error)}. Check dataDir.`));
  }
}
