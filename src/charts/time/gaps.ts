import { pathThrough, type Pixel } from '../parts/path';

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
  const runs = runsOf(values, (value) => value !== null).map(([first, last]) =>
    values.slice(first, last + 1).map((value, index) => ({ x: x(first + index), y: y(value!) })),
  );
  const under = (run: Pixel[]) => [...run, ...run.map((point) => ({ x: point.x, y: y(0) })).reverse()];
  return {
    line: runs.map((run) => pathThrough(run)).join(''),
    area: runs.map((run) => pathThrough(under(run), true)).join(''),
  };
}
