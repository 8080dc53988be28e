import { type Forecast, forecastCrossing } from '../../core/planning/forecast/forecast';
import { headroomRatio } from '../../core/capacity/utilization';
import { type LimitStatus, whyNoLimit } from '../../core/cluster/missing-limit';
import { nowMs } from '../../system/clock';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { PeakReader } from './peak-reader';

/** One cluster's daily peaks, and the forecast that was last made from them. */
export class Forecaster {
  readonly peaks: PeakReader;
  /** Null before the first, and after one that failed. */
  latest: Forecast | null = null;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    store: () => Store,
  ) {
    this.peaks = new PeakReader(config, cluster, store);
  }

  async renew(status: LimitStatus, { asksPrometheus = true } = {}): Promise<Forecast> {
    const { limit } = status;
    try {
      const peaks = limit && asksPrometheus ? await this.peaks.read(limit) : this.peaks.known(limit);
      const basis = limit ?? whyNoLimit(status, ', so there is no line to cross');
      return (this.latest = forecastCrossing(peaks, basis, headroomRatio(this.cluster.thresholds), nowMs()));
    } catch (error) {
      this.latest = null;
      throw error;
    }
  }
}
