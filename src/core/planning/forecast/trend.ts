/**
 * Where a history stands and where it is going. A few months cannot tell noise from a wandering level, or a small step
 * from either. So many readings of the history are fitted, and each counts by how well it explains the days.
 */
import { maxBy, sum } from '../../base/statistics';
import type { Steps } from '../../base/steps';
import { type Column, type Event, EventSearch, type Observation, shapeOn } from './events';
import { crossProducts, evidenceOf, sweep } from './regression';
import { filterOver, type Scatter } from './scatter';

/** A lasting change of the level. */
export interface Step {
  day: number;
  size: number;
}

/** The busiest day of the week, in logarithms: `level` + `slope` × (day − `lastDay`). */
export interface Trend {
  lastDay: number;
  level: number;
  slope: number;
  levelVariance: number;
  slopeVariance: number;
  covariance: number;
  /** What the level's own wandering adds to the variance each day. */
  walkVariance: number;
  /** Whether growth explains the days better than none does. */
  grows: boolean;
  /** The day from which the slope was read: the first, or that on which growth changed its pace. */
  sinceDay: number;
  /** How far each weekday lies under the busiest, by `day % 7`. */
  cycle: number[];
  /** The days that were left out as spikes or dips. */
  strayDays: number[];
  steps: Step[];
  /** Steps come so often that more are expected. They are then part of the slope and the walk. */
  hasStairs: boolean;
  /** A change in the latest days that is too young to count as a step. */
  unsettled: Step | null;
}

/** Three of each weekday, so that one spike can be told from the other two. Days before a step count. */
export const LEAST_DAYS = 21;

const SCATTERS = [0, 0.1, 0.2, 0.35, 0.6, 1, 2, 5].flatMap((walk) =>
  [0, 0.3, 0.6].map((persistence) => ({ walk, persistence })),
);
/** Events are looked for as if the level stood still, wandered a little, and wandered much. */
const SEARCH_SCATTERS = [0, 0.3, 1.2].map((walk) => ({ walk, persistence: 0.2 }));
/** A level that wanders by more than this in a day is rare. */
const USUAL_WALK = 0.02;
/** In telling whether it grows, a smaller walk is rare already, and none at all counts this many times over. */
const [DOUBTED_WALK, STILL_ODDS] = [0.0067, 10];
/** Growth of about 10% in 30 days is what "growing" is held to mean, against none at all. */
const USUAL_SLOPE = 0.1 / 30;
/** A thousandth in 30 days is no growth, however smooth the history. */
const LEAST_SLOPE = 0.001 / 30;
/** Growth must explain the days this many times better than none does. */
const GROWTH_ODDS = 1.5;
/** A rise is a new level after this many days. A fall takes a week, because it may be a holiday. */
const RISE_DAYS = 3;
export const FALL_DAYS = 7;
/** This many steps are a habit. */
const STAIRS = 3;
/** The odds that the weekly cycle changes with a step, by some 15% on each of six weekdays. */
const NEW_CYCLE_PRIOR = Math.log(0.3) - 6 * Math.log(0.15);

/** It takes this many days on each side of the step to see that. */
const CYCLE_DAYS = 12;

const WEEKDAYS = [0, 1, 2, 3, 4, 5, 6];

/** One account of what happened. */
interface Story {
  usual: Column[];
  events: Event[];
  prior: number;
}

function usualColumns(lastDay: number, newCycleDay?: number): Column[] {
  // These add up to 0 over a week, which leaves the change of level to the step.
  const oldCycle = (from: number) =>
    WEEKDAYS.slice(1).map((weekday) => (day: number) => (day < from ? +(day % 7 === weekday) - +(day % 7 === 0) : 0));
  return [
    ...WEEKDAYS.map((weekday) => (day: number) => +(day % 7 === weekday)),
    (day) => day - lastDay,
    ...(newCycleDay === undefined ? [] : oldCycle(newCycleDay)),
  ];
}

