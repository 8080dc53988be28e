/** Finds the time at which the same traffic began to cost more, or less. */
import { dot, LeastSquares } from './least-squares';

export interface TimedValue {
  step: number;
  terms: readonly number[];
  value: number;
}

/** A smaller shift is within what the estimate is good for. */
const LEAST_SHIFT_RATIO = 0.12;
/** A shift must explain this share of what the terms leave unexplained. A nightly job explains only its own night. */
const LEAST_EXPLAINED_SHARE = 0.35;
const LEAST_ROWS = 12;
const LEAST_ROWS_A_SIDE = 2;

/**
 * The index of the first row after the strongest shift, or 0. The rows are fitted by their terms. For each index, the
 * fitted values from there on are tried as one more term z, which by Frisch and Waugh's theorem gets the coefficient
 * z·r ÷ (z·z − leverage of Xᵀz), where r are the residuals.
 */
function strongestShift(rows: readonly TimedValue[], leastChange: number): number {
  const squares = new LeastSquares(rows[0]?.terms.length ?? 0);
  rows.forEach(({ terms, value }) => squares.add(terms, value));
  const columns = (rows[0]?.terms ?? []).reduce<number[]>(
    (kept, _, column) => (squares.solve([...kept, column]) ? [...kept, column] : kept),
    [],
  );
  const solution = rows.length >= LEAST_ROWS && squares.solve(columns);
  if (!solution) {
    return 0;
  }
  const highest = Math.max(...rows.map(({ value }) => value));
  const products = columns.map(() => 0);
  let best = { index: 0, explained: 0, shift: 0 };
  for (let index = rows.length - 1, withResiduals = 0, withItself = 0; index >= LEAST_ROWS_A_SIDE; index--) {
    const values = columns.map((column) => rows[index]!.terms[column]!);
    const fitted = dot(solution.coefficients, values);
    values.forEach((value, column) => (products[column]! += value * fitted));
    withResiduals += fitted * (rows[index]!.value - fitted);
    withItself += fitted ** 2;
    const own = withItself - solution.leverage(products);
    const [shift, explained] = [withResiduals / own, withResiduals ** 2 / own];
    if (index <= rows.length - LEAST_ROWS_A_SIDE && own > 1e-6 * withItself && explained > best.explained) {
      best = { index, explained, shift };
    }
  }
  const isLarge = Math.abs(best.shift) > Math.max(LEAST_SHIFT_RATIO, leastChange / highest);
  return isLarge && best.explained > LEAST_EXPLAINED_SHARE * solution.squaredError ? best.index : 0;
}

/**
 * The step of the first row that surely lies after the last shift, or 0. A shift that was undone later hardly shows in
 * the whole, so the later half is searched too, and so on down to `leastSteps`. `leastChange` is in the values' unit.
 */
export function lastShift(all: readonly TimedValue[], leastSteps: number, leastChange = 0): number {
  let since = 0;
  for (let rows = all; rows.length > 0;) {
    const index = strongestShift(rows, leastChange);
    // The row in which it shifted is a blend of both.
    since = index > 0 ? rows[index + 1]!.step : since;
    const rest = rows.slice(index > 0 ? index + 1 : Math.ceil(rows.length / 2));
    rows = index > 0 || (rest.at(-1)?.step ?? 0) - (rest[0]?.step ?? 0) >= leastSteps ? rest : [];
  }
  return since;
}
