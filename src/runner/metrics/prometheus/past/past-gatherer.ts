import { DAY_MS } from '../../../../core/base/units';
import { GATHERED, type GatheredSignal, gatherQuery } from '../../../../core/metrics/gathering';
import { type GatheredPoints, seriesCountQuery } from '../../../../core/metrics/past/gathered';
import { type Grid, startOfStep } from '../../../../core/metrics/past/step-readings';
import type { Matcher } from '../../../../core/metrics/selector';
import type { Vocabulary } from '../../../../core/metrics/vocabulary';
import { QueryTooBig, type Series } from '../api';
import type { RangeReader } from './range-reader';

/**
 * A range query reads every sample of every series, however long its step. So it is used for up to this many series.
 * The threads get more, since their idle share means nothing apart from the traffic of its moment.
 */
const MOST_SERIES_BY_STEP: Record<GatheredSignal, number> = {
  listenerIdleRatio: 2500,
  connections: 400,
  logBytes: 400,
};
/** More are read at a few moments of each day, and this many series a day in all. */
const MOST_SERIES_A_DAY = 50_000;
const MOST_MOMENTS_A_DAY = 4;
const MEDIAN_SECONDS = 300;

/** Has the server put together the past of the signals that have a series for each thread or replica. */
export class PastGatherer {
  /** Infinity for a signal that proved too much for the server. */
  private readonly seriesCounts = new Map<GatheredSignal, number>();

  constructor(
    private readonly ranges: RangeReader,
    private readonly vocabulary: Vocabulary,
    private readonly cluster: readonly Matcher[],
    private readonly brokerLabel: string,
  ) {}

  /** A signal with too many series stays unseen. */
  async read(grid: Grid): Promise<GatheredPoints> {
    const points: GatheredPoints = new Map();
    const read = async (signal: GatheredSignal) => {
      for (const { metric, values = [] } of await this.readSignal(signal, grid)) {
        const broker = metric[this.brokerLabel] ?? '';
        const own = points.get(broker) ?? points.set(broker, {}).get(broker)!;
        (own[signal] ??= []).push(...values.map(([seconds, text]) => ({ atMs: seconds * 1000, value: Number(text) })));
      }
    };
    await Promise.all(GATHERED.map(read));
    return points;
  }

  private async readSignal(signal: GatheredSignal, grid: Grid): Promise<Series[]> {
    const { ranges, cluster, brokerLabel } = this;
    const query = gatherQuery(this.vocabulary.gathered, signal, {
      cluster,
      labels: [brokerLabel],
      seconds: MEDIAN_SECONDS,
    });
    try {
      const count = await this.countSeries(signal, grid);
      if (count <= MOST_SERIES_BY_STEP[signal]) {
        return count === 0 ? [] : await ranges.read(query, grid);
      }
      const aDay =
        signal === 'listenerIdleRatio' ? 0 : Math.min(MOST_MOMENTS_A_DAY, Math.floor(MOST_SERIES_A_DAY / count));
      const steps = Math.ceil((aDay * grid.steps * grid.stepMs) / DAY_MS);
      const stepMs = Math.floor((grid.steps - 1) / steps) * grid.stepMs;
      return steps === 0 ? [] : await ranges.read(query, { fromMs: grid.fromMs + stepMs, stepMs, steps }, 1);
    } catch (error) {
      if (!(error instanceof QueryTooBig)) {
        throw error;
      }
      this.seriesCounts.set(signal, Infinity);
      return [];
    }
  }

  /** At the end, the middle or the start. The first count that finds any holds for the whole read. */
  private async countSeries(signal: GatheredSignal, grid: Grid): Promise<number> {
    const query = seriesCountQuery(this.vocabulary.gathered, signal, this.cluster);
    for (const step of [grid.steps - 1, grid.steps >> 1, 0]) {
      if (!this.seriesCounts.get(signal)) {
        const [answer] = await this.ranges.read(query, { ...grid, fromMs: startOfStep(grid, step), steps: 1 });
        this.seriesCounts.set(signal, Number(answer?.values?.[0]?.[1] ?? 0));
      }
    }
    return this.seriesCounts.get(signal)!;
  }
}
