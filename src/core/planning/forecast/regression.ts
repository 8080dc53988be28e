/** Least squares on a table of cross products, whose last row is that of the values to explain. */

export type Products = Float64Array[];

/** A column that others explain down to this adds nothing. */
export const NOTHING_LEFT = 1e-6;
/** No history is smoother than this. Without a floor, rounding errors would count as evidence. */
const LEAST_NOISE = 0.001;

export function crossProducts(columns: readonly Float64Array[]): Products {
  const products = columns.map(() => new Float64Array(columns.length));
  columns.forEach((a, row) => {
    for (let column = 0; column <= row; column++) {
      const b = columns[column]!;
      let total = 0;
      for (let index = 0; index < a.length; index++) {
        total += a[index]! * b[index]!;
      }
      products[row]![column] = products[column]![row] = total;
    }
  });
  return products;
}

/** Takes from every column, in place, what one explains of it. `shared` holds that one's products, and `own` its square. */
export function partialOut(products: Products, shared: Float64Array, own: number): void {
  for (let row = 0; row < products.length; row++) {
    const [cells, factor] = [products[row]!, shared[row]! / own];
    for (let column = 0; column < cells.length; column++) {
      cells[column]! -= factor * shared[column]!;
    }
  }
}

/**
 * Fits the first `count` columns in place, by the sweep operator. Their block becomes minus its inverse, and their
 * cells in the last row become the coefficients. A column that adds nothing gets zeros.
 */
export function sweep(products: Products, count: number): { rank: number; logDeterminant: number } {
  let [rank, logDeterminant] = [0, 0];
  for (let pivot = 0; pivot < count; pivot++) {
    const shared = products[pivot]!.slice();
    const own = shared[pivot]!;
    const scale = own > NOTHING_LEFT ? 1 / own : 0;
    if (scale > 0) {
      partialOut(products, shared, own);
      rank++;
      logDeterminant += Math.log(own);
    }
    products.forEach((row, index) => (row[pivot] = products[pivot]![index] = shared[index]! * scale));
    products[pivot]![pivot] = -scale;
  }
  return { rank, logDeterminant };
}

/** The logarithm of how likely the values are, with the coefficients and the size of the noise integrated out. */
export function evidenceOf(squares: number, freedom: number, logDeterminant: number): number {
  const variance = squares / freedom + LEAST_NOISE ** 2;
  return -(freedom * (Math.log(variance) + 1) + Math.log(freedom) + logDeterminant) / 2;
}
