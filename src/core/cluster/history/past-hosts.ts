/** The hosts' series over a range of time, by the queries and the matching that watching uses. */
import type { Steps } from '../../base/steps';
import { HOUR_MS } from '../../base/units';
import type { Hardware } from '../../capacity/hardware';
import type { KeptMeasure } from '../../capacity/history/cluster-history';
import { MEASURES } from '../../capacity/load';
import { isUnmatched } from '../../hosts/problems';
import { partOf, type Row } from '../../hosts/rows';
import { type Layout, layoutOf, survey, type Survey } from '../../hosts/survey';
import type { BrokerTarget, HostSettings } from '../../hosts/targets';
import { useReader } from '../../hosts/use';
import { useQueries } from '../../hosts/use-queries';
import type { KafkaNode } from '../../metrics/nodes';
import { type Grid, startOfStep } from '../../metrics/past/step-readings';
import type { Labels } from '../../metrics/selector';
import type { FactsAt, PastTarget } from './piece';

/** Those that a host can add to. */
export const HOST_MEASURES: readonly KeptMeasure[] = MEASURES.map(({ measure }) => measure).filter((measure) =>
  /^(busyCores|link|disk)/.test(measure),
);

/** Where brokers run is looked up hourly, and less often where that would be more than this many brokers × surveys. */
const MOST_PLACEMENTS = 1000;
/** Before version 2.46, Prometheus reads a series from its start again for each step of `timestamp()`. */
const SURVEYS_AT_ONCE = 48;

/** A container whose newest sample is older than this has gone. */
const GONE_SECONDS = 90;

interface RangeSeries {
  metric: Labels;
  values?: ReadonlyArray<[seconds: number, value: string]>;
}

interface Means {
  settings: HostSettings;
  hardware: Hardware;
  /** Gives a value for the start of each step. */
  ask(query: string, moments: Grid, mostSteps?: number): Promise<RangeSeries[]>;
  pace<T>(steps: Steps<T>): Promise<T>;
}

/** A series whose value is that of the step at which its cursor stands. */
class MovingRow implements Row {
  readonly labels: Labels;
  private readonly values: Float64Array;

  constructor(
    { metric, values = [] }: RangeSeries,
    { fromMs, stepMs, steps }: Grid,
    private readonly cursor: { step: number },
  ) {
    this.labels = metric;
    this.values = new Float64Array(steps).fill(NaN);
    values.forEach(([seconds, text]) => (this.values[Math.round((seconds * 1000 - fromMs) / stepMs)] = Number(text)));
  }

  get value(): number {
    return this.values[this.cursor.step] ?? NaN;
  }
}

/** What of a row a layout depends on. Ages and free space change all the time, and hardly ever change a layout. */
function markOf(row: Row): string {
  if (!Number.isFinite(row.value)) {
    return '';
  }
  const part = partOf(row);
  const isPassing = /^(filesystem-free|disk|boot|.*-interval)$/.test(part);
  return part === 'container-age' ? String(row.value < GONE_SECONDS) : isPassing ? '+' : String(row.value);
}

const isBroker = ({ samples }: PastTarget) =>
  samples.some(({ values }) => values.underReplicatedPartitions !== undefined || values.bytesIn);

/** One for each name, among those that gave samples around this time. */
function brokersAround(targets: readonly PastTarget[], atMs: number, reachMs: number): BrokerTarget[] {
  const near = targets.filter(
    ({ samples }) => samples[0]!.atMs < atMs + reachMs && samples.at(-1)!.atMs > atMs - reachMs,
  );
  const running = near.filter(({ samples }) => samples[0]!.atMs <= atMs && samples.at(-1)!.atMs >= atMs);
  const byName = new Map([...near, ...running].map((target) => [target.name, target]));
  return [...byName.values()].map(({ name, labels, samples }) => {
    return { name, labels, logBytes: samples.findLast((sample) => sample.atMs <= atMs)?.values.logBytes };
  });
}

