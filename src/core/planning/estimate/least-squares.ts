/** Weighted least squares on a few columns, of which many subsets are tried. The rows are visited only once. */

/** A column of which the others explain all but this share says nothing of its own. */
const LEAST_OWN_SHARE = 1e-7;

export const dot = (a: readonly number[], b: readonly number[]) =>
  a.reduce((total, value, index) => total + value * b[index]!, 0);

export interface Solution {
  /** One for each of the columns that were asked for. */
  coefficients: number[];
  squaredError: number;
  /** vᵀ (XᵀWX)⁻¹ v. Times the variance of the noise, it is that of a prediction at v. */
  leverage(values: readonly number[]): number;
}

export class LeastSquares {
  private readonly products: number[][];
  private readonly moments: number[];
  private squares = 0;
  weight = 0;

  constructor(columnCount: number) {
    this.moments = new Array<number>(columnCount).fill(0);
    this.products = this.moments.map(() => [...this.moments]);
  }

  add(values: readonly number[], outcome: number, weight = 1): void {
    for (let row = 0; row < values.length; row++) {
      const [weighted, products] = [weight * values[row]!, this.products[row]!];
      this.moments[row]! += weighted * outcome;
      for (let column = 0; column <= row; column++) {
        products[column]! += weighted * values[column]!;
      }
    }
    this.squares += weight * outcome ** 2;
    this.weight += weight;
  }

  /** By Cholesky's method, XᵀWX = LLᵀ. `columns` must ascend. Null if one of them follows from the others. */
  solve(columns: readonly number[]): Solution | null {
    const lower: number[][] = [];
    const forward = (values: readonly number[]) => {
      const solved: number[] = [];
      lower.forEach((row, index) => solved.push((values[index]! - dot(solved, row)) / row[index]!));
      return solved;
    };
    for (const column of columns) {
      const products = this.products[column]!;
      const row = forward(columns.map((other) => products[other]!));
      const own = products[column]! - dot(row, row);
      if (!(own > LEAST_OWN_SHARE * products[column]!)) {
        return null;
      }
      lower.push([...row, Math.sqrt(own)]);
    }
    const projected = forward(columns.map((column) => this.moments[column]!));
    const coefficients = [...projected];
    for (let index = columns.length - 1; index >= 0; index--) {
      for (let later = index + 1; later < columns.length; later++) {
        coefficients[index]! -= lower[later]![index]! * coefficients[later]!;
      }
      coefficients[index]! /= lower[index]![index]!;
    }
    return {
      coefficients,
      squaredError: Math.max(0, this.squares - dot(projected, projected)),
      leverage: (values) => forward(values).reduce((total, value) => total + value ** 2, 0),
    };
  }
}
