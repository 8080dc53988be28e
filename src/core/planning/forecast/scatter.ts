/**
 * How days stray from a trend: by noise, which comes in spells and passes, and by a random walk of the level, which
 * stays. Only the second makes the far future less certain than the near one.
 */

export interface Scatter {
  /** The walk's standard deviation in one day, in those of the noise. */
  walk: number;
  /** The correlation between the noise of neighboring days. */
  persistence: number;
}

/** A Kalman filter over the walk and the noise. Its gains depend on the days alone, so one serves every column. */
export function filterOver(days: readonly number[], { walk, persistence }: Scatter) {
  let [ofWalk, shared, ofNoise] = [0, 0, 1];
  let logVariances = 0;
  const steps = days.map((day, index) => {
    const gap = day - (days[index - 1] ?? day);
    const kept = persistence ** gap;
    ofWalk += gap * walk ** 2;
    shared *= kept;
    ofNoise = kept ** 2 * ofNoise + 1 - kept ** 2;
    const variance = ofWalk + 2 * shared + ofNoise;
    const [walkGain, noiseGain] = [(ofWalk + shared) / variance, (ofNoise + shared) / variance];
    ofWalk -= walkGain ** 2 * variance;
    shared -= walkGain * noiseGain * variance;
    ofNoise -= noiseGain ** 2 * variance;
    logVariances += Math.log(variance);
    return { day, kept, walkGain, noiseGain, deviation: Math.sqrt(variance) };
  });

  /** What is new in each day's value, which leaves independent errors of one size, and where the walk stands at the end. */
  const whiten = (valueOn: (day: number, index: number) => number) => {
    const news = new Float64Array(steps.length);
    let [walked, noise] = [0, 0];
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index]!;
      const surprise = valueOn(step.day, index) - walked - step.kept * noise;
      walked += step.walkGain * surprise;
      noise = step.kept * noise + step.noiseGain * surprise;
      news[index] = surprise / step.deviation;
    }
    return { news, walked };
  };
  return { whiten, logVariances, walkVariance: ofWalk };
}
