import pLimit from 'p-limit';
import { messageOf, type Problem } from '../../../core/base/failure';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/base/units';
import type { Explained, Explanation, GroupCause } from '../../../core/capacity/explanation';
import type { ClusterHistory, History } from '../../../core/capacity/history/cluster-history';
import { explain, type TrafficPast, unexplainable } from '../../../core/cluster/causes/explain';
import {
  type Frame,
  frameOf,
  gainsBetween,
  meanTopics,
  spansOf,
  timelineOfFrames,
} from '../../../core/cluster/causes/frames';
import { hasMoved, isDue, occasionOf } from '../../../core/cluster/causes/freshness';
import { CYCLE_DAYS, type Rise } from '../../../core/cluster/causes/rise';
import { withZeros } from '../../../core/cluster/causes/scene';
import { suspectGroups } from '../../../core/cluster/causes/suspects';
import { CAUSE_MEASURES, overlapping, timelineOf } from '../../../core/cluster/causes/timeline';
import { failureOf } from '../../../core/cluster/history/shortfall';
import type { Judgment } from '../../../core/cluster/judge';
import type { Span } from '../../../core/metrics/isr-share';
import { nowMs, wallClockOffsetMs } from '../../../system/clock';
import { connectionOf } from '../../config/kafka-connection';
import type { ClusterConfig, Config } from '../../config/schema';
import type { PastTraffic } from '../../metrics/prometheus/past-traffic';
import type { MetricsSource } from '../../metrics/source';
import { TrafficJournal } from '../../store/traffic-journal';
import { openHistory, paceOf, type Work } from '../history/open-history';
import { readGroupOffsets } from '../kafka/group-offsets';

/**
 * The last hour is read at the pace of the scrapes, as far as brokers × steps stay under this. A past time is read a
 * little beyond, since each broker's rate there takes its next sample.
 */
const FINE = { spanMs: HOUR_MS, beyondMs: 6 * MINUTE_MS, mostSamples: 6000, leastStepMs: 2000 };
/** The days before it are kept this long while a rise lasts, which the fine steps then still reach back over. */
const DAYS_KEPT_MS = 30 * MINUTE_MS;
/** A window of the journal is the mean of its last few frames. */
const MOST_FRAMES = 4;

/** Clusters that have room share one place, so that one which is short never waits behind a fleet of them. */
const [calmTurns, urgentTurns] = [pLimit(1), pLimit(4)];

const NO_JOURNAL: Problem = {
  code: 'history-empty',
  message:
    'Exporters keep no past, so this command knows only what "kafka-headroom serve" has noted in the same data folder. Run that, or set metrics.prometheus.',
};
const groupsUnread = (message: string): Problem => ({ code: 'groups-unread', message });

/** The journal and Prometheus both go by the wall clock. */
const wallMs = (atMs: number) => atMs + wallClockOffsetMs();

/** Makes one cluster's explanations, and keeps its journal. Judging never waits for it: it reads `latest`. */
export class Explainer {
  latest: Explained | null = null;
  private readonly closing = new AbortController();
  private readonly history: History;
  private readonly journal: TrafficJournal | null;
  private days: { history: ClusterHistory; readAtMs: number } | null = null;
  private renewing: Promise<Explanation> | null = null;
  private noting: Promise<void> | null = null;
  private notedMs = -Infinity;
  private wasMoving = false;

  constructor(
    config: Config,
    private readonly cluster: ClusterConfig,
    private readonly source: MetricsSource,
    private readonly work: Work,
  ) {
    this.history = openHistory(config, cluster, null, work);
    this.journal =
      cluster.bootstrap || !cluster.metrics.prometheus ? new TrafficJournal(config.dataDir, cluster.name) : null;
  }

  get isBusy(): boolean {
    return this.renewing !== null;
  }

  /** Keeps the explanation from before a change of the config, until its own has been made. */
  standIn({ latest }: Explainer): void {
    [this.latest, this.wasMoving] = [latest, true];
  }

  isDue(judgment: Judgment): boolean {
    return judgment.traffic !== null && (!this.latest || isDue(this.latest, judgment, this.wasMoving));
  }