/** Generalized least squares for one story under one kind of scatter. */
function fitStory(observations: readonly Observation[], { usual, events, prior }: Story, scatter: Scatter) {
  const days = observations.map(({ day }) => day);
  const lastDay = days.at(-1)!;
  const filter = filterOver(days, scatter);
  const columns = [...usual, ...events.map((event) => shapeOn.bind(null, event))];
  const whitened = [...columns, (_: number, index: number) => observations[index]!.value].map(filter.whiten);
  const products = crossProducts(whitened.map(({ news }) => news));
  const { rank, logDeterminant } = sweep(products, columns.length);
  const sizes = products.at(-1)!;
  const freedom = days.length - rank;
  const noise = Math.max(sizes.at(-1)! / freedom, Number.EPSILON);

  const changes = events.map((event, index) => ({ ...event, size: sizes[usual.length + index]! }));
  const isYoung = ({ kind, day, size }: (typeof changes)[number]) =>
    kind === 'step' &&
    (size > 0 ? days.filter((each) => each >= day).length < RISE_DAYS : lastDay - day + 1 < FALL_DAYS);
  const seen = WEEKDAYS.filter((weekday) => products[weekday]![weekday] !== 0);
  const busiest = maxBy(seen, (weekday) => sizes[weekday]!)!;
  // The level and the slope are each a weighted sum of the coefficients. The filter has taken a part of each for walk.
  const ofLevel = [
    ...usual.map((_, index) => +(index === busiest)),
    ...changes.map((change) => (isYoung(change) ? 0 : shapeOn(change, lastDay))),
  ].map((weight, index) => weight - whitened[index]!.walked);
  const ofSlope = [
    ...usual.map((_, index) => +(index === WEEKDAYS.length)),
    ...changes.map(({ kind, hinges }) => (kind === 'bend' ? hinges[0]!.weight : 0)),
  ];
  const dot = (weights: number[], row: Float64Array) => sum(weights.map((weight, index) => weight * row[index]!));
  // The size of the noise is itself a guess, which Student's t allows for.
  const wideNoise = (noise * freedom) / Math.max(1, freedom - 2);
  const covarianceOf = (a: number[], b: number[]) =>
    -wideNoise * sum(a.map((weight, index) => weight && weight * dot(b, products[index]!)));
  const walk = Math.sqrt(noise) * scatter.walk;
  return {
    score: evidenceOf(sizes.at(-1)!, freedom, logDeterminant + filter.logVariances) + prior - walk / USUAL_WALK,
    freedom,
    walk,
    level: dot(ofLevel, sizes) + whitened.at(-1)!.walked,
    slope: dot(ofSlope, sizes),
    levelVariance: covarianceOf(ofLevel, ofLevel) + wideNoise * filter.walkVariance,
    slopeVariance: covarianceOf(ofSlope, ofSlope),
    covariance: covarianceOf(ofSlope, ofLevel),
    walkVariance: wideNoise * scatter.walk ** 2,
    cycle: WEEKDAYS.map((weekday) => (seen.includes(weekday) ? sizes[weekday]! - sizes[busiest]! : 0)),
    changes: changes.map((change) => ({ ...change, isYoung: isYoung(change) })).sort((a, b) => a.day - b.day),
  };
}
type Reading = ReturnType<typeof fitStory>;

const stepsOf = ({ changes }: Reading) => changes.filter(({ kind, isYoung }) => kind === 'step' && !isYoung);
const bestOf = (readings: readonly Reading[]) => maxBy(readings, ({ score }) => score)!;

/** Reads the history in every way that begins with this story. */
function* readWith(observations: readonly Observation[], search: EventSearch, { usual, events: known, prior }: Story) {
  const byEvents = new Map<string, Reading[]>();
  for (const searchScatter of SEARCH_SCATTERS) {
    const events = search.find(usual, known, searchScatter);
    const key = String(events.map(({ kind, day, days }) => [kind, day, days]).sort());
    const story = { usual, events, prior: prior + sum(events.map((event) => event.prior)) };
    yield;
    byEvents.set(key, byEvents.get(key) ?? SCATTERS.map((scatter) => fitStory(observations, story, scatter)));
    yield;
  }
  return [...byEvents.values()].flat();
}

function* readingsOf(observations: readonly Observation[]): Steps<Reading[]> {
  const lastDay = observations.at(-1)!.day;
  const search = new EventSearch(observations);
  const readings = yield* readWith(observations, search, { usual: usualColumns(lastDay), events: [], prior: 0 });
  // A tenant that comes or goes has a weekly cycle of its own.
  const showsCycle = (days: readonly Observation[]) =>
    days.length >= CYCLE_DAYS && new Set(days.map(({ day }) => day % 7)).size === WEEKDAYS.length;
  const steps = stepsOf(bestOf(readings)).filter(
    (step) =>
      showsCycle(observations.filter(({ day }) => day < step.day)) &&
      showsCycle(observations.filter(({ day }) => day >= step.day)),
  );
  const step = maxBy(steps, ({ size }) => Math.abs(size));
  const story = step && { usual: usualColumns(lastDay, step.day), events: [step], prior: NEW_CYCLE_PRIOR };
  return story ? [...readings, ...(yield* readWith(observations, search, story))] : readings;
}

/** The density of Student's t at 0, but for a factor that hardly depends on the reading. */
const densityAtZero = ({ slope, slopeVariance, freedom }: Reading) =>
  (1 + slope ** 2 / slopeVariance / Math.max(1, freedom - 2)) ** (-(freedom + 1) / 2) / Math.sqrt(slopeVariance);

