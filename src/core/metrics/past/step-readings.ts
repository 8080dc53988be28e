/** From one target's checked samples to its figures in each of some equal steps of time. */
import { type IdleOptions, idleMeterOf, provesIdleSum } from '../handler-idle';
import { ratesBetween } from '../rates';
import { isOfBroker } from '../resource-measures';
import { isCounter, restartedBetween, type Sample, type Signal, SIGNALS } from '../sample';
import { typicalIntervalMs } from '../scrape-interval';
import { ALARMS, type Measure } from '../summarize';

/** Step i runs from `fromMs` + i × `stepMs`. */
export interface Grid {
  fromMs: number;
  stepMs: number;
  steps: number;
}

export const startOfStep = ({ fromMs, stepMs }: Omit<Grid, 'steps'>, step: number) => fromMs + step * stepMs;
export const stepAt = ({ fromMs, stepMs }: Omit<Grid, 'steps'>, atMs: number) => Math.floor((atMs - fromMs) / stepMs);
export const unknownColumn = (steps: number) => new Float32Array(steps).fill(NaN);

export interface StepReadings {
  /** NaN is unknown. */
  columns: Partial<Record<Measure, Float32Array>>;
  /** The sample that ends each step, where the step lies between two of one process. */
  samples: Array<Sample | undefined>;
  /** The steps in which a process is known to have started. */
  starts: Set<number>;
}

/** One sample may be missing or bad. A rate over a longer gap would pass its mean off as each of its steps. */
const MOST_GAP_INTERVALS = 2.5;
/** Few enough that an overload among them does not hide a sum of two pools. */
const SAMPLES_PER_PROOF = 6;

/** These say what a node is, and are no figures. */
const UNREAD: readonly Signal[] = [
  'classesLoaded',
  'processStartSeconds',
  'kraftControllerOffset',
  'controllerPoolIdle',
  'kafkaVersionInfo',
];

const middleOf = (a: number, b: number, c: number) => Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

/** Between each two samples. A running median of three leaves out any one bad value. */
function levelsBetween(life: readonly Sample[], signal: Signal): number[] {
  const values = life.map((sample) => sample.values[signal] ?? NaN);
  const levels = values.map((value, at) => {
    const first = Math.max(0, Math.min(at - 1, values.length - 3));
    const three = values.slice(first, first + 3);
    return three[0] === three[1]
      ? three[0]!
      : three.length < 3 || three.some(Number.isNaN)
        ? value
        : middleOf(three[0]!, three[1]!, three[2]!);
  });
  const isAlarm = ALARMS.includes(signal);
  return levels.slice(1).map((level, at) => (isAlarm ? Math.max(level, levels[at]!) : (level + levels[at]!) / 2));
}

function figuresBetween(life: readonly Sample[], signal: Signal): number[] {
  const holdsRate = life[0]!.findings?.rates.includes(signal);
  return isCounter(signal) && !holdsRate ? ratesBetween(life, signal) : levelsBetween(life, signal);
}

function provesSumAnywhere(life: readonly Sample[]): boolean {
  for (let at = 0; at < life.length; at += SAMPLES_PER_PROOF) {
    if (provesIdleSum(life.slice(at, at + SAMPLES_PER_PROOF))) {
      return true;
    }
  }
  return false;
}

function busyBetween(life: readonly Sample[], figures: Map<Measure, number[]>, options: IdleOptions): number[] {
  const mayBeSum = figures.get('handlerIdleNanoseconds')?.some((rate) => rate > 1e9);
  const meter = idleMeterOf([life], mayBeSum && provesSumAnywhere(life) ? { combined: 'sum', ...options } : options);
  if ('gap' in meter) {
    return [];
  }
  const scale = meter.basis === 'count' ? 1e9 : 1;
  return figures.get(meter.signal)?.map((figure) => 1 - meter.idleRatioOf(figure / scale)) ?? [];
}

function hasJustStarted(first: Sample, before: Sample | undefined, reachMs: number): boolean {
  const ageMs = first.atMs - (first.values.processStartSeconds ?? NaN) * 1000;
  return ageMs < reachMs || (before !== undefined && restartedBetween(before, first));
}

/** A step has the figures from between the two samples around its middle. */
export function readSteps(stretches: ReadonlyArray<readonly Sample[]>, grid: Grid, options: IdleOptions): StepReadings {
  const readings: StepReadings = { columns: {}, samples: new Array(grid.steps), starts: new Set() };
  const firstStepAfter = (atMs: number) => Math.max(0, stepAt(grid, atMs + grid.stepMs / 2));
  stretches.forEach((life, index) => {
    const mostGapMs = MOST_GAP_INTERVALS * Math.max(grid.stepMs, typicalIntervalMs(life) ?? 0);
    if (hasJustStarted(life[0]!, stretches[index - 1]?.at(-1), mostGapMs)) {
      readings.starts.add(stepAt(grid, life[0]!.atMs - 1));
    }
    const pairs: Array<[step: number, between: number]> = [];
    life.slice(1).forEach((sample, between) => {
      const { atMs: beforeMs } = life[between]!;
      const end = sample.atMs - beforeMs > mostGapMs ? 0 : Math.min(grid.steps, firstStepAfter(sample.atMs));
      for (let step = firstStepAfter(beforeMs); step < end; step++) {
        pairs.push([step, between]);
        readings.samples[step] = sample;
      }
    });
    if (pairs.length === 0) {
      return;
    }
    const { naming, findings } = life[0]!;
    const signals = SIGNALS.filter(
      (signal) =>
        !UNREAD.includes(signal) &&
        isOfBroker(signal, naming, findings?.known) &&
        life.some(({ values }) => values[signal] !== undefined),
    );
    const figures = new Map<Measure, number[]>(signals.map((signal) => [signal, figuresBetween(life, signal)]));
    figures.set('handlerBusyRatio', busyBetween(life, figures, options));
    for (const [measure, values] of figures) {
      const column = (readings.columns[measure] ??= unknownColumn(grid.steps));
      pairs.forEach(([step, between]) => (column[step] = values[between] ?? NaN));
    }
  });
  return readings;
}
