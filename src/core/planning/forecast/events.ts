/** Finds what happened in a history besides growth: spikes, holidays, steps, and changes in the pace of growth. */
import { crossProducts, evidenceOf, NOTHING_LEFT, partialOut, type Products, sweep } from './regression';
import { filterOver, type Scatter } from './scatter';

export interface Observation {
  day: number;
  /** The logarithm of the day's ratio, in which a weekly cycle adds and growth is a straight line. */
  value: number;
}

export type Column = (day: number) => number;

export interface Event {
  /** A spell passes, a step stays, and at a bend the growth changes. */
  kind: 'spell' | 'step' | 'bend';
  /** The first day that it touches. */
  day: number;
  /** How long a spell lasts, or a step takes. */
  days: number;
  /** Its shape, as a sum of hinges: each is 0 before its day, and then rises by its weight each day. */
  hinges: Array<{ day: number; weight: number }>;
  /** The logarithm of how often it happens on any one day, less that of its usual size. */
  prior: number;
}

/** A spell that lasts longer is two steps. The days from before Christmas to after New Year are one spell. */
const LONGEST_SPELL_DAYS = 17;
/** A tenant may take this long to move. */
const RAMP_DAYS = [3, 5, 7, 10, 14, 21];
/** Growth is told by at least this many days on each side of a bend. */
const BEND_DAYS = 10;
/** On a smooth history, a smaller spell or step is still none. A bend must come to as much in 60 days. */
const LEAST_SIZE = 0.04;
/** Spikes hide each other, so the search goes on past this many events that do not pay. */
const PATIENCE = 2;

const hinge = (from: number, day: number) => Math.max(0, day - from + 1);

export function shapeOn({ hinges }: Event, day: number): number {
  let total = 0;
  for (const each of hinges) {
    total += each.weight * hinge(each.day, day);
  }
  return total;
}

const rise = (day: number, days: number, size: number) => [
  { day, weight: size / days },
  { day: day + days, weight: -size / days },
];

function possibleEvents(days: readonly number[]): Event[] {
  const [first, last] = [days[0]!, days.at(-1)!];
  const events: Event[] = [];
  const add = (kind: Event['kind'], day: number, length: number, hinges: Event['hinges'], odds: number) =>
    events.push({ kind, day, days: length, hinges: hinges.filter((each) => each.day <= last), prior: Math.log(odds) });
  days.forEach((day, index) => {
    // A spell that has not ended is a step, as far as anyone can tell.
    for (const end of days.slice(index, -1).filter((end) => end - day < LONGEST_SPELL_DAYS)) {
      const hinges = [...rise(day, 1, 1), ...rise(end + 1, 1, -1)];
      add('spell', day, end - day + 1, hinges, (end === day ? 0.03 : 0.002) / 0.5);
    }
    if (index >= 3) {
      add('step', day, 1, rise(day, 1, 1), (day === last ? 0.03 : 0.01) / 0.3);
      for (const length of RAMP_DAYS.filter((length) => day + length + Math.max(5, length / 2) <= last)) {
        add('step', day, length, rise(day, length, 1), 0.002 / length / 0.3);
      }
    }
    if (day - first >= BEND_DAYS && last - day >= BEND_DAYS) {
      add('bend', day, 1, [{ day, weight: 1 / 60 }], 0.001 / 0.4);
    }
  });
  return events;
}

/** The events so far, and what they leave to explain. */
interface Fit {
  events: Event[];
  products: Products;
  freedom: number;
  logDeterminant: number;
  prior: number;
}

const scoreOf = ({ products, freedom, logDeterminant, prior }: Fit) =>
  evidenceOf(products.at(-1)!.at(-1)!, freedom, logDeterminant) + prior;

/** Every event is a few hinges, so one table of the hinges' cross products lets each be tried in constant time. */
export class EventSearch {
  private readonly days: number[];
  private readonly possible: Event[];

  constructor(private readonly observations: readonly Observation[]) {
    this.days = observations.map(({ day }) => day);
    this.possible = possibleEvents(this.days);
  }

  /** The events that best explain what the `usual` columns do not. Those that are `known` stand first among them. */
  find(usual: readonly Column[], known: readonly Event[], scatter: Scatter): Event[] {
    const empty = this.with(this.start(usual, scatter), known);
    let best = empty;
    for (let fit = empty; fit.events.length <= best.events.length + PATIENCE && fit.freedom > empty.freedom / 2;) {
      const next = this.withBest(fit);
      if (!next) {
        break;
      }
      fit = next;
      best = scoreOf(fit) > scoreOf(best) ? fit : best;
    }
    // An early choice was made while later events still blurred the picture, so each is made again.
    let settled = empty;
    for (let index = known.length + 1; index <= best.events.length; index++) {
      const without = this.with(settled, best.events.slice(index));
      const other = this.withBest(without);
      settled = other && scoreOf(other) > scoreOf(without) ? this.with(settled, other.events.slice(-1)) : settled;
    }
    return settled.events;
  }

  private start(usual: readonly Column[], scatter: Scatter): Fit {
    const { days, observations } = this;
    const { whiten } = filterOver(days, scatter);
    const hinges = Array.from({ length: days.at(-1)! - days[0]! + 1 }, (_, index) =>
      hinge.bind(null, days[0]! + index),
    );
    const values = (_: number, index: number) => observations[index]!.value;
    const all = crossProducts([...usual, ...hinges, values].map((column) => whiten(column).news));
    const { rank, logDeterminant } = sweep(all, usual.length);
    const products = all.slice(usual.length).map((row) => row.subarray(usual.length));
    return { events: [], products, freedom: days.length - rank, logDeterminant, prior: 0 };
  }

  private with(fit: Fit, events: readonly Event[]): Fit {
    const first = this.days[0]!;
    const next = { ...fit, events: [...fit.events, ...events], products: fit.products.map((row) => row.slice()) };
    for (const { hinges, prior } of events) {
      const shared = new Float64Array(next.products.length);
      for (const { day, weight } of hinges) {
        next.products[day - first]!.forEach((cell, index) => (shared[index]! += weight * cell));
      }
      const own = hinges.reduce((total, { day, weight }) => total + weight * shared[day - first]!, 0);
      if (own > NOTHING_LEFT) {
        partialOut(next.products, shared, own);
        next.freedom--;
        next.logDeterminant += Math.log(own);
        next.prior += prior;
      }
    }
    return next;
  }

  private withBest(fit: Fit): Fit | null {
    const { products, freedom } = fit;
    const [first, ofValues] = [this.days[0]!, products.at(-1)!];
    let [best, bestScore]: [Event | null, number] = [null, -Infinity];
    for (const event of this.possible) {
      let [own, shared] = [0, 0];
      for (const a of event.hinges) {
        const row = products[a.day - first]!;
        shared += a.weight * ofValues[a.day - first]!;
        for (const b of event.hinges) {
          own += a.weight * b.weight * row[b.day - first]!;
        }
      }
      if (own > NOTHING_LEFT && Math.abs(shared / own) >= LEAST_SIZE) {
        const score = evidenceOf(ofValues.at(-1)! - shared ** 2 / own, freedom - 1, Math.log(own)) + event.prior;
        [best, bestScore] = score > bestScore ? [event, score] : [best, bestScore];
      }
    }
    return best && this.with(fit, [best]);
  }
}
