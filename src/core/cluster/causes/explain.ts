/** Timeline → rise → the traffic before and now → shares → who. It asks its source only for what the next step needs. */
import { messageOf, type Problem } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { formatPercent, HOUR_MS, MINUTE_MS } from '../../base/units';
import { listNames } from '../../base/words';
import type { ClientCause, Explanation, GroupCause } from '../../capacity/explanation';
import { RESOURCES } from '../../capacity/resources';
import { asSentence, spokenName } from '../../capacity/use-words';
import { ratiosOf } from '../../capacity/utilization';
import type { ClientRates } from '../../metrics/clients';
import type { Span } from '../../metrics/isr-share';
import { rankUses, type Use } from '../conditions/binding';
import { lengthInWords } from '../history/shortfall';
import { isReassigning, type Layout } from './layout';
import { gapNote, notesOf } from './notes';
import { costOf, isPriced, type Prices, pricingOf, type Rates } from './prices';
import { daysBefore, findRise, IDLE_SHARE, LEAST_POINTS, type Level, type Rise } from './rise';
import { addRates, alongCycle, clientsAlongCycle, type Scene, type TopicsByBroker, type Traffic } from './scene';
import { describeCause, leadingTopic, sinceInWords } from './sentence';
import { remainderOf, shareRise, type Shares } from './shares';
import type { Change } from './split';
import { presentShares, standingCause } from './standing';
import { isShort, levelsOf, riseRuleOf, type Setting, sourcesOf, subjectsOf } from './subject';
import { SHOWN_BY, suspectClients } from './suspects';
import { brokersIn, measuresIn, type Timeline } from './timeline';

/** One cluster's traffic over time, whether Prometheus holds it or the runner's journal. */
export interface TrafficPast {
  /** It ends at the time that is explained. */
  timeline: Timeline;
  /** Why it holds less than it should. */
  problems: readonly Problem[];
  /** The topics that gained most by each rate, with those gains: on one broker, or with null in the whole cluster. */
  gains(broker: string | null, before: Span | null, now: Span): Promise<Map<string, Rates>>;
  topics(names: readonly string[], window: Span): Promise<TopicsByBroker>;
  clients(window: Span): Promise<readonly ClientRates[]>;
  layout(window: Span): Promise<Layout | null>;
  /** The groups that read a topic, or why they are not known. */
  groups(topic: string, rise: Rise): Promise<GroupCause[] | Problem>;
}

export interface Question extends Setting {
  atMs: number;
  /** Each resource on its worst broker, as the judgment ranks them. Without these they are read from the timeline. */
  uses?: readonly Use[];
  pace<T>(steps: Steps<T>): Promise<T>;
}

/** Only these are read in full. A topic that is left out has less of the rise than each of them. */
const MOST_SUSPECTS = 24;
/** With less of the past, a broker that is short may have been so from before it began. */
const TELLING_PAST_MS = HOUR_MS;
/** A timeline that ends this long before the time that is explained says nothing of it. */
const MOST_GAP_MS = 3 * MINUTE_MS;

export function unexplainable(atMs: number, summary: string, notes: readonly Problem[] = []): Explanation {
  return {
    ...{ at: new Date(atMs).toISOString(), outcome: 'unknown', summary, resource: null, broker: null },
    ...{ ratio: null, expectedRatio: null, since: null, cause: null, causes: [], topics: [], remainder: null },
    ...{ clients: [], groups: [], notes: [...notes] },
  };
}

class Inquiry {
  private readonly failures: Problem[] = [];

  constructor(
    private readonly past: TrafficPast,
    private readonly question: Question,
  ) {}

