import { messageOf } from '../../core/base/failure';
import { counted } from '../../core/base/words';
import type { History } from '../../core/capacity/history/cluster-history';
import type { Limit } from '../../core/capacity/limit';
import { withoutFalsePeaks } from '../../core/planning/peaks/momentary';
import { byDay, type DailyPeak, dayOf, isWhole, PEAK_DAYS, type Peaks } from '../../core/planning/peaks/peak';
import { DAY_MS, HOUR_MS } from '../../core/base/units';
import { nowMs } from '../../system/clock';
import { historyServerOf } from '../config/load';
import type { PrometheusServer } from '../config/metrics-schema';
import type { ClusterConfig, Config } from '../config/schema';
import { PrometheusApi } from '../metrics/prometheus/api';
import { peaksFromRunnerSeries } from './history/runner-series-peaks';
import { peaksFromBrokers } from './history/broker-peaks';
import { KEEP_MORE } from './history/broker-series-read';
import { openHistory, paceOf, type Work } from './history/open-history';
import { sharedRead } from './shared-read';
import type { Store } from '../store/store';

const RETRY_MS = 5 * 60_000;
const FIRST_PARTIAL_RETRY_MS = 10_000;
const PARTIAL = 'Days may be missing. Prometheus warns that its answer is incomplete.';

const daysOf = (peaks: readonly DailyPeak[]) => new Set(peaks.map(({ day }) => day));

const daysUpTo = (today: number) => Array.from({ length: PEAK_DAYS + 1 }, (_, index) => today - PEAK_DAYS + index);

interface Queried {
  peaks: DailyPeak[];
  note: string | null;
  /** Why Prometheus has no peaks. That matters only where the store has none either. */
  whyNone?: string | null;
  unreadDays: number[];
}

export interface Reading {
  work: Work;
  onProgress?(share: number): void;
}

/**
 * A cluster's daily peaks: those that this runner recorded, and those in the brokers' own series. Where Prometheus has
 * none of these, the runner's series give the days that the store lacks.
 */