function meanOver(readings: readonly Reading[], scoreOf: (reading: Reading) => number) {
  const highest = Math.max(...readings.map(scoreOf));
  const weights = readings.map((reading) => Math.exp(scoreOf(reading) - highest));
  return (of: (reading: Reading) => number) =>
    sum(readings.map((reading, index) => weights[index]! * of(reading))) / sum(weights);
}

/**
 * How much better growth explains the days than none does: Savage and Dickey's ratio, with a Cauchy prior on the slope.
 * Any rise can be put down to wandering, and growth that is missed does more harm than growth that is imagined. So here,
 * unlike in the range, readings with little wandering count for more.
 */
function growthOddsOf(readings: readonly Reading[]): number {
  const mean = meanOver(
    readings,
    ({ score, walk }) => score + (walk > 0 ? -walk / DOUBTED_WALK : Math.log(STILL_ODDS)),
  );
  const prior = mean(({ slope }) => Math.sqrt(2 / Math.PI) / USUAL_SLOPE / (1 + (slope / USUAL_SLOPE) ** 2));
  return prior / mean(densityAtZero);
}

/** Needs `LEAST_DAYS`, oldest first. */
export function* fitTrend(observations: readonly Observation[]): Steps<Trend> {
  const [firstDay, lastDay] = [observations[0]!.day, observations.at(-1)!.day];
  const readings = yield* readingsOf(observations);
  const best = bestOf(readings);
  const mean = meanOver(readings, ({ score }) => score);
  const [level, slope] = [mean((each) => each.level), mean((each) => each.slope)];

  const steps = stepsOf(best).map(({ day, size }) => ({ day, size }));
  const hasStairs = steps.length >= STAIRS;
  const climbs = hasStairs && steps.every(({ size }) => size > 0);
  const span = lastDay - firstDay + 1;
  const stairVariance = hasStairs ? sum(steps.map(({ size }) => size ** 2)) / span : 0;
  const passing = best.changes.filter(({ kind, isYoung }) => kind === 'spell' || isYoung);
  const young = passing.filter(({ isYoung }) => isYoung);
  const stairSlope = climbs ? sum(steps.map(({ size }) => size)) / span : 0;
  return {
    lastDay,
    level,
    slope: slope + stairSlope,
    levelVariance: mean((each) => each.levelVariance + (each.level - level) ** 2),
    slopeVariance: mean((each) => each.slopeVariance + (each.slope - slope) ** 2),
    covariance: mean((each) => each.covariance + (each.level - level) * (each.slope - slope)),
    walkVariance: mean((each) => each.walkVariance) + stairVariance,
    grows: slope + stairSlope > LEAST_SLOPE && (climbs || growthOddsOf(readings) > GROWTH_ODDS),
    sinceDay: best.changes.findLast(({ kind }) => kind === 'bend')?.day ?? firstDay,
    cycle: best.cycle,
    strayDays: observations.map(({ day }) => day).filter((day) => passing.some((each) => shapeOn(each, day) > 0.5)),
    steps,
    hasStairs,
    unsettled: young[0] ? { day: young[0].day, size: sum(young.map(({ size }) => size)) } : null,
  };
}

/**
 * In standard deviations. Each is meant to miss the first crossing one time in 20. A path touches a line about twice as
 * often as it ends beyond it, so that takes the 2.5% bound above, and the 10% bound below.
 */
const [LOW_QUANTILE, HIGH_QUANTILE] = [1.28, 1.96];
/** Until a fall is this old it may yet be a long holiday, so the range reaches up to the level before it. */
const HOLIDAY_DAYS = 12;

/**
 * The busiest weekday's ratio on some day. A few months cannot tell growth by a share from growth by an amount, so
 * `high` compounds and `low` does not. Growth that does not stand out from the noise only widens the range.
 */
export function project(trend: Trend, day: number) {
  const { level, slope, lastDay } = trend;
  const days = day - lastDay;
  const deviation = Math.sqrt(
    trend.levelVariance + 2 * days * trend.covariance + days ** 2 * trend.slopeVariance + days * trend.walkVariance,
  );
  // The slope is a share of the level in the middle of its days, and the same amount is a smaller share of today's.
  const amount = slope / (1 + (Math.max(0, slope) * (lastDay - trend.sinceDay)) / 2);
  const straight = (change: number) => Math.exp(level) * (change > 0 ? 1 + change : Math.exp(change));
  const falls = trend.steps.filter((step) => step.size < 0 && lastDay - step.day + 1 < HOLIDAY_DAYS);
  const comeback = -sum(falls.map(({ size }) => size));
  const likely = trend.grows ? (Math.exp(level + slope * days) + straight(amount * days)) / 2 : Math.exp(level);
  return {
    low: Math.min(likely, straight(amount * days - LOW_QUANTILE * deviation)),
    likely,
    high: Math.max(likely, Math.exp(level + comeback + slope * days + HIGH_QUANTILE * deviation)),
  };
}
