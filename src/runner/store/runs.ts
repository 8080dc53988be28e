import type { Database } from 'better-sqlite3';
import type { RunAnnotation } from '../../core/api/run-replies';
import type { Span } from '../../core/metrics/isr-share';
import { UsageError } from '../../core/base/failure';
import type { Point } from '../../core/capacity/limit';
import { type Activity, assertResumable, type Run, type RunStatus, type RunWithTrials } from '../../core/testing/run';
import type { Pace } from '../../core/testing/run-plan/plan';
import { describeEarlierEnd } from '../../core/testing/run-words';
import type { WorkerRow } from '../../core/testing/workers';
import { localUser } from '../../system/local-user';
import { durably } from './transactions';
import type { EventStore } from './events';
import { parseStored } from './failures';
import { isThisProcess, THIS_PROCESS } from './owner';
import { mapPage, type Paging, selectPage } from './paging';
import { type RunRecord, toRun } from './run-row';
import type { TrialStore } from './trials';

/** The key that a run was started with, and a digest of what was ordered under it. */
export interface Idempotency {
  key: string;
  digest: string;
}

type NewRun = Pick<Run, 'id' | 'cluster' | 'clusterId' | 'brokerCount' | 'request' | 'startedBy'>;

export class RunStore {
  constructor(
    private readonly db: Database,
    private readonly events: EventStore,
    private readonly trials: TrialStore,
  ) {}

  /** The run belongs to this process, which must call `heartbeat` from now on. */
  create(run: NewRun, { pace, idempotency }: { pace?: Pace; idempotency?: Idempotency } = {}): Run {
    this.db
      .prepare(
        `INSERT INTO runs (id, cluster, cluster_id, broker_count, request, status, started_by, started_at,
           host, pid, heartbeat_at_ms, pace, idempotency_key, order_digest)
         VALUES (@id, @cluster, @clusterId, @brokerCount, @request, 'running', @startedBy, @startedAt,
           @host, @pid, @nowMs, @pace, @key, @digest)`,
      )
      .run({
        ...run,
        ...THIS_PROCESS,
        request: JSON.stringify(run.request),
        startedAt: new Date().toISOString(),
        nowMs: Date.now(),
        pace: pace ? JSON.stringify(pace) : null,
        ...(idempotency ?? { key: null, digest: null }),
      });
    this.events.add({ by: run.startedBy, action: 'start', cluster: run.cluster, runId: run.id });
    return toRun(this.requireRow(run.id));
  }

  /** Makes a run that ended early run again, in this process. Of two that try at once, one is refused. */
  reopen(id: string, by = localUser()): RunWithTrials {
    return durably(this.db, () => {
      const run = toRun(this.requireRow(id));
      assertResumable(run);
      this.db
        .prepare(
          `UPDATE runs SET status = 'running', ended_at = NULL, reason = NULL, activity = NULL, stop_requested = 0,
             host = @host, pid = @pid, heartbeat_at_ms = @nowMs WHERE id = @id`,
        )
        .run({ ...THIS_PROCESS, nowMs: Date.now(), id });
      this.events.add({ by, action: 'resume', cluster: run.cluster, runId: id, detail: describeEarlierEnd(run) });
      return this.require(id);
    });
  }

  get(id: string): RunWithTrials | undefined {
    const row = this.row(id);
    return row && this.withTrials(toRun(row));
  }

  /** For an id that a person gave. */
  require(id: string): RunWithTrials {
    return this.withTrials(toRun(this.requireRow(id)));
  }

  /** Newest first. */
  list({ cluster, limit }: { cluster?: string; limit?: number } = {}): Run[] {
    return this.select(
      'WHERE @cluster IS NULL OR cluster = @cluster ORDER BY rowid DESC LIMIT @limit',
      // To SQLite, a negative limit is none.
      { cluster: cluster ?? null, limit: limit ?? -1 },
    );
  }

  /** When each run on a cluster went on. One that was cut off ended with its last heartbeat. */
  loadedSpans(cluster: string): Span[] {
    return this.loadedDuring(cluster, { fromMs: 0, toMs: Infinity }).map(({ fromMs, toMs }) => ({ fromMs, toMs }));
  }

  loadedDuring(cluster: string, span: Span): Array<Span & { runId: string; startedBy: string }> {
    return this.db
      .prepare<
        [string],
        { id: string; started_by: string; started_at: string; ended_at: string | null; heartbeat_at_ms: number }
      >('SELECT id, started_by, started_at, ended_at, heartbeat_at_ms FROM runs WHERE cluster = ?')
      .all(cluster)
      .map((run) => ({
        runId: run.id,
        startedBy: run.started_by,
        fromMs: Date.parse(run.started_at),
        toMs: run.ended_at ? Date.parse(run.ended_at) : run.heartbeat_at_ms,
      }))
      .filter(({ fromMs, toMs }) => fromMs < span.toMs && toMs >= span.fromMs);
  }

  /** The Grafana annotation that a browser made for a run of release 0.1.0. */
  annotationOf(id: string): RunAnnotation | null {
    const query = 'SELECT id, ended_at AS endedAt FROM annotations WHERE run_id = ? AND id IS NOT NULL';
    return this.db.prepare<[string], RunAnnotation>(query).get(id) ?? null;
  }

