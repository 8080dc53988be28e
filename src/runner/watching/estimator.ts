import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/base/units';
import { DEFAULT_ESTIMATE_DAYS, type Estimate, hasFigures, isUnread } from '../../core/capacity/estimate';
import type { History } from '../../core/capacity/history/cluster-history';
import { ESTIMATE_MEASURES, estimateFrom, withoutPrometheus } from '../../core/planning/estimate/estimate';
import { nowMs } from '../../system/clock';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { openHistory, paceOf } from './history/open-history';
import type { Reading } from './peak-reader';

const RENEW_MS = HOUR_MS;
/** After a failure, and while every new hour of history adds much. */
const RENEW_SOON_MS = 5 * MINUTE_MS;
const SHORT_HISTORY_HOURS = 6;

/** One cluster's estimate. It is kept only in memory, and never stored as a limit. */
export class Estimator {
  /** What the judgment reads. Null before the first. */
  latest: Estimate | null = null;
  private readonly closing = new AbortController();
  private dueMs = -Infinity;
  private renewing: Promise<Estimate> | null = null;

  private readonly history: History;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    store: () => Store,
    private readonly reading: Reading,
  ) {
    this.history = openHistory(config, cluster, store, reading.work);
  }

  get isDue(): boolean {
    return nowMs() >= this.dueMs;
  }

  /** Over the default days it is the one that the judgment reads, so that the two never differ. */
  estimate(days = DEFAULT_ESTIMATE_DAYS): Promise<Estimate> {
    if (days !== DEFAULT_ESTIMATE_DAYS) {
      return this.compute(days);
    }
    // Whoever asks after a failure gets a new try.
    if (this.latest && !this.isDue && !isUnread(this.latest)) {
      return Promise.resolve(this.latest);
    }
    return (this.renewing ??= this.renew().finally(() => (this.renewing = null)));
  }

  close(): void {
    this.closing.abort();
  }

  private async renew(): Promise<Estimate> {
    const estimate = await this.compute(DEFAULT_ESTIMATE_DAYS).finally(() => (this.dueMs = nowMs() + RENEW_SOON_MS));
    this.dueMs = nowMs() + (estimate.evidence.hours < SHORT_HISTORY_HOURS ? RENEW_SOON_MS : RENEW_MS);
    // One failed read does not undo what weeks have shown. The judgment drops an estimate once it is too old.
    const { latest } = this;
    const kept =
      latest && hasFigures(latest) && isUnread(estimate) && nowMs() - Date.parse(latest.evidence.to) < 3 * RENEW_MS;
    return (this.latest = kept ? latest : estimate);
  }

  private async compute(days: number): Promise<Estimate> {
    const toMs = nowMs();
    if (!this.cluster.metrics.prometheus) {
      return withoutPrometheus(toMs);
    }
    const history = await this.history.read(
      { fromMs: toMs - days * DAY_MS, toMs },
      { measures: ESTIMATE_MEASURES, signal: this.closing.signal, onProgress: this.reading.onProgress },
    );
    return paceOf(this.reading.work)(estimateFrom(history, this.cluster.thresholds));
  }
}
