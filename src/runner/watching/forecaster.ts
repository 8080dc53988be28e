import type { Code } from '../../core/base/codes/catalog';
import type { Judgment } from '../../core/cluster/judge';
import { standingEstimate } from '../../core/cluster/model/model';
import { Fits } from '../../core/planning/forecast/fits';
import { type Forecast, forecastFrom } from '../../core/planning/forecast/forecast';
import { type LimitStatus, whyNoLimit } from '../../core/cluster/missing-limit';
import { nowMs } from '../../system/clock';
import type { ClusterConfig, Config } from '../config/schema';
import type { Store } from '../store/store';
import { paceOf } from './history/open-history';
import { PeakReader, type Reading } from './peak-reader';

/** With these there may be an estimate that was not read, and it could give an earlier date. */
const HIDES_ESTIMATE: readonly Code[] = ['estimate-unread', 'prometheus-unreachable', 'prometheus-query-failed'];

type Status = LimitStatus & Partial<Pick<Judgment, 'evaluation' | 'disks' | 'problems'>>;

/** What the peaks are held against. An estimate's own figures move too slowly to matter between two rounds. */
const lineOf = ({ limit, evaluation }: Status) =>
  JSON.stringify([limit?.points, limit?.ceilings, Boolean(evaluation && standingEstimate(evaluation.model))]);

/** One cluster's daily peaks, and the forecast that was last made from them. */
export class Forecaster {
  readonly peaks: PeakReader;
  /** Null before the first, and after one that failed. */
  latest: Forecast | null = null;
  private fits = new Fits();
  private line: string | undefined;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    store: () => Store,
    private readonly reading?: Reading,
  ) {
    this.peaks = new PeakReader(config, cluster, store, reading);
  }

  /** Whether the cluster has gained, lost or changed its limit or its estimate since the last attempt. */
  isOutdated(status: Status): boolean {
    return this.line !== lineOf(status);
  }

  async renew(status: Status, { asksPrometheus = true } = {}): Promise<Forecast> {
    this.line = lineOf(status);
    const { limit, evaluation, disks = [], problems = [] } = status;
    const estimate = evaluation && standingEstimate(evaluation.model);
    const unread = estimate ? undefined : problems.find(({ code }) => HIDES_ESTIMATE.includes(code));
    try {
      const peaks = asksPrometheus ? await this.peaks.read(limit) : this.peaks.known(limit);
      const present = {
        ...{ limit, disks, thresholds: this.cluster.thresholds },
        estimatedBytesPerSecond: estimate?.bytesPerSecond.likely,
        lack: limit
          ? null
          : unread
            ? { code: unread.code, message: unread.message }
            : whyNoLimit(status, ', so there is no line to cross'),
      };
      this.fits = new Fits(this.fits);
      const pace = paceOf(this.reading?.work ?? 'alone');
      return (this.latest = await pace(forecastFrom(peaks, present, nowMs(), this.fits)));
    } catch (error) {
      this.latest = null;
      throw error;
    }
  }
}
