import { area } from 'd3-shape';

/** The stretches of a series between its gaps, as the indexes of their first and last values. */
export function runsOf<T>(values: readonly T[], belongs: (value: T) => boolean): Array<[first: number, last: number]> {
  const runs: Array<[number, number]> = [];
  values.forEach((value, index) => {
    const latest = runs.at(-1);
    if (belongs(value) && latest?.[1] === index - 1) {
      latest[1] = index;
    } else if (belongs(value)) {
      runs.push([index, index]);
    }
  });
  return runs;
}

/** SVG paths for a line that breaks at each null, and for the area under it. A lone value becomes a dot. */
export function pathsOf(
  values: ReadonlyArray<number | null>,
  x: (index: number) => number,
  y: (value: number) => number,
) {
  const shape = area<number | null>()
    .defined((value) => value !== null)
    .x((_value, index) => x(index))
    .y0(y(0))
    .y1((value) => y(value!));
  return { line: shape.lineY1().digits(1)(values) ?? '', area: shape.digits(1)(values) ?? '' };
}
