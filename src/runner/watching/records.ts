import { messageOf, type Problem } from '../../core/base/failure';
import { type HistoryPoint, isGap } from '../../core/planning/history/points';
import { LastingPeaks } from '../../core/planning/peaks/lasting';
import { type DailyPeak, joinPeaks } from '../../core/planning/peaks/peak';
import type { Judgment } from '../../core/cluster/judge';
import type { Roster } from '../../core/cluster/evidence/roster';
import { nowMs, wallClockOffsetMs } from '../../system/clock';
import type { ClusterConfig, Config } from '../config/schema';
import { limitOwner, type ResolvedLimit, resolveLimit } from '../limits/resolve';
import { UNAVAILABLE } from '../store/failures';
import type { Store } from '../store/store';
import { LimitMemory } from './limit-memory';
import { WriteQueue } from './write-queue';

const SAVE_EVERY_MS = 10 * 60_000;

/** What the store and the limit file hold for one cluster. Nothing here throws or waits: watching must outlast their faults. */
export class ClusterRecords {
  readonly limitMemory: LimitMemory;
  private securedLimit: string | null = null;
  private storeFailure: string | null = null;
  private hasRecalled = false;
  private saved = { atMs: -Infinity, names: '' };
  private unwrittenPeak: DailyPeak | null = null;
  private readonly lasting = new LastingPeaks();
  private readonly queue: WriteQueue;

  constructor(
    private readonly config: Config,
    private readonly cluster: ClusterConfig,
    private readonly store: () => Store,
    private readonly isLoadedElsewhere = () => false,
  ) {
    this.limitMemory = new LimitMemory(config, cluster);
    this.queue = new WriteQueue(store);
  }

  limit(): { resolved: ResolvedLimit | null; failure?: string } {
    const { store } = this;
    // Opened only if the limit is in it, so that a limit file works without a store.
    const lazily = {
      get limits() {
        return store().limits;
      },
    };
    try {
      return { resolved: resolveLimit(this.config, this.cluster.name, lazily) };
    } catch (error) {
      return { resolved: null, failure: `The limit cannot be read. ${messageOf(error)}` };
    }
  }

  /** Whether a run loads this very name. Null if the store cannot say. */
  isLoaded(): boolean | null {
    return this.isLoadedElsewhere() || this.attempt(({ runs }) => runs.active(this.cluster.name) !== undefined);
  }

  /** When a run last loaded it, also one from before this process. A time to come is that of a clock that was wrong. */
  lastLoadedMs(): number {
    const atMs = (this.attempt(({ runs }) => runs.lastAliveMs(this.cluster.name)) ?? -Infinity) - wallClockOffsetMs();
    return atMs <= nowMs() ? atMs : -Infinity;
  }

  /** Whether a search runs on this cluster, or on the one that it takes its limit from. */
  isSearching(): boolean {
    const names = [this.cluster.name, limitOwner(this.config, this.cluster.name).name];
    return this.attempt(({ runs }) => names.some((name) => runs.active(name)?.request.kind === 'search')) ?? false;
  }

  recall(roster: Roster): void {
    this.hasRecalled ||= this.attempt(({ sightings }) => roster.recall(sightings.load(this.cluster))) !== null;
  }

  /** Until the store has told who was seen before, a broker that is gone from Prometheus would not be missed. */
  rosterDoubt(): Problem | null {
    const message =
      'The store cannot tell which brokers were seen earlier, so only expectedBrokers can show that one is missing.';
    return this.hasRecalled ? null : { code: 'brokers-forgotten', message };
  }

  /** Writes when the names change, and otherwise seldom: the times need only be right within a day. */
  remember({ sightings }: Roster): void {
    const names = JSON.stringify([...sightings].map(([name, { isBroker }]) => [name, isBroker]));
    if (names !== this.saved.names || nowMs() > this.saved.atMs + SAVE_EVERY_MS) {
      this.queue.add((store) => {
        store.sightings.save(this.cluster, sightings);
        this.saved = { atMs: nowMs(), names };
      }, 'sightings');
    }
  }

  /** At once, so that even a runner that is killed leaves word of a new limit. */
  noteLimit({ limitSource }: Judgment): void {
    if (limitSource !== null && limitSource !== this.securedLimit) {
      this.securedLimit = limitSource;
      this.queue.add((store) => store.secureLimits());
    }
  }

  addToHistory(point: HistoryPoint): void {
    if (!isGap(point)) {
      this.queue.add(({ history }) => history.record(this.cluster.name, point));
    }
  }

  addToPeaks(judgment: Judgment): void {
    const { limit } = judgment;
    const reading = this.lasting.follow(judgment);
    if (!reading) {
      return;
    }
    // A day's readings wait as one, since each would keep its own copy of the limit.
    const peak = this.unwrittenPeak?.day === reading.day ? joinPeaks(this.unwrittenPeak, reading, limit) : reading;
    this.unwrittenPeak = peak;
    this.queue.add(({ peaks }) => {
      peaks.record(this.cluster.name, peak, limit);
      this.unwrittenPeak = this.unwrittenPeak === peak ? null : this.unwrittenPeak;
    }, `peak ${peak.day}`);
  }

  /** What went wrong since the last call. */
  takeProblems(): Problem[] {
    const writeFailure = this.queue.takeFailure();
    const failure = this.attempt((store) => store.fault()?.message) ?? this.storeFailure ?? writeFailure;
    this.storeFailure = null;
    const message = `The store fails, so history and load tests may be missing. ${failure}`;
    return failure === null ? [] : [{ code: UNAVAILABLE, message }];
  }

  private attempt<T>(action: (store: Store) => T): T | null {
    try {
      return action(this.store());
    } catch (error) {
      this.storeFailure = messageOf(error);
      return null;
    }
  }
}
