/** Curves are worked out at a fixed set of rates, and read between them by straight lines. */

/** Beyond this multiple of the highest traffic in a history, nothing is claimed. */
export const FARTHEST_MULTIPLE = 30;
const POINTS = 80;
const NEAREST_MULTIPLE = 0.02;

/** Multiples of the highest traffic, ascending by equal factors. */
export const GRID = Array.from(
  { length: POINTS },
  (_, index) => NEAREST_MULTIPLE * (FARTHEST_MULTIPLE / NEAREST_MULTIPLE) ** (index / (POINTS - 1)),
);

/** The `to` at which the ascending `from` first reaches a value. Infinity if it never does. */
function read(from: readonly number[], to: readonly number[], value: number): number {
  const index = from.findIndex((each) => each >= value);
  const [fromBefore, toBefore] = [from[index - 1] ?? 0, to[index - 1] ?? 0];
  return index < 0
    ? Infinity
    : toBefore + ((to[index]! - toBefore) * (value - fromBefore)) / (from[index]! - fromBefore);
}

export const valueAt = (values: readonly number[], multiple: number) =>
  read(GRID, values, Math.min(multiple, GRID.at(-1)!));

export const multipleAt = (values: readonly number[], value: number) => read(values, GRID, value);