  async answer(): Promise<Explanation> {
    const { past, question } = this;
    const latest = this.latestWindow();
    const subjects = latest ? subjectsOf(question.uses ?? this.usesIn(latest), question) : [];
    if (!latest || !subjects[0]) {
      const lack = latest ? "none of the brokers' resources can be seen" : 'there are no metrics of that time';
      return unexplainable(question.atMs, `No cause can be named: ${lack}.`, past.problems);
    }
    const levels = new Map<Use, Level[]>();
    let unexplained: Explanation | undefined;
    const isDisturbed =
      [...brokersIn(past.timeline, latest).values()].includes('down') || isReassigning(await past.layout(latest));
    for (const takesFaint of isDisturbed ? [false, true] : [false]) {
      for (const use of subjects.filter(({ kind }) => isPriced(kind))) {
        const own = levels.get(use) ?? (await question.pace(levelsOf(past.timeline, use, question)));
        levels.set(use, own);
        const isSeen = (own.at(-1)?.toMs ?? 0) > latest.fromMs;
        const rise = isSeen && (await question.pace(findRise(own, riseRuleOf(use, question, takesFaint))));
        const found = rise && !this.isMereStart(use, rise) && (await this.explainRise(use, rise));
        if (found && (takesFaint ? found.cause === 'lost-broker' || found.cause === 'reassignment' : found.cause)) {
          return found;
        }
        unexplained ??= (!takesFaint && found) || undefined;
      }
    }
    return unexplained ?? this.explainLevel(subjects[0], levels.get(subjects[0]) ?? [], latest, isDisturbed);
  }

  /** The last few spans in which any broker was seen. */
  private latestWindow(): Span | null {
    const { spans, brokers, read } = this.past.timeline;
    const isSeen = (_: Span, index: number) =>
      brokers.some((name) => measuresIn(read(name, index)).bytesIn !== undefined);
    const last = spans.findLastIndex(isSeen);
    const { fromMs, toMs } = spans[last] ?? { fromMs: NaN, toMs: NaN };
    const first = spans
      .slice(Math.max(0, last + 1 - LEAST_POINTS), last)
      .find((span) => span.toMs > fromMs - MINUTE_MS);
    return this.question.atMs - toMs <= MOST_GAP_MS + 2 * (toMs - fromMs)
      ? { fromMs: first?.fromMs ?? fromMs, toMs }
      : null;
  }

  private usesIn(window: Span): Use[] {
    const brokers = [...brokersIn(this.past.timeline, window)].map(([name, own]) => ({
      name,
      ratios: ratiosOf(measuresIn(own), sourcesOf(this.question, name)),
    }));
    return rankUses(brokers, this.question.thresholds);
  }

  /** A cluster that had no traffic, and now has what it can easily carry, was merely put to use. */
  private isMereStart(use: Use, { before, now }: Rise): boolean {
    const bytesIn = (window: Span) => {
      const all = addRates([...brokersIn(this.past.timeline, window).values()].map(measuresIn));
      return (all.bytesIn ?? 0) + (all.bytesOut ?? 0);
    };
    return !isShort(use, this.question) && bytesIn(before) < IDLE_SHARE * bytesIn(now);
  }

  /** What cannot be read is left out, and said. */
  private orElse<T>(fallback: T, reading: Promise<T>): Promise<T> {
    return reading.catch((error: unknown) => {
      const message = `Not all of the topics' and clients' rates could be read. ${messageOf(error)}`;
      this.failures[0] ??= { code: 'causes-unread', message };
      return fallback;
    });
  }

  private async suspects(broker: string, prices: Prices, before: Span | null, now: Span): Promise<string[]> {
    const ranked = async (scope: string | null, by: Prices) =>
      [...(await this.orElse(new Map<string, Rates>(), this.past.gains(scope, before, now)))]
        .map(([topic, gain]) => ({ topic, cost: costOf(gain, by) }))
        .filter(({ cost }) => cost > 0);
    const ofLeader = { ...prices, bytesIn: (prices.bytesIn ?? 0) + (prices.replicationBytesOut ?? 0) };
    // A follower's share of a topic's writes is not counted by topic, so those are looked for on all brokers.
    const followed =
      before && prices.replicationBytesIn ? await ranked(null, { bytesIn: prices.replicationBytesIn }) : [];
    const firstOf = (all: typeof followed, count: number) =>
      all
        .sort((a, b) => b.cost - a.cost)
        .slice(0, count)
        .map(({ topic }) => topic);
    return [
      ...new Set([...firstOf(await ranked(broker, ofLeader), MOST_SUSPECTS), ...firstOf(followed, MOST_SUSPECTS / 3)]),
    ];
  }

  private async trafficIn(names: readonly string[], window: Span): Promise<Traffic> {
    const topics = await this.orElse<TopicsByBroker>(new Map(), this.past.topics(names, window));
    return { brokers: brokersIn(this.past.timeline, window), topics };
  }

  private async sceneIn(names: readonly string[], window: Span): Promise<Scene> {
    const [traffic, clients, layout] = await Promise.all([
      this.trafficIn(names, window),
      this.orElse([], this.past.clients(window)),
      this.past.layout(window),
    ]);
    return { ...traffic, clients, layout };
  }

