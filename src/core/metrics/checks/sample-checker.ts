import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../base/units';
import { provesIdleSum } from '../handler-idle';
import type { Findings, RawSample, Sample, SeriesOrigin, Signal } from '../sample';
import { checkContinuity } from './continuity';
import { FallenCounts } from './fallen-counts';
import { checkKinds, type KnownKinds, knowsBytesIn, sinceNewRules } from './series-kinds';

/** A series that was taken out of the rules on purpose is missed for this long, unless no judging does without it. */
const SERIES_MEMORY_MS = 20 * MINUTE_MS;
const NEEDED_MEMORY_MS = DAY_MS;
const NEEDED = /^(handlerIdle|brokerPoolIdle|underReplicated)/;
/** Under overload a sum of two pools reads just like one idle pool, so it is remembered for longer than one lasts. */
const SUM_MEMORY_MS = 6 * HOUR_MS;

/** Checks one target's samples, and remembers for a while what they have shown. */
export class SampleChecker {
  /** Of the known signals that the latest sample lacked, when each was last there. */
  private readonly lastSeenMs: Partial<Record<Signal, number>> = {};
  private previous: { atMs: number; signals: readonly Signal[] } | undefined;
  private readonly fallen = new FallenCounts();
  private sumSeenAtMs = -Infinity;
  readonly findings: Findings = {
    ...{ rates: [], unclear: null, doubt: null, isNewestHeld: false },
    ...{ known: new Map(), idleIsSum: false },
  };

  constructor(private readonly knownKinds: KnownKinds) {}

  /** A series is known once two samples in a row have had it. A needed one counts even as NaN. */
  note({ atMs, origins = new Map<Signal, SeriesOrigin>(), values }: RawSample): void {
    const { previous, lastSeenMs, findings } = this;
    const isThere = (signal: Signal) => origins.has(signal) && (values[signal] !== undefined || NEEDED.test(signal));
    // The map is replaced and never changed, so that whoever has it need not copy it.
    let changed: Map<Signal, SeriesOrigin> | undefined;
    for (const [signal, origin] of origins) {
      const isNew = findings.known.get(signal)?.name !== origin.name;
      if (isNew && isThere(signal) && previous?.signals.includes(signal) && previous.atMs !== atMs) {
        (changed ??= new Map(findings.known)).set(signal, origin);
      }
    }
    for (const [signal, { name }] of changed ?? findings.known) {
      if (isThere(signal) && origins.get(signal)!.name === name) {
        delete lastSeenMs[signal];
      } else if (
        (lastSeenMs[signal] ??= previous!.atMs) <
        atMs - (NEEDED.test(signal) ? NEEDED_MEMORY_MS : SERIES_MEMORY_MS)
      ) {
        (changed ??= new Map(findings.known)).delete(signal);
        delete lastSeenMs[signal];
      }
    }
    findings.known = changed ?? findings.known;
    this.previous = { atMs, signals: [...origins.keys()] };
  }

  /** Shares what these samples show before any target is checked, since the first may be one whose counts stand still. */
  teach(samples: readonly Sample[]): void {
    if (!knowsBytesIn(this.knownKinds)) {
      checkKinds(samples, this.findings.known, this.knownKinds);
    }
  }

  /** Gives the samples that can be believed, and brings the findings up to date. */
  check(all: readonly Sample[]): readonly Sample[] {
    const { findings } = this;
    const samples = sinceNewRules(all);
    Object.assign(findings, checkKinds(samples, findings.known, this.knownKinds));
    const { kept: continuous, ...continuity } = checkContinuity(samples);
    const { kept, stuck } = this.fallen.check(continuous);
    const nowMs = samples.at(-1)?.atMs ?? 0;
    const isSum = continuity.doubt === null ? provesIdleSum(kept) : null;
    this.sumSeenAtMs = isSum === null ? this.sumSeenAtMs : isSum ? nowMs : -Infinity;
    Object.assign(findings, continuity, { idleIsSum: nowMs - this.sumSeenAtMs < SUM_MEMORY_MS });
    findings.unclear ??= stuck;
    return kept;
  }
}
