import type { Steps } from '../../base/steps';

/** Fitting a series takes some ten milliseconds, and most change only once a day. So each forecast hands its fits on. */
export class Fits {
  private readonly results = new Map<string, unknown>();
  private readonly earlier: ReadonlyMap<string, unknown>;

  constructor(earlier?: Fits) {
    this.earlier = earlier?.results ?? new Map();
  }

  /** `inputs` is all that the result follows from. `work` is not begun if that is known. */
  *of<Result>(inputs: unknown, work: Steps<Result>): Steps<Result> {
    const key = JSON.stringify(inputs);
    const result = this.earlier.has(key) ? (this.earlier.get(key) as Result) : yield* work;
    this.results.set(key, result);
    return result;
  }
}
