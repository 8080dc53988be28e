import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { RESOURCE_PREFIX } from '../../../core/base/resource-prefix';
import { isGone, isThisProcess } from '../owner';
import type { RunRecord } from '../run-row';

/**
 * Of two copies of a run the higher wins, number by number: how often it was resumed, whether it has ended, whether this
 * is the process that runs it, its heartbeat, and how far its annotation has come.
 */
const versionSchema = z.array(z.number()).length(5);
type Version = z.infer<typeof versionSchema>;

export const runsOutlineSchema = z.record(z.string(), z.object({ version: versionSchema, measured: z.int() }));
type Outline = z.infer<typeof runsOutlineSchema>;

const rowSchema = z.record(z.string(), z.union([z.string(), z.number(), z.null()]));
type Row = z.infer<typeof rowSchema>;

export const runCopySchema = z.object({
  id: z.string(),
  version: versionSchema,
  run: rowSchema,
  /** Left out if the asker has them all. */
  measurements: z.object({ trials: z.array(z.string()), probes: z.array(z.string()) }).optional(),
  artifacts: z.array(z.object({ kind: z.string(), name: z.string() })),
  workers: rowSchema.optional(),
  annotation: rowSchema.optional(),
});
type RunCopy = z.infer<typeof runCopySchema>;

/** The runs that were asked to stop, each with how often it had been resumed by then. */
export const stopsSchema = z.record(z.string(), z.number());

const OUTLINE = `
  SELECT runs.id, status, host, pid, heartbeat_at_ms, stop_requested,
    (SELECT count(*) FROM events WHERE run_id = runs.id AND action = 'resume') AS resumed,
    (SELECT count(*) FROM trials WHERE run_id = runs.id) + (SELECT count(*) FROM probes WHERE run_id = runs.id) AS measured,
    CASE WHEN annotations.id IS NULL THEN 0 WHEN annotations.ended_at IS runs.ended_at THEN 2 ELSE 1 END AS annotated
  FROM runs LEFT JOIN annotations ON annotations.run_id = runs.id`;

type OutlineRow = RunRecord & Record<'resumed' | 'measured' | 'annotated', number>;

function versionOf(row: OutlineRow): Version {
  const { resumed, status, heartbeat_at_ms, annotated } = row;
  const isRunHere = status === 'running' && isThisProcess(row) && !isGone(row, heartbeat_at_ms);
  return [resumed, Number(status !== 'running'), Number(isRunHere), heartbeat_at_ms, annotated];
}

function isNewer(version: Version, than: Version | undefined): boolean {
  const at = version.findIndex((number, index) => number !== than?.[index]);
  return than === undefined || (at >= 0 && version[at]! > than[at]!);
}

/** Whatever is recorded gets deleted after a crash, so another runner's word is taken only for a name of ours. */
const isOurs = ({ kind, name }: RunCopy['artifacts'][number]) => kind === 'lock' || name.includes(RESOURCE_PREFIX);

/** Runs, as they go from one runner to another. Call each method inside a transaction. */
export class RunCopier {
  constructor(private readonly db: Database) {}

  outline(): Outline {
    return Object.fromEntries(this.rows().map((row) => [row.id, { version: versionOf(row), measured: row.measured }]));
  }

  /** Up to `most` of those that the asker lacks or has an older copy of, oldest first. */
  copiesFor(outline: Outline, most: number) {
    const rows = this.rows();
    const newer = rows.filter((row) => isNewer(versionOf(row), outline[row.id]?.version));
    const stopping = rows.filter(({ status, stop_requested }) => status === 'running' && stop_requested);
    return {
      runs: newer.slice(0, most).map((row) => this.copyOf(row, outline[row.id])),
      stops: Object.fromEntries(stopping.map(({ id, resumed }) => [id, resumed])),
      hasMore: newer.length > most,
    };
  }

  /** It is held against the run as it is now, which may have gone on since the question was asked. */
  take({ id, version, run, measurements, artifacts, workers, annotation }: RunCopy): void {
    const { db } = this;
    const mine = this.row(id);
    if (!isNewer(version, mine && versionOf(mine))) {
      return;
    }
    // Two runners that were apart may each have started a run for one key.
    const rival = db.prepare('SELECT 1 FROM runs WHERE idempotency_key = ? AND id != ?').get(run.idempotency_key, id);
    const isStopping = mine?.stop_requested && mine.resumed === version[0];
    this.upsert('runs', {
      ...run,
      id,
      ...(rival ? { idempotency_key: null } : {}),
      ...(isStopping && { stop_requested: 1 }),
    });
    for (const [table, bodies] of Object.entries(measurements ?? {})) {
      db.prepare(`DELETE FROM ${table} WHERE run_id = ?`).run(id);
      const add = db.prepare(`INSERT INTO ${table} (run_id, body) VALUES (?, ?)`);
      bodies.forEach((body) => add.run(id, body));
    }
    db.prepare('DELETE FROM resources WHERE run_id = ?').run(id);
    artifacts.filter(isOurs).forEach((artifact) => this.upsert('resources', { ...artifact, run_id: id }));
    if (workers) {
      this.upsert('workers', { ...workers, run_id: id });
    }
    if (annotation) {
      this.upsert('annotations', { ...annotation, run_id: id });
    }
  }

  /** A request to stop goes both ways, since it may have reached a runner that only has a copy. */
  takeStops(stops: z.infer<typeof stopsSchema>): void {
    for (const [id, resumed] of Object.entries(stops)) {
      if (this.row(id)?.resumed === resumed) {
        this.db.prepare('UPDATE runs SET stop_requested = 1 WHERE id = ? AND NOT stop_requested').run(id);
      }
    }
  }

  private copyOf(row: OutlineRow, theirs: Outline[string] | undefined): RunCopy {
    const select = <Result>(query: string) => this.db.prepare<[string], Result>(query);
    const { id, resumed, measured } = row;
    const bodies = (table: string) =>
      select<string>(`SELECT body FROM ${table} WHERE run_id = ? ORDER BY id`).pluck().all(id);
    const hasAll = theirs?.version[0] === resumed && theirs.measured === measured;
    return {
      id,
      version: versionOf(row),
      run: select<Row>('SELECT * FROM runs WHERE id = ?').get(id)!,
      measurements: hasAll ? undefined : { trials: bodies('trials'), probes: bodies('probes') },
      artifacts: select<RunCopy['artifacts'][number]>(
        'SELECT kind, name FROM resources WHERE run_id = ? ORDER BY rowid',
      ).all(id),
      workers: select<Row>('SELECT * FROM workers WHERE run_id = ?').get(id),
      annotation: select<Row>('SELECT * FROM annotations WHERE run_id = ? AND id IS NOT NULL').get(id),
    };
  }

  /** The columns' names come from this database, and never from the copy. A row that is there keeps its place. */
  private upsert(table: string, row: Row): void {
    const columns = (this.db.pragma(`table_info(${table})`) as Array<{ name: string }>).map(({ name }) => name);
    const [values, changes] = [columns.map((name) => `@${name}`), columns.map((name) => `${name} = @${name}`)];
    this.db
      .prepare(`INSERT INTO ${table} VALUES (${values.join()}) ON CONFLICT DO UPDATE SET ${changes.join()}`)
      .run(row);
  }

  private rows(): OutlineRow[] {
    return this.db.prepare<[], OutlineRow>(`${OUTLINE} ORDER BY runs.rowid`).all();
  }

  private row(id: string): OutlineRow | undefined {
    return this.db.prepare<[string], OutlineRow>(`${OUTLINE} WHERE runs.id = ?`).get(id);
  }
}
