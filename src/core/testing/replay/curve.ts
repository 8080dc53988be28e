import { z } from 'zod';
import { Failure, UsageError } from '../../base/failure';
import type { HistoryChart } from '../../planning/history/points';
import { clamp } from '../../base/statistics';
import { formatSeconds } from '../../base/units';
import { type TrafficSample } from '../../cluster/status';

/** Each step becomes a stored trial. */
export const MOST_STEPS = 300;
/** A sample stands in for this many usual intervals. A longer silence is a gap, and is never replayed as calm. */
const MOST_BRIDGED_INTERVALS = 3;
const MAX_STEP_SECONDS = 86_400;

const rate = z.number().min(0).max(1e15);

/** Traffic over a period, in equal steps, as brokers count it. */
export const curveSchema = z.strictObject({
  source: z.string().min(1).max(200).describe("A cluster's or a file's name."),
  startMs: z.number().min(0).max(4e12),
  isUtc: z
    .boolean()
    .describe(
      'False if the times came without a zone. They are then only good for telling the time of day as it was written.',
    ),
  stepSeconds: z.number().positive().max(MAX_STEP_SECONDS),
  brokerCount: z
    .int()
    .min(1)
    .nullable()
    .describe('How many brokers the rates are spread over. Null is the cluster that replays them.'),
  rates: z
    .array(z.tuple([rate, rate]))
    .min(1)
    .max(MOST_STEPS)
    .describe('Messages/s and bytes/s.'),
});

export type Curve = z.infer<typeof curveSchema>;

/** "2026-03-01 10:04:00 UTC", or only "10:04:00". */
export function timeOf({ startMs, isUtc }: Pick<Curve, 'startMs' | 'isUtc'>, atSeconds = 0): string {
  const text = new Date(startMs + atSeconds * 1000).toISOString().slice(0, 19).replace('T', ' ');
  return isUtc ? `${text} UTC` : text.slice(11);
}

export const secondsOf = ({ rates, stepSeconds }: Curve) => rates.length * stepSeconds;

/** The mean of each of `count` equal steps from the first sample to `endMs`. A sample holds until the next. */
function meansOf(samples: readonly TrafficSample[], endMs: number, count: number): Curve['rates'] {
  const startMs = samples[0]!.atMs;
  const stepMs = (endMs - startMs) / count;
  const rates = Array.from({ length: count }, (): [number, number] => [0, 0]);
  samples.forEach(({ atMs, messagesPerSecond, bytesPerSecond }, index) => {
    const [from, to] = [(atMs - startMs) / stepMs, ((samples[index + 1]?.atMs ?? endMs) - startMs) / stepMs];
    for (let step = Math.floor(from); step < Math.min(to, count); step++) {
      const share = Math.min(to, step + 1) - Math.max(from, step);
      rates[step]![0] += share * messagesPerSecond;
      rates[step]![1] += share * bytesPerSecond;
    }
  });
  // Six digits keep a whole curve small enough for a request.
  return rates.map(([messages, bytes]) => [Number(messages.toPrecision(6)), Number(bytes.toPrecision(6))]);
}

/** Metrics often fail at the height of an incident, and the calm before it must not pass for the whole period. */
export function assertEndsKnown(source: string, known: readonly boolean[]): void {
  const [first, last] = [known.indexOf(true), known.toReversed().indexOf(true)];
  if (Math.max(first, last) >= MOST_BRIDGED_INTERVALS) {
    const [end, count] = first > last ? ['first', first] : ['last', last];
    const lack = `${source} has no traffic figures for the ${end} ${count} of the period's ${known.length} moments`;
    throw new Failure('not-enough-data', `Not enough data: ${lack}. Replay a period without them.`);
  }
}

/** Samples may come in any order and at uneven times. */
export function curveOf(
  unordered: readonly TrafficSample[],
  about: Pick<Curve, 'source' | 'isUtc' | 'brokerCount'>,
): Curve {
  const samples = unordered.toSorted((a, b) => a.atMs - b.atMs);
  const intervalsMs = samples.slice(1).map(({ atMs }, index) => atMs - samples[index]!.atMs);
  const usualMs = intervalsMs.toSorted((a, b) => a - b)[Math.floor((intervalsMs.length - 1) / 2)];
  const at = (index: number) => timeOf({ ...about, startMs: samples[index]!.atMs });
  if (usualMs === undefined) {
    throw new Failure('not-enough-data', `Not enough data: ${about.source} has under two moments of traffic there.`);
  }
  if (intervalsMs.includes(0)) {
    const advice = 'Give one row for each moment, with the sum over brokers, and times to the second.';
    throw new UsageError('bad-curve', `${about.source} has ${at(intervalsMs.indexOf(0))} twice. ${advice}`);
  }
  const gap = intervalsMs.findIndex((ms) => ms > MOST_BRIDGED_INTERVALS * usualMs);
  if (gap >= 0) {
    const lack = `${about.source} has no traffic figures for ${formatSeconds(intervalsMs[gap]! / 1000)} after ${at(gap)}`;
    throw new Failure('not-enough-data', `Not enough data: ${lack}. Replay a period before or after that.`);
  }
  const [startMs, endMs] = [samples[0]!.atMs, samples.at(-1)!.atMs + usualMs];
  const count = Math.min(MOST_STEPS, Math.round((endMs - startMs) / usualMs));
  const stepSeconds = (endMs - startMs) / count / 1000;
  if (stepSeconds > MAX_STEP_SECONDS) {
    const span = formatSeconds((samples.at(-1)!.atMs - startMs) / 1000);
    throw new UsageError('bad-curve', `${about.source} spans ${span} in steps of over a day. Check its dates.`);
  }
  return { ...about, startMs, stepSeconds, rates: meansOf(samples, endMs, count) };
}

/** A cluster's history holds the mean live broker, at the busiest moment of each step. */
export function curveOfHistory(
  source: string,
  { points, isPartial }: Pick<HistoryChart, 'points' | 'isPartial'>,
): Curve {
  if (isPartial) {
    const lack = `Prometheus warns that its history of ${source} is incomplete, and a gap in it may hide the peak`;
    throw new Failure('not-enough-data', `Not enough data: ${lack}. Try again, or replay a period without gaps.`);
  }
  const samples = points.flatMap(({ atMs, messagesPerSecond, bytesPerSecond }) =>
    messagesPerSecond === null || bytesPerSecond === null ? [] : { atMs, messagesPerSecond, bytesPerSecond },
  );
  assertEndsKnown(
    source,
    points.map(({ messagesPerSecond, bytesPerSecond }) => messagesPerSecond !== null && bytesPerSecond !== null),
  );
  return curveOf(samples, { source, isUtc: true, brokerCount: 1 });
}

/** The same traffic in steps that are at least this long, or in one if the whole of it is shorter. */
export function coarsen(curve: Curve, leastSeconds: number): Curve {
  const { rates, stepSeconds } = curve;
  const count = clamp(Math.floor(secondsOf(curve) / leastSeconds + 1e-9), 1, rates.length);
  const samples = rates.map(([messagesPerSecond, bytesPerSecond], index) => ({
    atMs: index * stepSeconds * 1000,
    messagesPerSecond,
    bytesPerSecond,
  }));
  return { ...curve, stepSeconds: secondsOf(curve) / count, rates: meansOf(samples, secondsOf(curve) * 1000, count) };
}