  /** Adds a judgment to the journal, unless it holds nothing new. A command's own stays in memory. */
  note(judgment: Judgment): Promise<void> {
    const { journal, cluster, work } = this;
    const withTraffic = !cluster.metrics.prometheus;
    const newsMs = withTraffic ? judgment.dataAtMs : 'code' in judgment.metadata ? null : judgment.metadata.atMs;
    if (!journal || !judgment.traffic || newsMs === null || newsMs <= this.notedMs || this.noting) {
      return this.noting ?? Promise.resolve();
    }
    this.notedMs = newsMs;
    return (this.noting = paceOf(work)(frameOf(judgment, withTraffic))
      .then(async (frame) => {
        const atMs = wallMs(frame.atMs);
        // Beside a runner that is serving, a command goes by that one's notes, so that both give one answer.
        const isServed =
          work === 'alone' && withTraffic && (await journal.timesMs()).some((each) => each > atMs - MINUTE_MS);
        return isServed ? undefined : journal.add({ ...frame, atMs }, work === 'alone');
      })
      .finally(() => (this.noting = null)));
  }

  /** Explains the present. `current` gives the latest judgment, since a turn may be long in coming. */
  renew(current: () => Judgment, isAsked = false): Promise<Explanation> {
    const isUrgent = isAsked || occasionOf(current()).trouble !== '';
    const renew = async () => {
      const judgment = current();
      const occasion = occasionOf(judgment);
      await this.note(judgment);
      const explanation = await this.explainAt(judgment, null).catch((error: unknown) =>
        unexplainable(Date.now(), `The runner failed to look for a cause: ${messageOf(error)}`),
      );
      this.wasMoving = this.latest !== null && hasMoved(this.latest.occasion, occasion);
      this.latest = { explanation, occasion };
      if (!explanation.since && !occasion.trouble) {
        this.days = null;
        this.journal?.forgetHeads();
      }
      return explanation;
    };
    return (this.renewing ??= (isUrgent ? urgentTurns : calmTurns)(renew).finally(() => (this.renewing = null)));
  }

  /** `atMs` is on the wall clock, and null for the present. A past time is held against the limit of today. */
  async explainAt(judgment: Judgment, atMs: number | null): Promise<Explanation> {
    this.closing.signal.throwIfAborted();
    const toMs = atMs ?? Math.max(Date.now(), Math.ceil(wallMs(judgment.atMs)));
    if (atMs === null && !judgment.traffic) {
      return unexplainable(toMs, `No cause can be named without metrics. ${judgment.summary}`);
    }
    const frames = await this.framesUpTo(toMs);
    const traffic = this.source.pastTraffic?.();
    const ofMetrics = traffic
      ? await this.fromPrometheus(traffic, judgment, toMs, atMs === null)
      : await this.fromJournal(frames);
    const past: TrafficPast = {
      ...ofMetrics,
      layout: async (window) => (await frames.in(window, 1))[0]?.layout ?? null,
      groups: async (topic, rise) => {
        const noted = atMs === null ? null : (await frames.in(rise.now)).flatMap(({ readers }) => readers);
        return noted ? notedGroups(noted, topic) : this.askForGroups(topic, rise, frames);
      },
    };
    const { limit, estimate, thresholds } = judgment.evaluation.model;
    const capacities = new Map(judgment.brokers.map((broker) => [broker.name, broker.capacities]));
    const anyKnown = judgment.brokers.find(({ summary }) => summary)?.capacities;
    // Where Kafka gave a figure for an id whose metrics are not known, any broker's writes must stand in for its own.
    const uses = judgment.uses.map((use) =>
      capacities.has(use.broker) ? use : { ...use, broker: judgment.brokers.find(({ traffic }) => traffic)!.name },
    );
    return explain(past, {
      ...{ atMs: toMs, limit, estimate, thresholds, pace: paceOf(this.work) },
      uses: atMs === null ? uses : undefined,
      capacitiesOf: (broker) => ofMetrics.capacitiesOf?.(broker) ?? capacities.get(broker) ?? anyKnown,
    });
  }

  close(): void {
    this.closing.abort();
  }

  private async framesUpTo(toMs: number) {
    const { journal } = this;
    const timesMs = ((await journal?.timesMs()) ?? []).filter((atMs) => atMs <= toMs);
    const spans = spansOf(timesMs);
    const read = new Map<number, Promise<Frame | undefined>>();
    const frameAt = (atMs: number) => read.get(atMs) ?? read.set(atMs, journal!.frame(atMs)).get(atMs)!;
    return {
      timesMs,
      /** Kafka is asked less often than Prometheus, so the last frame also speaks for a while after it. */
      async in(window: Span, most = MOST_FRAMES): Promise<Frame[]> {
        const found = overlapping(spans, window).map((index) => timesMs[index]!);
        const within = found.filter((atMs) => atMs <= window.toMs);
        const before = timesMs.filter((atMs) => atMs <= window.toMs && atMs > window.fromMs - 5 * MINUTE_MS).slice(-1);
        const chosen = [within, before, found].find(({ length }) => length > 0) ?? [];
        const isLatest = window.toMs >= toMs - MINUTE_MS && most === 1 && window.toMs >= (timesMs.at(-2) ?? 0);
        const frames = await Promise.all((isLatest && chosen.length > 0 ? timesMs : chosen).slice(-most).map(frameAt));
        return frames.filter((frame) => frame !== undefined);
      },
    };
  }

