/** The checks of live samples, for hours of them at once. A flaw voids only the stretch around it. */
import { groupBy } from '../../base/statistics';
import { withoutRepeats } from '../checks/cached-pages';
import { checkContinuity } from '../checks/continuity';
import { FallenCounts } from '../checks/fallen-counts';
import { kindsOf, type KnownKinds, sinceNewRules } from '../checks/series-kinds';
import { namingOf } from '../namings';
import { type Findings, type RawSample, type Sample, splitLives } from '../sample';

/** A stretch in doubt is halved down to this many samples, to find the part that is sound. */
const LEAST_STRETCH = 8;

/** Oldest first. A name can change from a rate to a count with new rules, and so can the names themselves. */
function byRules(samples: readonly RawSample[]): RawSample[][] {
  const byName = groupBy(samples, ({ origins }) => origins?.get('bytesIn')?.name);
  return [...byName.values()].flatMap((named) => {
    const stretches: RawSample[][] = [];
    for (let rest = named; rest.length > 0; rest = rest.slice(0, -stretches[0]!.length)) {
      stretches.unshift(rest.slice(-sinceNewRules(rest).length));
    }
    return stretches;
  });
}

/** A page that stands still says nothing, unless nothing on it has to move: then it is a broker at rest. */
function withoutFrozen(life: readonly Sample[]): readonly Sample[] {
  const { values, naming, findings } = life.at(-1)!;
  const mustMove = (values.handlerIdleNanoseconds ?? values.processCpuSeconds) !== undefined;
  const mayBeStale = namingOf(naming)?.isRelayed && values.handlerIdleOneMinuteRatio !== undefined;
  return mustMove || (mayBeStale && !findings?.rates.includes('bytesIn')) ? withoutRepeats(life) : life;
}

function checkStretch(raw: readonly RawSample[], knownKinds: KnownKinds): Array<readonly Sample[]> {
  const known = raw[raw.length >> 1]!.origins ?? new Map();
  const kinds = kindsOf(raw, known, knownKinds);
  const findings: Findings = { ...kinds, doubt: null, isNewestHeld: false, known, idleIsSum: false };
  const samples = raw.map(({ atMs, uncertaintyMs, naming, values, kafkaVersion }) => {
    return { atMs, uncertaintyMs, naming, values, kafkaVersion, topics: null, findings };
  });
  const { kept, doubt } = checkContinuity(samples);
  if (kinds.unclear || doubt === 'contradictory') {
    const half = raw.length >> 1;
    const halves = half < LEAST_STRETCH ? [] : [raw.slice(0, half + 1), raw.slice(half)];
    return halves.flatMap((some) => checkStretch(some, knownKinds));
  }
  return splitLives(doubt ? [] : kept).flatMap((life) => {
    const { kept: counting, stuck } = new FallenCounts().check(life);
    const until = stuck
      ? life.findLastIndex(({ values }) => values[stuck] !== life.at(-1)!.values[stuck]) + 1
      : Infinity;
    const sound = counting.slice(0, until);
    return sound.length > 0 ? [withoutFrozen(sound)] : [];
  });
}

/** Shares what one target's series have shown themselves to be, for the others whose counts stand still. */
export function teachKinds(samples: readonly RawSample[], knownKinds: KnownKinds): void {
  kindsOf(samples, samples.at(-1)?.origins ?? new Map(), knownKinds);
}

/** One target's samples that can be believed, oldest first, in stretches of one process each. */
export function checkedStretches(samples: readonly RawSample[], knownKinds: KnownKinds): Array<readonly Sample[]> {
  const unambiguous = samples.filter(({ ambiguity }) => !ambiguity);
  return byRules(unambiguous)
    .flatMap((stretch) => checkStretch(stretch, knownKinds))
    .sort((a, b) => a[0]!.atMs - b[0]!.atMs);
}
