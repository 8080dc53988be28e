import type { Database } from 'better-sqlite3';
import { Failure, UsageError } from '../../core/base/failure';
import { type Limit, LIMIT_FORMAT_VERSION, type PendingLimit, type Point } from '../../core/capacity/limit';
import { whyImplausible } from '../../core/capacity/plausibility';
import { awaitsAcceptance } from '../../core/capacity/utilization';
import { localUser } from '../../system/local-user';
import { durably } from './transactions';
import type { EventStore } from './events';
import { damagedRow, parseStored } from './failures';
import { mapPage, type Paging, selectPage } from './paging';

export interface StoredLimit {
  id: number;
  /** The configured name that it was measured on. */
  cluster: string;
  limit: Limit;
  active: boolean;
  /** ISO 8601. */
  createdAt: string;
}

interface LimitRecord {
  id: number;
  cluster: string;
  active: number;
  created_at: string;
  body: string;
}

/** Not the schema of limit files, which may grow stricter than what an earlier version stored. */
function parseLimit(id: number, body: string): Limit {
  const limit = parseStored<Limit>(body, `limit ${id}`);
  if (limit.formatVersion > LIMIT_FORMAT_VERSION) {
    throw new Failure('store-too-new', `Limit ${id} was stored by a newer Kafka Headroom. Upgrade to use it.`);
  }
  const { points } = limit;
  const hasRates = (point?: Point) =>
    Number.isFinite(point?.messagesPerSecond) && Number.isFinite(point?.bytesPerSecond);
  if (!Array.isArray(points) || points.length === 0 || !points.every(hasRates)) {
    throw damagedRow(`limit ${id}`);
  }
  return limit;
}

function toStoredLimit({ id, cluster, active, created_at, body }: LimitRecord): StoredLimit {
  return { id, cluster, limit: parseLimit(id, body), active: active === 1, createdAt: created_at };
}

/** An implausible limit can still be listed and exported, but nothing is judged, planned or compared by it. */
export function believed({ id, cluster, limit }: StoredLimit): Limit {
  const why = whyImplausible(limit);
  if (why) {
    const message = `Limit ${id} of ${cluster} cannot be right. ${why} Search again, or export it, correct it and import it.`;
    throw new Failure('limit-implausible', message);
  }
  return limit;
}

/** The record says which limits are pending: those whose latest decision was to hold them. */
const LATEST_DECISION = `
  SELECT max(id) FROM events WHERE limit_id = limits.id AND action IN ('hold', 'dismiss', 'activate')`;

export class LimitStore {
  constructor(
    private readonly db: Database,
    private readonly events: EventStore,
  ) {}

  /** A new limit is not active. `foundBy` is a run of this store, which an imported limit's `runId` need not be. */
  add(cluster: string, limit: Limit, foundBy?: string): StoredLimit {
    const insert = this.db.prepare('INSERT INTO limits (cluster, created_at, body, found_by) VALUES (?, ?, ?, ?)');
    const { lastInsertRowid } = durably(this.db, () =>
      insert.run(cluster, new Date().toISOString(), JSON.stringify(limit), foundBy ?? null),
    );
    return this.require(Number(lastInsertRowid));
  }

  /** A request that is repeated, because its answer was lost, finds the limit that it has stored. */
  import(cluster: string, limit: Limit, { by, fileName }: { by: string; fileName: string }): StoredLimit {
    return durably(this.db, () => {
      const earlierId = this.db
        .prepare<object, number>(
          `SELECT limits.id FROM limits JOIN events ON limit_id = limits.id
           WHERE limits.id = (SELECT max(id) FROM limits WHERE cluster = @cluster) AND body = @body
             AND action = 'import' AND actor = @by AND detail = @fileName`,
        )
        .pluck()
        .get({ cluster, body: JSON.stringify(limit), by, fileName });
      if (earlierId !== undefined) {
        return this.require(earlierId);
      }
      const added = this.add(cluster, limit);
      this.events.add({ by, action: 'import', cluster, limitId: added.id, detail: fileName });
      return added;
    });
  }

  /** Newest first. */
  list(cluster?: string): StoredLimit[] {
    return this.select('@cluster IS NULL OR cluster = @cluster', { cluster: cluster ?? null });
  }

  page(paging: Paging) {
    return mapPage(selectPage<LimitRecord>(this.db, 'limits', '*', paging), toStoredLimit);
  }

  /** The id of the limit that a run found. */
  foundBy(runId: string): number | null {
    return this.db.prepare<[string], number>('SELECT id FROM limits WHERE found_by = ?').pluck().get(runId) ?? null;
  }

  get(id: number): StoredLimit | undefined {
    return this.select('id = @id', { id })[0];
  }

  /** For an id that a person gave. */
  require(id: number): StoredLimit {
    const stored = this.get(id);
    if (stored === undefined) {
      throw new UsageError('unknown-limit', `There is no limit ${id}. "kafka-headroom limits list" shows the ids.`);
    }
    return stored;
  }