  /** When a run on a cluster was last alive, on the wall clock. Null if there has been none. */
  lastAliveMs(cluster: string): number | null {
    const query = 'SELECT max(heartbeat_at_ms) FROM runs WHERE cluster = ?';
    return this.db.prepare<[string], number | null>(query).pluck().get(cluster) ?? null;
  }

  ofStudy(studyId: string): Run[] {
    return this.select("WHERE request ->> '$.study.id' = @studyId ORDER BY rowid", { studyId });
  }

  page(paging: Paging) {
    return mapPage(selectPage<RunRecord>(this.db, 'runs', '*', paging), (row) => this.withTrials(toRun(row)));
  }

  startedWith(key: string): { runId: string; digest: string } | undefined {
    const query = 'SELECT id AS runId, order_digest AS digest FROM runs WHERE idempotency_key = ?';
    return this.db.prepare<[string], { runId: string; digest: string }>(query).get(key);
  }

  /** What tells when a run will end. */
  course(id: string): { pace: Pace | null; stopRequested: boolean } {
    const { pace, stop_requested } = this.requireRow(id);
    return { pace: pace === null ? null : parseStored<Pace>(pace, `run ${id}`), stopRequested: stop_requested !== 0 };
  }

  /** On every cluster, newest first. */
  running(): RunWithTrials[] {
    const unfinished = this.select("WHERE status = 'running' ORDER BY rowid DESC", {});
    return unfinished.filter(({ status }) => status === 'running').map((run) => this.withTrials(run));
  }

  active(cluster: string): RunWithTrials | undefined {
    const unfinished = this.select("WHERE cluster = @cluster AND status = 'running' ORDER BY rowid DESC", { cluster });
    const run = unfinished.find(({ status }) => status === 'running');
    return run && this.withTrials(run);
  }

  /** A process that was taken for dead, and whose run was finished or resumed meanwhile, is told to stop as well. */
  heartbeat(id: string): { stopRequested: boolean } {
    // Not `get`, which returns the row before the commit, and keeps quiet if that fails.
    const [row] = this.db
      .prepare<object, Pick<RunRecord, 'stop_requested'>>(
        `UPDATE runs SET heartbeat_at_ms = @nowMs
         WHERE id = @id AND status = 'running' AND host = @host AND pid = @pid RETURNING stop_requested`,
      )
      .all({ ...THIS_PROCESS, nowMs: Date.now(), id });
    return { stopRequested: row?.stop_requested !== 0 };
  }

  setActivity(id: string, activity: Activity | null): void {
    this.db
      .prepare("UPDATE runs SET activity = ? WHERE id = ? AND status = 'running'")
      .run(activity && JSON.stringify(activity), id);
  }

  setPoints(id: string, points: readonly Point[]): void {
    this.db.prepare('UPDATE runs SET points = ? WHERE id = ?').run(JSON.stringify(points), id);
  }

  /** As last seen, so that any process can show them. */
  setWorkers(id: string, workers: readonly WorkerRow[]): void {
    this.db.prepare('INSERT OR REPLACE INTO workers (run_id, body) VALUES (?, ?)').run(id, JSON.stringify(workers));
  }

  workersOf(id: string): WorkerRow[] {
    const row = this.db.prepare<[string], { body: string }>('SELECT body FROM workers WHERE run_id = ?').get(id);
    return row ? parseStored(row.body, `the workers of run ${id}`) : [];
  }

  /** The run's process learns of it at its next heartbeat. */
  requestStop(id: string, by = localUser()): void {
    durably(this.db, () => {
      const { status, cluster } = toRun(this.requireRow(id));
      const request = this.db.prepare('UPDATE runs SET stop_requested = 1 WHERE id = ? AND NOT stop_requested');
      if (request.run(id).changes > 0 && status === 'running') {
        this.events.add({ by, action: 'stop', cluster, runId: id });
      }
    });
  }

  /** Does nothing to a run that another live process has taken over. */
  finish(id: string, status: Exclude<RunStatus, 'running'>, reason: string | null): void {
    durably(this.db, () => {
      const row = this.requireRow(id);
      if (isThisProcess(row) || toRun(row).status !== 'running') {
        this.db
          .prepare('UPDATE runs SET status = ?, reason = ?, ended_at = ?, activity = NULL WHERE id = ?')
          .run(status, reason, new Date().toISOString(), id);
      }
    });
  }

  private select(clauses: string, parameters: object): Run[] {
    return this.db.prepare<object, RunRecord>(`SELECT * FROM runs ${clauses}`).all(parameters).map(toRun);
  }

  private row(id: string): RunRecord | undefined {
    return this.db.prepare<[string], RunRecord>('SELECT * FROM runs WHERE id = ?').get(id);
  }

  private requireRow(id: string): RunRecord {
    const row = this.row(id);
    if (row === undefined) {
      throw new UsageError('unknown-run', `There is no run "${id}". "kafka-headroom runs list" shows the ids.`);
    }
    return row;
  }

  private withTrials(run: Run): RunWithTrials {
    return { ...run, trials: this.trials.of(run.id) };
  }
}