  private async fromJournal(frames: Frames): Promise<OfMetrics> {
    const heads = await this.journal!.heads(frames.timesMs);
    const topicsIn = async (window: Span | null, names?: readonly string[]) =>
      meanTopics(window ? await frames.in(window) : [], names);
    return {
      timeline: timelineOfFrames(heads),
      problems: heads.length <= 1 && this.work === 'alone' ? [NO_JOURNAL] : [],
      gains: async (broker, before, now) => gainsBetween(await topicsIn(before), await topicsIn(now), broker),
      topics: async (names, window) => withZeros(await topicsIn(window, names)),
      clients: async (window) => (await frames.in(window)).at(-1)?.clients ?? [],
    };
  }

  private async fromPrometheus(
    traffic: PastTraffic,
    judgment: Judgment,
    toMs: number,
    isPresent: boolean,
  ): Promise<OfMetrics> {
    const options = { measures: CAUSE_MEASURES, signal: this.closing.signal };
    const byCount = (FINE.spanMs * judgment.brokers.length) / FINE.mostSamples;
    const stepMs = 1000 * Math.round(Math.max(FINE.leastStepMs, traffic.scrapeMs, byCount) / 1000);
    const kept = isPresent && this.days && nowMs() - this.days.readAtMs < DAYS_KEPT_MS ? this.days : null;
    const days =
      kept?.history ?? (await this.history.read({ fromMs: toMs - (CYCLE_DAYS + 1) * DAY_MS, toMs }, options));
    const endMs = isPresent ? toMs : Math.min(Date.now(), toMs + FINE.beyondMs);
    const fine = await this.history.read(
      { fromMs: toMs - FINE.spanMs, toMs: endMs },
      { ...options, stepMs, isPassing: true },
    );
    if (isPresent && !kept && days.unread.length === 0) {
      this.days = { history: days, readAtMs: nowMs() };
    }
    const failure = failureOf(fine) ?? failureOf(days);
    return {
      timeline: timelineOf([days, fine], toMs),
      problems: failure ? [{ code: 'causes-unread', message: failure }] : [],
      gains: (...args) => traffic.gains(...args),
      topics: async (...args) => traffic.topics(...args),
      clients: (window) => traffic.clients(window),
      capacitiesOf: (broker) =>
        isPresent ? undefined : fine.brokers.find(({ name }) => name === broker)?.capacities.at(-1)?.capacities,
    };
  }

  private async askForGroups(topic: string, rise: Rise, frames: Frames): Promise<GroupCause[] | Problem> {
    try {
      const kafka = connectionOf(this.cluster);
      if (!kafka) {
        return groupsUnread(`To name consumer groups, set "bootstrap" in the cluster's config.`);
      }
      const [{ readings, isWhole }, [before]] = await Promise.all([
        readGroupOffsets(kafka, topic, this.closing.signal),
        frames.in(rise.before),
      ]);
      const earlier = before?.groups && before.atMs < rise.sinceMs ? new Set(before.groups) : null;
      const groups = suspectGroups(topic, readings, earlier);
      const lack = isWhole
        ? `No consumer group has committed offsets of ${topic} in the last seconds. Its reader may commit none, or the runner may lack Describe on its group.`
        : 'Not every consumer group could be asked about in time.';
      return groups.length > 0 ? groups : groupsUnread(lack);
    } catch (error) {
      return groupsUnread(`The consumer groups' offsets cannot be read. ${messageOf(error)}`);
    }
  }
}

type Frames = Awaited<ReturnType<Explainer['framesUpTo']>>;
type OfMetrics = Omit<TrafficPast, 'layout' | 'groups'> & Partial<Pick<Parameters<typeof explain>[1], 'capacitiesOf'>>;

function notedGroups(noted: readonly GroupCause[], topic: string): GroupCause[] | Problem {
  const groups = new Map(noted.filter((group) => group.topic === topic).map((group) => [group.name, group]));
  return groups.size > 0
    ? [...groups.values()]
    : groupsUnread(
        'Kafka keeps no past of offsets, so groups are named only where the runner watched with "bootstrap" set.',
      );
}
