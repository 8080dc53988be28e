/**
 * Many curves fit a history about equally well, and they part ways beyond it. So none is chosen: every sum of the given
 * terms is fitted, with and without a bend. Their weighted median is the best guess, and their spread is the band.
 */
import { maxBy, sum } from '../../base/statistics';
import { dot, LeastSquares, type Solution } from './least-squares';

/** `traffic` is a share of the highest in the history. Each term is a cost that cannot be negative. */
export interface Place {
  traffic: number;
  terms: readonly number[];
}

export interface Observation extends Place {
  value: number;
}

export type Bend = (traffic: number) => number;

/** Work that levels off, as requests do. `half` is where it has come about half of the way. */
export const levelingOff = (half: number): Bend[] => [
  (traffic) => traffic / (traffic + half),
  (traffic) => 1 - Math.exp(-traffic / half / 1.5),
];

/** Neighboring steps err alike, so this many observations tell as much as one that stands alone. */
const OBSERVATIONS_PER_FACT = 4;
/** More than this would let a flaw that is too small to matter decide between curves. */
const MOST_FACTS = 400;
/** No meter is better than this share of what it reads. */
const LEAST_NOISE_RATIO = 0.005;
/** Traffic within this factor is one level. Each level has an error of its own, which repeating it does not average out. */
const LEVEL_FACTOR = 1.03;
/** Divided by the number of levels, this is the least noise. So four levels leave 4%, and cannot single out a curve. */
const FEW_LEVELS_NOISE_RATIO = 0.16;
const FACTS_PER_LEVEL = 10;
/** Akaike's criterion charges 2 for each coefficient. A bend has its shape chosen as well. */
const [TERM_PENALTY, BEND_PENALTY] = [2, 7];
/** A curve that scores worse than the best by this much is ruled out. */
const MOST_SCORE_GAP = 14;
const BAND_DEVIATIONS = 2.5;

interface Curve extends Solution {
  terms: number[];
  bend: Bend | undefined;
  score: number;
  /** Of one fact. */
  variance: number;
}

const valuesAt = ({ terms, bend }: Curve, place: Place) => [
  ...terms.map((index) => place.terms[index]!),
  ...(bend ? [bend(place.traffic)] : []),
];

export class Curves {
  private readonly best: Curve;

  private constructor(private readonly plausible: readonly Curve[]) {
    this.best = maxBy(plausible, ({ score }) => -score)!;
  }

  /** Null if no sum of the terms fits. Observations weigh by their traffic, since the curve is wanted beyond the highest. */
  static fit(observations: readonly Observation[], bends: readonly Bend[]): Curves | null {
    const termCount = observations[0]?.terms.length ?? 0;
    const squares = new LeastSquares(termCount + bends.length);
    for (const { traffic, terms, value } of observations) {
      squares.add([...terms, ...bends.map((bend) => bend(traffic))], value, traffic);
    }
    const levels = new Set(observations.map(({ traffic }) => Math.round(Math.log(traffic) / Math.log(LEVEL_FACTOR))))
      .size;
    const facts = Math.min(observations.length / OBSERVATIONS_PER_FACT, levels * FACTS_PER_LEVEL, MOST_FACTS);
    const noise = Math.max(LEAST_NOISE_RATIO, FEW_LEVELS_NOISE_RATIO / levels);
    const leastError = sum(observations.map(({ traffic, value }) => traffic * (noise * value) ** 2));
    const curves: Curve[] = [];
    for (let subset = 0; subset < 2 ** termCount; subset++) {
      const terms = Array.from({ length: termCount }, (_, index) => index).filter((index) => (subset >> index) & 1);
      for (const [index, bend] of [...bends, undefined].entries()) {
        const columns = bend ? [...terms, termCount + index] : terms;
        const solution = columns.length > 0 && squares.solve(columns);
        if (solution && solution.coefficients.every((coefficient) => coefficient > 0)) {
          const error = solution.squaredError + leastError;
          const score = facts * Math.log(error) + TERM_PENALTY * terms.length + (bend ? BEND_PENALTY : 0);
          curves.push({ ...solution, terms, bend, score, variance: error / facts });
        }
      }
    }
    const lowest = Math.min(...curves.map(({ score }) => score));
    return curves.length > 0 ? new Curves(curves.filter(({ score }) => score <= lowest + MOST_SCORE_GAP)) : null;
  }

  /** By the one curve that fits best. It is quick, and within the history all agree. */
  fitted(place: Place): number {
    return dot(this.best.coefficients, valuesAt(this.best, place));
  }

  likely(place: Place): number {
    const guesses = this.plausible
      .map((curve) => ({
        value: dot(curve.coefficients, valuesAt(curve, place)),
        weight: Math.exp((this.best.score - curve.score) / 2),
      }))
      .sort((a, b) => a.value - b.value);
    let left = sum(guesses.map(({ weight }) => weight)) / 2;
    return guesses.find(({ weight }) => (left -= weight) <= 0)!.value;
  }

  /** The lowest (−1) or highest (1) plausible value. A curve that fits worse gets less room for its own error. */
  edge(place: Place, side: -1 | 1): number {
    const edges = this.plausible.map((curve) => {
      const values = valuesAt(curve, place);
      const room = BAND_DEVIATIONS * Math.sqrt(1 - (curve.score - this.best.score) / (MOST_SCORE_GAP + 1));
      return side * dot(curve.coefficients, values) + room * Math.sqrt(curve.variance * curve.leverage(values));
    });
    return side * Math.max(...edges);
  }
}