  private async changeOf({ kind, broker }: Use, rise: Rise): Promise<Change> {
    const { timeline } = this.past;
    const [from, to] = [rise.before, rise.now].map((window) => measuresIn(brokersIn(timeline, window).get(broker)));
    const { prices } = pricingOf(kind, from!, to!, sourcesOf(this.question, broker))!;
    const names = await this.suspects(broker, prices, rise.before, rise.now);
    const [before, now] = [await this.sceneIn(names, rise.before), await this.sceneIn(names, rise.now)];
    const days = [];
    for (const [earlier, later] of usualWindowsOf(rise)) {
      days.push({ before: await this.trafficIn(names, earlier), now: await this.trafficIn(names, later) });
    }
    // With a part of the topics' rates missing, any of them could look new.
    const isWhole =
      this.failures.length === 0 && !isRenamed(broker, before, timeline) && !lacksTopics(broker, before, now);
    const whole = (scene: Scene) => (isWhole ? scene : { ...scene, topics: new Map() });
    return { broker, expected: alongCycle(whole(before), days), now: whole(now) };
  }

  private async clientsBehind(shares: Shares, { broker, expected, now }: Change, rise: Rise): Promise<ClientCause[]> {
    const [{ cause }, topic] = [shares, leadingTopic(shares)];
    if (!cause || !SHOWN_BY[cause] || rise.mayBeCycle || now.clients.length === 0) {
      return [];
    }
    const clientsIn = (window: Span) => this.orElse([], this.past.clients(window));
    const days = [];
    for (const [earlier, later] of usualWindowsOf(rise)) {
      days.push([await clientsIn(earlier), await clientsIn(later)] as const);
    }
    const largest = await this.orElse(new Map<string, Rates>(), this.past.gains(broker, null, rise.now));
    const otherTopics = [...largest].flatMap(([name, rates]) => (topic && name !== topic.name ? rates : []));
    const before = clientsAlongCycle(expected.clients, days);
    // With a part of the past missing, any client could look new.
    return this.failures.length > 0
      ? []
      : suspectClients({ broker, cause, topic, before, now: now.clients, otherTopics });
  }

  private subjectOf({ kind, broker, value }: Use) {
    return { ...unexplainable(this.question.atMs, ''), resource: kind, broker, ratio: value };
  }

  private async explainRise(use: Use, rise: Rise): Promise<Explanation> {
    const { kind, broker } = use;
    const change = await this.changeOf(use, rise);
    const [from, to] = [change.expected, change.now].map(({ brokers }) => measuresIn(brokers.get(broker)));
    const shares = shareRise(change, pricingOf(kind, from!, to!, sourcesOf(this.question, broker))!, rise);
    const [{ cause }, topic] = [shares, leadingTopic(shares)];
    const clients = await this.clientsBehind(shares, change, rise);
    const readers = cause === 'reader' && topic ? await this.past.groups(topic.name, rise) : [];
    const found = { ...shares, clients, groups: 'code' in readers ? [] : readers };
    const rose = `${nameOf(use)} has risen ${sinceInWords(rise)}`;
    return {
      ...this.subjectOf(use),
      ...found,
      outcome: cause ? 'explained' : 'unexplained',
      summary: cause
        ? describeCause(found, change, rise)
        : `${rose}, and no one change in Kafka's traffic accounts for it.`,
      ...(kind !== 'disk-space' && { ratio: rise.level, expectedRatio: rise.expected }),
      since: new Date(rise.sinceMs).toISOString(),
      notes: [
        ...this.past.problems,
        ...this.failures,
        ...gapNote(rise),
        ...('code' in readers ? [readers] : []),
        ...(this.failures.length > 0 ? [] : notesOf(shares, change)),
      ],
    };
  }

