/** One line of the benchmark's report. */
export interface Figure {
  name: string;
  value: string;
  /** Left out for a figure that is only there for comparison. */
  target?: { text: string; met: boolean };
}

export type Part = () => Promise<Figure[]>;

const digits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export function plain(name: string, value: number, unit: string): Figure {
  return { name, value: `${digits.format(value)}${unit}` };
}

export function atLeast(name: string, value: number, target: number, unit: string): Figure {
  return { ...plain(name, value, unit), target: { text: `at least ${target}${unit}`, met: value >= target } };
}

export function under(name: string, value: number, target: number, unit: string): Figure {
  return { ...plain(name, value, unit), target: { text: `under ${target}${unit}`, met: value < target } };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** Each repeat is compared within itself, so that a slow spell of the machine cancels out. */
export function medianRatio(ours: number[], theirs: number[]): number {
  return median(ours.map((value, repeat) => value / theirs[repeat]!));
}