  active(cluster: string): StoredLimit | undefined {
    return this.select('cluster = @cluster AND active', { cluster })[0];
  }

  /** Does not read its record, so that a damaged limit can be replaced. */
  activeId(cluster: string): number | null {
    const select = this.db.prepare<[string], number>('SELECT id FROM limits WHERE cluster = ? AND active');
    return select.pluck().get(cluster) ?? null;
  }

  /** The names that have an active limit. */
  owners(): string[] {
    return this.db.prepare<[], string>('SELECT cluster FROM limits WHERE active').pluck().all();
  }

  /** Newest first. */
  pending(cluster: string): PendingLimit[] {
    return this.held(cluster).map(({ id, reason }) => ({ id, cluster, reason, limit: this.require(id).limit }));
  }

  /** Why a limit is pending. Null if it is not. */
  whyPending({ id, cluster }: StoredLimit): string | null {
    return this.held(cluster).find((held) => held.id === id)?.reason ?? null;
  }

  /** The latest active limit that a person activated or accepted, or that replaced none. */
  vouchedFor(cluster: string): StoredLimit | undefined {
    const select = this.db.prepare<[string], number>(
      `SELECT limits.id FROM limits JOIN events ON limit_id = limits.id
       WHERE limits.cluster = ? AND action = 'activate'
         AND (actor IS NOT 'search ' || found_by OR detail IS NULL
           OR limits.id IN (SELECT limit_id FROM events WHERE action = 'accept'))
       ORDER BY events.id DESC LIMIT 1`,
    );
    const id = select.pluck().get(cluster);
    return id === undefined ? undefined : this.get(id);
  }

  /** A person's choice, which also settles every limit that was pending. */
  activate(id: number, by = localUser()): StoredLimit {
    return durably(this.db, () => {
      const { cluster, active } = this.require(id);
      const stored = this.replaceActive(id, by);
      for (const held of active ? [] : this.held(cluster)) {
        this.dismiss(held.id, by, `in favor of limit ${id}`);
      }
      return stored;
    });
  }

  /** In one step, so that a reader never finds the cluster without a limit. */
  replaceActive(id: number, by: string): StoredLimit {
    return durably(this.db, () => {
      const stored = this.require(id);
      believed(stored);
      const { cluster } = stored;
      const previousId = this.activeId(cluster);
      if (previousId !== id) {
        this.db.prepare('UPDATE limits SET active = 0 WHERE cluster = ? AND active').run(cluster);
        this.db.prepare('UPDATE limits SET active = 1 WHERE id = ?').run(id);
        const detail = previousId ? `in place of limit ${previousId}` : null;
        this.events.add({ by, action: 'activate', cluster, limitId: id, detail });
      }
      return this.require(id);
    });
  }

  /** Makes a limit pending. */
  hold({ id, cluster }: StoredLimit, by: string, reason: string): void {
    this.events.add({ by, action: 'hold', cluster, limitId: id, detail: reason });
  }

  /** A pending limit stops counting, and stays stored. Any other stays as it is. */
  dismiss(id: number, by = localUser(), detail: string | null = null): void {
    durably(this.db, () => {
      const cluster = this.db.prepare<[number], string>('SELECT cluster FROM limits WHERE id = ?').pluck().get(id);
      if (cluster !== undefined && this.held(cluster).some((held) => held.id === id)) {
        this.events.add({ by, action: 'dismiss', cluster, limitId: id, detail });
      }
    });
  }

  /** Vouches for a provisional limit. Any other stays as it is. */
  accept(id: number, by = localUser()): StoredLimit {
    return durably(this.db, () => {
      const { cluster, limit } = this.require(id);
      if (awaitsAcceptance(limit)) {
        const accepted: Limit = { ...limit, acceptedAt: new Date().toISOString() };
        this.db.prepare('UPDATE limits SET body = ? WHERE id = ?').run(JSON.stringify(accepted), id);
        this.events.add({ by, action: 'accept', cluster, limitId: id });
      }
      return this.require(id);
    });
  }

  private held(cluster: string): Array<Pick<PendingLimit, 'id' | 'reason'>> {
    return this.db
      .prepare<[string], Pick<PendingLimit, 'id' | 'reason'>>(
        `SELECT limits.id, detail AS reason FROM limits JOIN events ON events.id = (${LATEST_DECISION})
         WHERE limits.cluster = ? AND action = 'hold' ORDER BY limits.id DESC`,
      )
      .all(cluster);
  }

  private select(condition: string, parameters: object): StoredLimit[] {
    return this.db
      .prepare<object, LimitRecord>(`SELECT * FROM limits WHERE ${condition} ORDER BY id DESC`)
      .all(parameters)
      .map(toStoredLimit);
  }
}