export class PeakReader {
  private readonly server: PrometheusServer | undefined;
  private readonly history: History;
  private readonly askPrometheus = sharedRead(
    () => this.readPrometheus(),
    ({ keptMs }) => keptMs,
  );
  /** Several for each day, because which was its busiest depends on the limit. */
  private fromPrometheus: Queried = { peaks: [], note: null, unreadDays: [] };
  /** The last whole answer, which no partial one replaces. It has told all of the days before its own. */
  private whole: { peaks: DailyPeak[]; day: number } = { peaks: [], day: -Infinity };
  private partialsInRow = 0;
  private hasBrokerSeries = false;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    private readonly store: () => Store,
    private readonly reading: Reading = { work: 'alone' },
  ) {
    this.server = historyServerOf(config, cluster);
    this.history = openHistory(config, cluster, store, reading.work);
  }

  /** Prometheus is asked once a day. */
  async read(limit: Limit | null): Promise<Peaks> {
    this.fromPrometheus = await this.askPrometheus();
    return this.known(limit);
  }

  /** With what Prometheus has told so far. */
  known(limit: Limit | null): Peaks {
    const { peaks, note, whyNone = null, unreadDays } = this.fromPrometheus;
    const firstDay = dayOf(nowMs()) - PEAK_DAYS;
    const queried = peaks.filter(({ day }) => day >= firstDay);
    // Prometheus can tell what lasted on a day whose stored peak is momentary.
    const seenWhole = daysOf(queried.filter((peak) => isWhole(peak) && !unreadDays.includes(peak.day)));
    const stored = this.store()
      .peaks.read(this.cluster.name, firstDay, dayOf(nowMs()))
      .filter(({ day, isMomentary }) => !isMomentary || !seenWhole.has(day));
    const all = [...queried, ...stored];
    return {
      days: byDay(limit ? withoutFalsePeaks(all, limit) : all, limit),
      note: note ?? (all.some(isWhole) ? null : whyNone),
      unreadDays,
      retention: this.retention(all),
    };
  }

  private retention(peaks: readonly DailyPeak[]): Peaks['retention'] {
    const days = dayOf(nowMs()) - Math.min(...peaks.map(({ day }) => day));
    const note = `Prometheus has only ${counted(days, 'day')} of this cluster before today. ${KEEP_MORE}`;
    return this.hasBrokerSeries && this.fromPrometheus.note === null && days >= 0 && days < PEAK_DAYS
      ? { days, note }
      : undefined;
  }

  private async readPrometheus(): Promise<Queried & { keptMs: number }> {
    if (!this.cluster.metrics.prometheus) {
      return this.readRunnerSeries();
    }
    const { work, onProgress } = this.reading;
    const { peaks, unreadUpTo, why } = await peaksFromBrokers(this.history, this.cluster, paceOf(work), onProgress);
    const today = dayOf(nowMs());
    this.hasBrokerSeries ||= peaks.length > 0;
    if (unreadUpTo > -Infinity) {
      // What an earlier read has told stays, and so do the days that the runner watched whole.
      const known = new Set([...this.watchedDays(), ...daysOf(peaks)]);
      const unreadDays = daysUpTo(today).filter(
        (day) => day >= this.whole.day && day <= unreadUpTo && day < today && !known.has(day),
      );
      const keptMs = Math.min(FIRST_PARTIAL_RETRY_MS * 2 ** this.partialsInRow++, HOUR_MS);
      return { peaks: [...this.whole.peaks, ...peaks], note: `Days may be missing. ${why}`, unreadDays, keptMs };
    }
    if (peaks.length === 0) {
      const own = await this.readRunnerSeries();
      return { ...own, whyNone: why, keptMs: Math.min(own.keptMs, RETRY_MS) };
    }
    [this.whole, this.partialsInRow] = [{ peaks, day: today }, 0];
    return { peaks, note: why, unreadDays: [], keptMs: why ? HOUR_MS : DAY_MS - (nowMs() % DAY_MS) };
  }

  /** None if the store fails, which `known` then reports. */
  private watchedDays(): Set<number> {
    const today = dayOf(nowMs());
    try {
      const stored = this.store().peaks.read(this.cluster.name, today - PEAK_DAYS, today);
      return daysOf(stored.filter((peak) => isWhole(peak) && !peak.isMomentary));
    } catch {
      return new Set();
    }
  }

  private async readRunnerSeries(): Promise<Queried & { keptMs: number }> {
    if (!this.server) {
      return { ...this.fromPrometheus, keptMs: DAY_MS };
    }
    const today = dayOf(nowMs());
    const watched = this.watchedDays();
    const lacking = daysUpTo(today).filter((day) => !watched.has(day));
    const unreadDays = () => lacking.filter((day) => day >= this.whole.day && day < today);
    let api: PrometheusApi | undefined;
    try {
      api = new PrometheusApi(this.server);
      const { peaks, isPartial } = await peaksFromRunnerSeries(api, this.cluster, lacking);
      if (!isPartial) {
        [this.whole, this.partialsInRow] = [{ peaks, day: today }, 0];
        return { peaks, note: null, unreadDays: [], keptMs: DAY_MS - (nowMs() % DAY_MS) };
      }
      // Such a warning can stand for weeks, so these long queries are repeated less and less often.
      const keptMs = Math.min(FIRST_PARTIAL_RETRY_MS * 2 ** this.partialsInRow++, HOUR_MS);
      const newer = peaks.filter(({ day }) => day >= this.whole.day);
      return { peaks: [...this.whole.peaks, ...newer], note: PARTIAL, unreadDays: unreadDays(), keptMs };
    } catch (error) {
      const note = `Days may be missing. ${messageOf(error)}`;
      return { peaks: this.fromPrometheus.peaks, note, unreadDays: unreadDays(), keptMs: RETRY_MS };
    } finally {
      api?.close();
    }
  }
}
