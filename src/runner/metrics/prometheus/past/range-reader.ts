import pLimit from 'p-limit';
import { Failure } from '../../../../core/base/failure';
import { type Grid, startOfStep } from '../../../../core/metrics/past/step-readings';
import { type PrometheusApi, QueryTooBig, type Series } from '../api';

/** Prometheus runs twenty queries at once, and watching needs most of those. */
const QUERIES_AT_ONCE = 2;
/** Prometheus refuses a range query of over 11,000 points. */
const MOST_STEPS = 10_000;
/** A server that cannot give this many steps at once would need thousands of queries. */
const LEAST_STEPS = 4;
/** Each try costs ten seconds, so a slow query is cut by more than half, and only once. */
const CUT_WHEN_SLOW = 8;

const queues = new Map<string, pLimit.Limit>();

function joinInTime(answers: readonly Series[][]): Series[] {
  if (answers.length === 1) {
    return answers[0]!;
  }
  const joined = new Map<string, Series>();
  for (const series of answers.flat()) {
    const key = JSON.stringify(Object.entries(series.metric).sort());
    const earlier = joined.get(key);
    joined.set(key, earlier ? { ...earlier, values: earlier.values!.concat(series.values ?? []) } : series);
  }
  return [...joined.values()];
}

/** Asks range queries in parts that the server can answer, and learns how large those are. */
export class RangeReader {
  /** By the query. */
  private readonly mostSteps = new Map<string, number>();
  private readonly slow = new Set<string>();

  constructor(private readonly api: PrometheusApi) {}

  /** A value for the start of each step. It fails unless it has them all. */
  async read(query: string, grid: Grid, mostSteps = MOST_STEPS): Promise<Series[]> {
    const answers: Series[][] = [];
    for (let first = 0; first < grid.steps;) {
      const steps = Math.min(grid.steps - first, mostSteps, this.mostSteps.get(query) ?? MOST_STEPS);
      try {
        answers.push(await this.ask(query, { ...grid, fromMs: startOfStep(grid, first), steps }));
        first += steps;
        this.slow.delete(query);
      } catch (error) {
        if (!(error instanceof QueryTooBig) || steps <= LEAST_STEPS || (error.wasSlow && this.slow.has(query))) {
          throw error;
        }
        if (error.wasSlow) {
          this.slow.add(query);
        }
        this.mostSteps.set(query, Math.ceil(steps / (error.wasSlow ? CUT_WHEN_SLOW : 2)));
      }
    }
    return joinInTime(answers);
  }

  private async ask(query: string, grid: Grid): Promise<Series[]> {
    const { api } = this;
    const queue = queues.get(api.address) ?? pLimit(QUERIES_AT_ONCE);
    queues.set(api.address, queue);
    const { series, isPartial } = await queue(() =>
      api.queryRange(query, { ...grid, toMs: startOfStep(grid, grid.steps - 1) }),
    );
    if (isPartial) {
      throw new Failure(api.partial.code, api.partial.message);
    }
    return series;
  }
}
