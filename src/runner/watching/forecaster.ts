import { basisOf, type Forecast, forecastFrom } from '../../core/planning/forecast/forecast';
import { type LimitStatus, whyNoLimit } from '../../core/cluster/missing-limit';
import { nowMs } from '../../system/clock';
import { inSpareTime } from '../../system/slices';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { PeakReader, type Reading } from './peak-reader';

/** One cluster's daily peaks, and the forecast that was last made from them. */
export class Forecaster {
  readonly peaks: PeakReader;
  /** Null before the first, and after one that failed. */
  latest: Forecast | null = null;
  /** Fitting takes some ten milliseconds for each series, so it is done again only when one has changed. */
  private fitted: { key: string; forecast: Promise<Forecast> } | undefined;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    store: () => Store,
    reading?: Reading,
  ) {
    this.peaks = new PeakReader(config, cluster, store, reading);
  }

  async renew(status: LimitStatus, { asksPrometheus = true } = {}): Promise<Forecast> {
    const { limit } = status;
    try {
      const peaks = asksPrometheus ? await this.peaks.read(limit) : this.peaks.known(limit);
      const line = limit ?? whyNoLimit(status, ', so there is no line to cross');
      const basis = basisOf(peaks, line, this.cluster.thresholds, nowMs());
      const key = JSON.stringify(basis);
      this.fitted = this.fitted?.key === key ? this.fitted : { key, forecast: inSpareTime(forecastFrom(basis)) };
      return (this.latest = await this.fitted.forecast);
    } catch (error) {
      this.latest = null;
      throw error;
    }
  }
}
