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
  const stretches = runsOf(values, (value) => value !== null).map(([first, last]) => {
    const corners = values
      .slice(first, last + 1)
      .map((value, at) => `${x(first + at).toFixed(1)},${y(value!).toFixed(1)}`);
    const line = `M${corners.join('L')}h0`;
    return { line, area: `${line}V${y(0)}H${x(first).toFixed(1)}Z` };
  });
  return { line: stretches.map(({ line }) => line).join(''), area: stretches.map(({ area }) => area).join('') };
}