  private async explainLevel(
    use: Use,
    levels: readonly Level[],
    window: Span,
    isDisturbed: boolean,
  ): Promise<Explanation> {
    const { kind, broker } = use;
    const subject = { ...this.subjectOf(use), notes: [...this.past.problems] };
    if (!isPriced(kind)) {
      return { ...subject, summary: `${RESOURCES[kind].label} are what binds, and no topic's traffic fills them.` };
    }
    const isOver = isShort(use, this.question);
    const { reachMs } = riseRuleOf(use, this.question);
    const recent = levels.filter(({ toMs }) => toMs > window.toMs - reachMs);
    const isSeen = recent.length >= 2 * LEAST_POINTS && recent.at(-1)!.toMs > window.fromMs;
    const pastMs = isSeen ? Math.min(window.toMs - recent[0]!.fromMs, reachMs) : 0;
    const isTooShort = pastMs === 0 || (isOver && pastMs < TELLING_PAST_MS);
    const brokers = [...brokersIn(this.past.timeline, window)];
    const [down, unseen] = ['down', 'unseen'].map((how) =>
      brokers.flatMap(([name, own]) => (own === how ? spokenName(name) : [])),
    ) as [string[], string[]];
    const summary = [
      isTooShort
        ? 'Too little of the past is known to say what has changed.'
        : describeNoRise(use, isOver, pastMs, window.toMs - levels[0]!.fromMs > 25 * HOUR_MS),
      down.length > 0 && asSentence(`${listNames(down)} ${down.length > 1 ? 'are' : 'is'} down.`),
      unseen.length > 0 && `There are no metrics of ${listNames(unseen)}, so a rise there would not be seen.`,
    ]
      .filter(Boolean)
      .join(' ');
    const isUnknown = isTooShort || (!isOver && unseen.length > 0);
    const level = { ...subject, summary, outcome: isUnknown ? 'unknown' : 'no-rise' } as const;
    // The topic that writes most need not be the one that keeps most.
    if (kind === 'disk-space' || (!isOver && !(isDisturbed && pastMs < TELLING_PAST_MS))) {
      return level;
    }
    const own = measuresIn(brokersIn(this.past.timeline, window).get(broker));
    const { prices } = pricingOf(kind, own, own, sourcesOf(this.question, broker))!;
    const scene = await this.sceneIn(await this.suspects(broker, prices, null, window), window);
    const topics = presentShares(scene, broker, prices);
    const standing = pastMs < TELLING_PAST_MS ? standingCause(scene, broker, topics, isOver) : null;
    const largest = topics[0] ? ` The largest user is ${topics[0].name}, with ${formatPercent(topics[0].share)}.` : '';
    return {
      ...level,
      summary: standing?.summary ?? summary + largest,
      ...(standing && { outcome: 'explained', cause: standing.cause }),
      topics: topics.sort((a, b) => Number(b === standing?.topic) - Number(a === standing?.topic)),
      remainder: remainderOf(topics),
      notes: [...subject.notes, ...this.failures],
    };
  }
}

const usualWindowsOf = ({ before, now, usualDays }: Rise) =>
  usualDays.map((day) => [daysBefore(before, day), daysBefore(now, day)] as const);

/** "The load on broker 2 (Handler time)". */
const nameOf = ({ kind, broker }: Use) =>
  kind === 'disk-space'
    ? `Writing to disk on ${spokenName(broker)}`
    : `The load on ${spokenName(broker)} (${RESOURCES[kind].label})`;

/** Only each resource's fullest broker is looked at, so it says nothing of the others. */
function describeNoRise(use: Use, isOver: boolean, pastMs: number, knowsCycle: boolean): string {
  const what = isOver ? `${nameOf(use)} has not risen` : 'Nothing has risen on the fullest broker';
  const lately = pastMs < 2 * MINUTE_MS ? 'minute or two' : lengthInWords(pastMs);
  return `${what} in the last ${lately}${knowsCycle ? ', beyond what is usual at this time' : ''}.`;
}

/** A timeline follows a broker through its names, and the series of its topics do not. */
const isRenamed = (broker: string, { topics }: Traffic, { brokers }: Timeline) =>
  !topics.has(broker) && [...topics.keys()].some((name) => !brokers.includes(name));

/** Topics without a series before are new, unless they carry much more than the broker has gained. */
function lacksTopics(broker: string, before: Traffic, now: Traffic): boolean {
  const [was, is] = [before, now].map(({ brokers }) => measuresIn(brokers.get(broker)).bytesIn ?? 0) as [
    number,
    number,
  ];
  const listed = addRates([...(now.topics.get(broker)?.values() ?? [])]).bytesIn ?? 0;
  return !before.topics.has(broker) && listed - (is - was) > was / 2;
}

export function explain(past: TrafficPast, question: Question): Promise<Explanation> {
  return new Inquiry(past, question).answer();
}
