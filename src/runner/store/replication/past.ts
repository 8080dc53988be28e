import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import type { DailyPeak } from '../../../core/planning/peaks/peak';
import { COARSE } from '../history';
import { PeakStore } from '../peaks';

export const pastSchema = z.object({
  sightings: z.array(z.tuple([z.string(), z.string(), z.int(), z.int()])),
  peaks: z.array(z.looseObject({ day: z.int(), brokerCount: z.int(), hourBits: z.int(), traffic: z.looseObject({}) })),
  history: z.array(z.tuple([z.int(), z.int(), z.string()])),
});
type Past = z.infer<typeof pastSchema>;

/** What watching has recorded of a cluster. Each runner records its own, and fills in from another what it has missed. */
export class PastCopier {
  constructor(private readonly db: Database) {}

  /** 0 if there is no history. */
  recordedUntilMs(cluster: string): number {
    const query = 'SELECT max(at_ms) FROM history WHERE cluster = ? AND slot_ms = ?';
    return this.db.prepare<unknown[], number | null>(query).pluck().get(cluster, COARSE.slotMs) ?? 0;
  }

  copy(cluster: string, historyFromMs: number): Past {
    const rows = <Row>(query: string, ...more: number[]) =>
      this.db
        .prepare<unknown[], Row>(query)
        .raw()
        .all(cluster, ...more);
    return {
      sightings: rows('SELECT source, name, is_broker, seen_at_ms FROM sightings WHERE cluster = ?'),
      peaks: new PeakStore(this.db).read(cluster, 0, Number.MAX_SAFE_INTEGER) as unknown as Past['peaks'],
      history: rows('SELECT slot_ms, at_ms, figures FROM history WHERE cluster = ? AND at_ms >= ?', historyFromMs),
    };
  }

  take(cluster: string, { sightings, peaks, history }: Past): void {
    const { db } = this;
    const see = db.prepare(
      `INSERT INTO sightings VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET is_broker = excluded.is_broker, seen_at_ms = excluded.seen_at_ms WHERE excluded.seen_at_ms > seen_at_ms`,
    );
    const add = db.prepare('INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?)');
    const own = new PeakStore(db);
    db.transaction(() => {
      sightings.forEach((row) => see.run(cluster, ...row));
      history.forEach((row) => add.run(cluster, ...row));
      peaks.forEach((peak) => own.record(cluster, peak as unknown as DailyPeak, null));
    }).immediate();
  }
}
