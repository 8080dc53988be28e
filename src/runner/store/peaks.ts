import type { Database, Statement } from 'better-sqlite3';
import type { Limit, Traffic } from '../../core/capacity/limit';
import { type DailyPeak, joinPeaks, UNSEEN_RATES } from '../../core/planning/peaks/peak';
import { parseStored } from './failures';

/** One row a day for each cluster. Over a year, so that a season can be held against the one before. */
const KEPT_DAYS = 400;

interface Row extends Omit<DailyPeak, 'traffic' | 'load' | 'ratios' | 'isMomentary'> {
  momentary: number;
  /** JSON: the traffic's rates by name, with `load` and `ratios` beside them, so that a new figure changes no table. */
  figures: string;
}

function toPeak({ figures, momentary, ...row }: Row): DailyPeak {
  const { load, ratios, ...traffic } = parseStored<Traffic & Pick<DailyPeak, 'load' | 'ratios'>>(
    figures,
    'the daily peaks',
  );
  return {
    ...row,
    ...(momentary ? { isMomentary: true } : {}),
    traffic: { ...UNSEEN_RATES, ...traffic },
    load,
    ratios,
  };
}

export class PeakStore {
  private readonly select: Statement<[string, number, number], Row>;
  private readonly replace: Statement;

  constructor(private readonly db: Database) {
    this.select = db.prepare(
      `SELECT day, brokers AS brokerCount, hours AS hourBits, figures, momentary
       FROM daily_peaks WHERE cluster = ? AND day BETWEEN ? AND ? ORDER BY day`,
    );
    this.replace = db.prepare(
      'REPLACE INTO daily_peaks VALUES (@cluster, @day, @brokerCount, @hourBits, @figures, @momentary)',
    );
  }

  /** Most readings change nothing, and those take no lock. */
  record(cluster: string, reading: DailyPeak, limit: Limit | null): void {
    const change = () => {
      const [earlier] = this.read(cluster, reading.day, reading.day);
      const peak = earlier ? joinPeaks(earlier, reading, limit) : reading;
      const isSame =
        peak.traffic === earlier?.traffic &&
        peak.load === earlier.load &&
        peak.ratios === earlier.ratios &&
        peak.hourBits === earlier.hourBits &&
        peak.brokerCount === earlier.brokerCount;
      return isSame ? null : { ...peak, isFirst: !earlier };
    };
    const write = () => {
      const peak = change();
      if (peak) {
        const { day, brokerCount, hourBits, traffic, load, ratios, isMomentary = false } = peak;
        this.replace.run({
          cluster,
          day,
          brokerCount,
          hourBits,
          figures: JSON.stringify({ ...traffic, load, ratios }),
          momentary: Number(isMomentary),
        });
      }
      if (peak?.isFirst) {
        // Of every cluster, so that one that has left the config goes too.
        this.db.prepare('DELETE FROM daily_peaks WHERE day < ?').run(reading.day - KEPT_DAYS);
      }
    };
    if (change()) {
      this.db.transaction(write).immediate();
    }
  }

  /** Oldest first, with both ends. */
  read(cluster: string, firstDay: number, lastDay: number): DailyPeak[] {
    return this.select.all(cluster, firstDay, lastDay).map(toPeak);
  }
}
