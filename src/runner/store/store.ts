import type { Database } from 'better-sqlite3';
import { Failure } from '../../core/base/failure';
import { addToInventory, databasePath } from './data-folder';
import { type OpenDatabase, openEmptyDatabase, openToRead, openToWrite } from './database';
import { durably, LOCK_PATIENCE_MS } from './transactions';
import { EventStore } from './events';
import { cannotOpen, explainSqliteError } from './failures';
import { HistoryStore } from './history';
import { LimitStore } from './limits';
import { PeakStore } from './peaks';
import { PastCopier } from './replication/past';
import { RecordCopier } from './replication/records';
import { ArtifactStore } from './artifacts';
import { RunStore } from './runs';
import { SightingStore } from './sightings';
import { IntegrityGuard } from './integrity';
import { TrialStore } from './trials';

export interface Store {
  runs: RunStore;
  trials: TrialStore;
  artifacts: ArtifactStore;
  limits: LimitStore;
  events: EventStore;
  history: Pick<HistoryStore, 'read' | 'record'>;
  peaks: Pick<PeakStore, 'read' | 'record'>;
  sightings: SightingStore;
  /** These two are for replicas. */
  records: RecordCopier;
  past: PastCopier;
  dataDir: string;
  db: Database;
  /** Where the database was backed up, if opening it upgraded it. */
  backup: string | null;
  /** Makes the writes one transaction, which outlives a power cut. */
  durably<T>(write: () => T): T;
  /** Why it can only be read, or null. */
  fault(): Failure | null;
  /** Checks the file anew, which can give it a fault. */
  verify(): void;
  /**
   * Notes beside the database which clusters have a limit, so that its loss shows. It also moves the write-ahead log into
   * the file, since losing the log alone would bring back an earlier limit unseen. Opening and closing do both too.
   */
  secureLimits(): void;
  close(): void;
}

/** The history and the daily peaks, wherever a cluster's are. Only the latest cluster's copy is kept. */
function pastStores({ db, fault, pastOf }: OpenDatabase): Pick<Store, 'history' | 'peaks'> {
  const storesOn = (source: Database) => ({ history: new HistoryStore(source), peaks: new PeakStore(source) });
  const own = storesOn(db);
  if (!pastOf) {
    return own;
  }
  let latest: { cluster: string; copy: Database } | undefined;
  const of = (cluster: string) => {
    if (latest?.cluster !== cluster) {
      const copy = pastOf(cluster);
      latest?.copy.close();
      latest = { cluster, copy };
    }
    return storesOn(latest.copy);
  };
  return {
    history: {
      read(...args) {
        // This is a `serve` that waits to upgrade. A copy for each of its viewers' charts would stop the watching.
        if (fault) {
          throw fault;
        }
        return of(args[0]).history.read(...args);
      },
      record: (...args) => own.history.record(...args),
    },
    peaks: { read: (...args) => of(args[0]).peaks.read(...args), record: (...args) => own.peaks.record(...args) },
  };
}

function assemble(opened: OpenDatabase, dataDir: string, { writes }: { writes: boolean }): Store {
  const { db, fault, backup = null } = opened;
  const integrity = new IntegrityGuard(db, databasePath(dataDir));
  if (fault) {
    integrity.stopWriting(fault);
  }
  const events = new EventStore(db);
  const trials = new TrialStore(db);
  const limits = new LimitStore(db, events);
  const { history, peaks } = pastStores(opened);
  const secureLimits = () => {
    try {
      // A file that was cut or replaced must not be written to.
      if (writes) {
        integrity.verify();
      }
      if (writes && !integrity.fault) {
        addToInventory(dataDir, limits.owners());
        db.pragma('wal_checkpoint(PASSIVE)');
      }
    } catch {
      // What stops this stops the database's own writes too, and those tell of it.
    }
  };
  secureLimits();
  return {
    runs: integrity.guard(new RunStore(db, events, trials)),
    trials: integrity.guard(trials),
    artifacts: integrity.guard(new ArtifactStore(db)),
    limits: integrity.guard(limits),
    events: integrity.guard(events),
    history: integrity.guard(history),
    peaks: integrity.guard(peaks),
    sightings: integrity.guard(new SightingStore(db)),
    records: integrity.guard(new RecordCopier(db)),
    past: integrity.guard(new PastCopier(db)),
    dataDir,
    db,
    backup,
    durably: (write) => integrity.explaining(() => durably(db, write)),
    fault: () => integrity.fault,
    verify: () => integrity.verify(),
    secureLimits,
    close() {
      secureLimits();
      integrity.close();
    },
  };
}

function open(dataDir: string, how: (path: string) => OpenDatabase, use: { writes: boolean }): Store {
  const path = databasePath(dataDir);
  let opened: OpenDatabase | undefined;
  try {
    return assemble((opened = how(path)), dataDir, use);
  } catch (error) {
    opened?.db.close();
    throw error instanceof Failure
      ? error
      : (opened?.fault ?? explainSqliteError(path, error) ?? cannotOpen(path, error));
  }
}

/**
 * Creates the folder and the database if need be, and upgrades an older one. Any number of processes on one host may
 * have it open. Each use blocks for up to `lockWaitMs` while another holds the lock, and then throws StoreLocked.
 */
export function openStore(dataDir: string, lockWaitMs = LOCK_PATIENCE_MS): Store {
  return open(dataDir, (path) => openToWrite(path, lockWaitMs), { writes: true });
}

/** Leaves the data folder as it is, and makes none: that would belong to this user, and not to the one of `serve`. */
export function openStoreToRead(dataDir: string): Store {
  return open(dataDir, (path) => openToRead(path, LOCK_PATIENCE_MS), { writes: false });
}

/** For a look that has no data folder. */
export function openEmptyStore(dataDir = '.'): Store {
  return open(dataDir, () => ({ db: openEmptyDatabase(), fault: null }), { writes: false });
}

export const describeUpgrade = (backup: string) =>
  `The database was upgraded, and older versions now refuse it. Its backup from before is ${backup}`;
