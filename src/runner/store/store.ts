import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { Failure } from '../../core/failure';
import { AnnotationStore } from './annotations';
import { openDatabase, openEmptyDatabase } from './database';
import { durably } from './durably';
import { EventStore } from './events';
import { cannotOpen, explainSqliteError } from './failures';
import { HistoryStore } from './history';
import { LimitStore } from './limits';
import { PeakStore } from './peaks';
import { ResourceStore } from './resources';
import { RunStore } from './runs';
import { SightingStore } from './sightings';
import { Soundness } from './soundness';
import { TrialStore } from './trials';
import { WorkerStore } from './workers';

const FILE_NAME = 'kafka-headroom.db';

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
    close: () => soundness.close(),
  };
}

/** Creates the folder and the database if need be. Any number of processes on one host may have it open. */
export function openStore(dataDir: string): Store {
  const path = join(dataDir, FILE_NAME);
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
    throw error instanceof Failure ? error : (explainSqliteError(path, error) ?? cannotOpen(path, error));
  }
}

/** For a look that must create nothing: a folder that it made would belong to its user, and not to that of `serve`. */
export function openEmptyStore(dataDir: string): Store {
  try {
    const db = openEmptyDatabase();
    return assemble(db, new Soundness(db, db.name), dataDir);
  } catch (error) {
    throw cannotOpen(join(dataDir, FILE_NAME), error);
  }
}

/** Also true if that cannot be told, so that opening it names the cause. */
export function mayHaveStore(dataDir: string): boolean {
  try {
    return statSync(join(dataDir, FILE_NAME), { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}