/** One for each moment. Moments in a row share one for as long as nothing changes. */
function* layoutsOver(
  targets: readonly PastTarget[],
  moments: Grid,
  rows: Survey<Row>,
  cursor: { step: number },
  settings: HostSettings,
): Steps<Layout[]> {
  const layouts: Layout[] = [];
  const present = (some: readonly Row[]) =>
    some.flatMap(({ labels, value }) => (Number.isFinite(value) ? { labels, value } : []));
  let lastMarks: string | undefined;
  for (cursor.step = 0; cursor.step < moments.steps; cursor.step++) {
    const brokers = brokersAround(targets, startOfStep(moments, cursor.step), moments.stepMs);
    const names = brokers.map(({ name, labels }) => `${name} ${labels.instance}`);
    const marks = [names, rows.containers.map(markOf), rows.machines.map(markOf)].join('\n');
    const now = () => ({ containers: present(rows.containers), machines: present(rows.machines) });
    layouts.push(marks === lastMarks ? layouts.at(-1)! : layoutOf(brokers, settings, now()));
    lastMarks = marks;
    yield;
  }
  return layouts;
}

/**
 * Of the surveys before and after a step, the one that tells where a broker ran. If it moved to another machine between
 * them, neither does.
 */
function layoutFor(name: string, before: Layout, after: Layout): Layout | undefined {
  const [was, is] = [before.placements.get(name), after.placements.get(name)];
  if (!was || isUnmatched(was) || (!was.machine && is?.machine)) {
    return after;
  }
  return was.machine && is?.machine && !was.machine.instances.some((one) => is.machine!.instances.includes(one))
    ? undefined
    : before;
}

/** Gives `pieceOf` its facts, for any piece of the grid. It asks five queries at most, however many brokers there are. */
export async function readPastHosts(all: readonly PastTarget[], grid: Grid, { settings, hardware, ask, pace }: Means) {
  const targets = all.filter(isBroker);
  if (targets.length === 0) {
    return undefined;
  }
  const spanMs = grid.steps * grid.stepMs;
  const gaps = Math.ceil(Math.min(spanMs / HOUR_MS, grid.steps, MOST_PLACEMENTS / targets.length));
  const moments = { fromMs: grid.fromMs, stepMs: Math.floor(spanMs / gaps / 1000) * 1000, steps: gaps + 1 };
  const cursor = { step: 0 };
  const rowsOf = async (query: string, times: Grid, mostSteps?: number) =>
    (await ask(query, times, mostSteps)).map((series) => new MovingRow(series, times, cursor));

  const askSurvey = (query: string) => rowsOf(query, moments, SURVEYS_AT_ONCE);
  const surveyed = await survey(targets, settings, askSurvey);
  const layouts = await pace(layoutsOver(targets, moments, surveyed, cursor, settings));
  const distinct = [...new Set(layouts)];
  // What happened in a step is known at its end.
  const ends = { ...grid, fromMs: grid.fromMs + grid.stepMs };
  const queries = useQueries(distinct, settings, grid.stepMs / 1000);
  const rows = (await Promise.all(queries.map((query) => rowsOf(query, ends)))).flat();
  if (rows.length === 0) {
    return undefined;
  }
  const readers = new Map<Layout, ReturnType<typeof useReader>>();
  const readerOf = (layout: Layout) =>
    readers.get(layout) ?? readers.set(layout, useReader(layout, settings, hardware, rows)).get(layout)!;

  return (piece: Grid) =>
    (node: KafkaNode): FactsAt => {
      const offset = (piece.fromMs - grid.fromMs) / grid.stepMs;
      const names = [...new Set(node.targets.map(({ name }) => name))];
      return (step) => {
        cursor.step = offset + step;
        const gap = Math.min(Math.floor(((cursor.step + 0.5) * grid.stepMs) / moments.stepMs), gaps - 1);
        const [before, after] = [layouts[gap]!, layouts[gap + 1]!];
        const name = names.find((one) => before.placements.has(one) || after.placements.has(one)) ?? '';
        const layout = layoutFor(name, before, after);
        return (layout && readerOf(layout)(name)?.facts) ?? [];
      };
    };
}
