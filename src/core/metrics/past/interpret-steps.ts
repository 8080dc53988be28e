/** From one target's series, step by step, to its samples. */
import { interpret, isIdleMeter, type Pattern, type Reading, roleOfValue } from '../interpret';
import type { RawSample, Signal } from '../sample';
import type { Labels } from '../selector';
import { type Grid, startOfStep } from './step-readings';

/** A recognized series. NaN stands where it had no sample. */
export interface StepSeries {
  patterns: readonly Pattern[];
  labels: Labels;
  values: Float64Array;
}

/** What `interpret` made of one step. It holds for each later step whose values play the same roles. */
interface Interpretation {
  roles: number[];
  sample: NonNullable<ReturnType<typeof interpret>>;
  sources: Array<{ signal: Signal; values: Float64Array }>;
  /** Each signal is one series' value, as it stands. */
  isPlain: boolean;
}

function interpretAt(series: readonly StepSeries[], step: number): Interpretation | null {
  const columnOf = new Map<Reading, Float64Array>();
  for (const { patterns, labels, values } of series.filter((each) => !Number.isNaN(each.values[step]))) {
    columnOf.set({ patterns, labels, value: values[step]! }, values);
  }
  const sources: Interpretation['sources'] = [];
  const sample = interpret(columnOf.keys(), (signal, reading) =>
    sources.push({ signal, values: columnOf.get(reading)! }),
  );
  const signals = [...(sample?.origins?.keys() ?? [])].filter((signal) => signal !== 'kafkaVersionInfo');
  const roles = series.map(({ patterns, values }) => roleOfValue(patterns.some(isIdleMeter), values[step]!));
  return sample && { roles, sample, sources, isPlain: sources.length === signals.length };
}

/** `scrapedAtSeconds` dates the sample that each step found. Without it, a sample is dated by its step. */
export function interpretSteps(
  series: readonly StepSeries[],
  scrapedAtSeconds: Float64Array | undefined,
  grid: Grid,
): RawSample[] {
  const samples: RawSample[] = [];
  const canBeIdle = series.map(({ patterns }) => patterns.some(isIdleMeter));
  let last: Interpretation | null = null;
  for (let step = 0; step < grid.steps; step++) {
    const atMs = scrapedAtSeconds ? Math.round(scrapedAtSeconds[step]! * 1000) : startOfStep(grid, step);
    // Two steps can find one sample, or two that replicas of Prometheus took a moment apart.
    if (!(atMs - (samples.at(-1)?.atMs ?? -Infinity) >= grid.stepMs / 4)) {
      continue;
    }
    const isAlike: boolean =
      last !== null &&
      last.isPlain &&
      series.every(({ values }, index) => roleOfValue(canBeIdle[index]!, values[step]!) === last!.roles[index]);
    last = isAlike ? last : interpretAt(series, step);
    if (last) {
      const { naming, kafkaVersion, ambiguity, origins } = last.sample;
      const values = { ...last.sample.values };
      last.sources.forEach((source) => (values[source.signal] = source.values[step]));
      samples.push({ atMs, uncertaintyMs: 0, naming, values, kafkaVersion, ambiguity, origins, topics: null });
    }
  }
  return samples;
}
