import pLimit from 'p-limit';
import { Failure } from '../../../../core/base/failure';
import { type Grid, startOfStep } from '../../../../core/metrics/past/step-readings';
import type { Steps } from '../../../../core/planning/history/steps';
import { type Answer, type Column, type PrometheusApi, QueryTooBig, type Series } from '../api';

/** Prometheus runs twenty queries at once, and watching needs most of those. */
const QUERIES_AT_ONCE = 2;
/** Prometheus refuses a range query of over 11,000 points. */
const MOST_STEPS = 10_000;
/** A server that cannot give this many steps at once would need thousands of queries. */
const LEAST_STEPS = 4;
/** Each try costs ten seconds, so a slow query is cut by more than half, and only once. */
const CUT_WHEN_SLOW = 8;

const queues = new Map<string, pLimit.Limit>();

const keyOf = ({ metric }: Pick<Series, 'metric'>) => JSON.stringify(Object.entries(metric).sort());

function joinInTime(answers: readonly Series[][]): Series[] {
  if (answers.length === 1) {
    return answers[0]!;
  }
  const joined = new Map<string, Series>();
  for (const series of answers.flat()) {
    const key = keyOf(series);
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
    const parts = await this.inParts(query, grid, mostSteps, (steps) => this.api.queryRange(query, steps));
    return joinInTime(parts.map(({ series }) => series));
  }

  /** The same, for answers with many series. */
  async readColumns(query: string, grid: Grid, mostSteps = MOST_STEPS): Promise<Column[]> {
    const parts = await this.inParts(query, grid, mostSteps, (steps) => this.api.queryColumns(query, steps));
    if (parts.length === 1) {
      return parts[0]!.series;
    }
    const joined = new Map<string, Column>();
    for (const { first, series } of parts) {
      for (const part of series) {
        const whole = joined.get(keyOf(part)) ?? { ...part, values: new Float64Array(grid.steps).fill(NaN) };
        whole.values.set(part.values, first);
        joined.set(keyOf(part), whole);
      }
    }
    return [...joined.values()];
  }

  private async inParts<Each>(
    query: string,
    grid: Grid,
    mostSteps: number,
    ask: (steps: Steps) => Promise<Answer<Each>>,
  ) {
    const parts: Array<{ first: number; series: Each[] }> = [];
    for (let first = 0; first < grid.steps;) {
      const steps = Math.min(grid.steps - first, mostSteps, this.mostSteps.get(query) ?? MOST_STEPS);
      try {
        const [fromMs, toMs] = [startOfStep(grid, first), startOfStep(grid, first + steps - 1)];
        parts.push({ first, series: await this.inTurn(() => ask({ fromMs, toMs, stepMs: grid.stepMs })) });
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
    return parts;
  }

  private async inTurn<Each>(ask: () => Promise<Answer<Each>>): Promise<Each[]> {
    const { api } = this;
    const queue = queues.get(api.address) ?? pLimit(QUERIES_AT_ONCE);
    queues.set(api.address, queue);
    const { series, isPartial } = await queue(ask);
    if (isPartial) {
      throw new Failure(api.partial.code, api.partial.message);
    }
    return series;
  }
}
