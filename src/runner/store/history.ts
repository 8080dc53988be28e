import type { Database, Statement } from 'better-sqlite3';
import { gapAt, type HistoryPoint, keepPeaks } from '../../core/planning/history/points';
import type { Steps } from '../../core/planning/history/steps';
import { HOUR_MS } from '../../core/base/units';
import { parseStored } from './failures';

const PRUNE_EVERY_MS = HOUR_MS / 6;

/** Each slot holds the peaks of its time, so a cluster never has more than about 23,000 rows. */
export const FINE = { slotMs: 1000, keptMs: 3 * HOUR_MS };
export const COARSE = { slotMs: 60_000, keptMs: 8 * 24 * HOUR_MS };

/** Further digits are noise, and would take a quarter of the file. */
const SIGNIFICANT_DIGITS = 7;

interface Row {
  atMs: number;
  /** JSON: the point's known figures by name, so that a new figure or resource changes no table. */
  figures: string;
}

/** The busiest broker's utilization is among the resources. */
function figuresOf(point: HistoryPoint): string {
  return JSON.stringify({ ...point, atMs: undefined, busiestUtilization: undefined }, (_name, value: unknown) => {
    if (typeof value === 'number') {
      return Number.isFinite(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : undefined;
    }
    return value ?? undefined;
  });
}

const toPoint = ({ atMs, figures }: Row): HistoryPoint =>
  Object.assign(gapAt(atMs), parseStored<Partial<HistoryPoint>>(figures, 'the history'));

export class HistoryStore {
  private readonly select: Statement<[string, number, number, number, number], Row>;
  private readonly replace: Statement<[string, number, number, string]>;
  private prunedAtMs = -Infinity;

  constructor(private readonly db: Database) {
    this.select = db.prepare(
      `SELECT at_ms AS atMs, figures FROM history
       WHERE cluster = ? AND slot_ms = ? AND at_ms >= ? AND at_ms < ? ORDER BY at_ms LIMIT ?`,
    );
    this.replace = db.prepare('REPLACE INTO history VALUES (?, ?, ?, ?)');
  }

  record(cluster: string, point: HistoryPoint): void {
    const write = this.db.transaction(() => {
      for (const { slotMs } of [FINE, COARSE]) {
        const atMs = Math.floor(point.atMs / slotMs) * slotMs;
        const earlier = this.select.get(cluster, slotMs, atMs, atMs + 1, 1);
        this.replace.run(cluster, slotMs, atMs, figuresOf(earlier ? keepPeaks(toPoint(earlier), point) : point));
      }
      this.prune(point.atMs);
    });
    write.immediate();
  }

  /** Oldest first. To SQLite, a negative limit is none. */
  read(cluster: string, slotMs: number, { fromMs, toMs }: Steps, mostRows = -1): HistoryPoint[] {
    return this.select.all(cluster, slotMs, fromMs, toMs, mostRows).map(toPoint);
  }

  /** Of every cluster, so that one that has left the config goes too. It goes by the key, and so reads only old rows. */
  private prune(nowMs: number): void {
    if (nowMs < this.prunedAtMs + PRUNE_EVERY_MS) {
      return;
    }
    this.prunedAtMs = nowMs;
    const next = this.db.prepare<[string], string | null>('SELECT min(cluster) FROM history WHERE cluster > ?').pluck();
    const remove = this.db.prepare('DELETE FROM history WHERE cluster = ? AND slot_ms = ? AND at_ms < ?');
    for (let cluster = next.get(''); cluster; cluster = next.get(cluster)) {
      for (const { slotMs, keptMs } of [FINE, COARSE]) {
        remove.run(cluster, slotMs, nowMs - keptMs);
      }
    }
  }
}
