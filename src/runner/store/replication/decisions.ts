import { createHash } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { type Decisions, decisionsSchema, type EventEntry, type LimitEntry, mergeDecisions } from './merge-decisions';

/** `bodies` has true for a limit that was accepted, which is the only way in which one changes. */
export const decisionsOutlineSchema = z.object({ digest: z.string(), bodies: z.record(z.string(), z.boolean()) });
type Outline = z.infer<typeof decisionsOutlineSchema>;

/** With the bodies that the asker lacks, by key. */
export const decisionsCopySchema = decisionsSchema.extend({ bodies: z.record(z.string(), z.string()) });
type Copy = z.infer<typeof decisionsCopySchema>;

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** Two rows that are alike to the millisecond are told apart by their order. */
function keyMaker() {
  const counts = new Map<string, number>();
  return (content: unknown) => {
    const digest = digestOf(content).slice(0, 16);
    counts.set(digest, (counts.get(digest) ?? 0) + 1);
    return `${digest}.${counts.get(digest)}`;
  };
}

/** How many entries two lists have alike at their beginning. */
function sharedLength<Entry>(one: Entry[], other: Entry[], isAlike: (a: Entry, b: Entry) => boolean): number {
  const at = one.findIndex((entry, index) => index >= other.length || !isAlike(entry, other[index]!));
  return at < 0 ? one.length : at;
}

/** The limits and the events, as they go from one runner to another. Call each method inside a transaction. */
export class DecisionCopier {
  private known: { stamp: string; decisions: Decisions; outline: Outline } | undefined;

  constructor(private readonly db: Database) {}

  outline(): Outline {
    return this.current().outline;
  }

  /** Null if the asker has the same. */
  copyFor({ digest, bodies: theirs }: Outline): Copy | null {
    const { decisions, outline } = this.current();
    if (digest === outline.digest) {
      return null;
    }
    const lacking = decisions.limits.filter(
      ({ key }) => theirs[key] === undefined || (outline.bodies[key] && !theirs[key]),
    );
    return { ...decisions, bodies: Object.fromEntries(lacking.map(({ key, id }) => [key, this.bodyOf(id)])) };
  }

  /** Gives how many limits had to take another id. */
  take({ bodies, ...theirs }: Copy): number {
    const { db } = this;
    const { decisions: mine } = this.current();
    const { limits, events } = mergeDecisions(mine, theirs);
    const myIds = new Map(mine.limits.map(({ key, id }) => [key, id]));
    const ids = new Map(limits.map(({ key, id }) => [key, id]));
    const hasMoved = (key: string | null) => key !== null && myIds.has(key) && myIds.get(key) !== ids.get(key);
    this.known = undefined;

    const written = limits
      .filter(({ key }) => key in bodies || hasMoved(key))
      .map((limit) => ({ ...limit, body: bodies[limit.key] ?? this.bodyOf(myIds.get(limit.key)!) }));
    written.forEach(({ key }) => db.prepare('DELETE FROM limits WHERE id = ?').run(myIds.get(key) ?? 0));
    const addLimit = db.prepare(
      'INSERT INTO limits (id, cluster, created_at, body, found_by) VALUES (@id, @cluster, @createdAt, @body, @foundBy)',
    );
    written.forEach((limit) => addLimit.run(limit));
    const activeIds = JSON.stringify(limits.filter(({ isActive }) => isActive).map(({ id }) => id));
    db.prepare('UPDATE limits SET active = 0 WHERE active AND id NOT IN (SELECT value FROM json_each(?))').run(
      activeIds,
    );
    db.prepare('UPDATE limits SET active = 1 WHERE NOT active AND id IN (SELECT value FROM json_each(?))').run(
      activeIds,
    );

    const staying = sharedLength(mine.events, events, (a, b) => a.key === b.key && !hasMoved(a.limitKey));
    db.prepare('DELETE FROM events WHERE id IN (SELECT id FROM events ORDER BY id LIMIT -1 OFFSET ?)').run(staying);
    const addEvent = db.prepare(
      `INSERT INTO events (at, actor, action, cluster, run_id, limit_id, detail)
       VALUES (@at, @actor, @action, @cluster, @runId, @limitId, @detail)`,
    );
    events
      .slice(staying)
      .forEach((event) => addEvent.run({ ...event, limitId: ids.get(event.limitKey ?? '') ?? null }));
    return mine.limits.filter(({ key }) => hasMoved(key)).length;
  }

  /** Everything else only adds rows to these tables, and records an event for each change of a limit. */
  private current() {
    const query = 'SELECT (SELECT max(id) FROM limits), (SELECT max(id) FROM events)';
    const stamp = String(this.db.prepare(query).raw().get());
    if (this.known?.stamp !== stamp) {
      const decisions = this.read();
      const accepted = new Set(decisions.events.filter(({ action }) => action === 'accept').map((one) => one.limitKey));
      const bodies = Object.fromEntries(decisions.limits.map(({ key }) => [key, accepted.has(key)]));
      this.known = { stamp, decisions, outline: { digest: digestOf(decisions), bodies } };
    }
    return this.known;
  }

  private read(): Decisions {
    const keyOf = keyMaker();
    const limits = this.db
      .prepare<[], Omit<LimitEntry, 'key' | 'isActive'> & { active: number }>(
        'SELECT id, active, cluster, created_at AS createdAt, found_by AS foundBy FROM limits ORDER BY id',
      )
      .all()
      .map(({ id, active, ...content }) => ({ key: keyOf(content), id, ...content, isActive: active === 1 }));
    const keys = new Map<number | null, string>(limits.map(({ id, key }) => [id, key]));
    const events = this.db
      .prepare<[], Omit<EventEntry, 'key' | 'limitKey'> & { limitId: number | null }>(
        'SELECT at, actor, action, cluster, run_id AS runId, limit_id AS limitId, detail FROM events ORDER BY id',
      )
      .all()
      .map(({ limitId, detail, ...rest }) => ({ ...rest, limitKey: keys.get(limitId) ?? null, detail }))
      .map((content) => ({ key: keyOf(content), ...content }));
    return { limits, events };
  }

  private bodyOf(id: number): string {
    return this.db.prepare<[number], string>('SELECT body FROM limits WHERE id = ?').pluck().get(id)!;
  }
}
