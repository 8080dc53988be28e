/**
 * Histories of brokers whose true limit is known. The brokers are modeled from their mechanisms (lingering producers,
 * queues, fetch sessions), and not by the curves that the estimate fits.
 */
import { finish } from '../../src/core/base/steps';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { thresholdsSchema } from '../../src/core/capacity/congestion';
import type { Estimate } from '../../src/core/capacity/estimate';
import type { Capacities } from '../../src/core/capacity/hardware';
import { type ClusterHistory, type Columns, PRESENCE } from '../../src/core/capacity/history/cluster-history';
import { estimateFrom } from '../../src/core/planning/estimate/estimate';
import { seededRandom } from './simulator';

export const END_MS = Date.parse('2026-06-01T00:00:00Z');

/** One broker's traffic, per second. */
export interface Work {
  bytes: number;
  messages: number;
  batches: number;
  reads: number;
  toFollowers: number;
  fromLeaders: number;
}

/** Each function of `hour` is given the hours since the start, and of `broker` its index. */
export interface Story {
  days?: number;
  brokers?: number;
  stepMinutes?: number;
  /** What producers offer each broker. */
  offered(hour: number): number;
  skew?(broker: number, hour: number): number;
  messageBytes?(hour: number): number;
  groups?(hour: number): number;
  /** At a mean rate of bytes. By default they are full. */
  batches?(bytes: number, hour: number): number;
  /** Busy shares, and busy cores. */
  handlers(work: Work, hour: number, broker: number): number;
  networkThreads?(work: Work, hour: number, broker: number): number;
  cpu?(work: Work, hour: number, broker: number): number;
  cores?: number;
  /** What a broker can send. Producers wait once it is full. */
  link?(hour: number): number;
  isLinkSeen?: boolean;
  isDown?(broker: number, hour: number): boolean;
  isShrunk?(hour: number): boolean;
  isUnseen?(hour: number): boolean;
  version?(hour: number): string;
  /** Multiplies every reading of time. */
  noise?(): number;
  without?: Array<keyof Columns>;
}

/** From a quarter of the peak at midnight to the peak at noon. */
export const daily =
  (peak: number, trough = peak / 4) =>
  (hour: number) =>
    trough + (peak - trough) * Math.sin((Math.PI * hour) / 24) ** 2;

/** With `lost` brokers away, the rest lead more, and their partitions have fewer followers. */
export function workOf(story: Story, meanBytes: number, hour: number, { share = 1, lost = 0 } = {}): Work {
  const { brokers = 3 } = story;
  const copies = Math.min(3, brokers) - 1;
  const bytes = (meanBytes * share * brokers) / (brokers - lost);
  const [messageBytes, groups] = [story.messageBytes?.(hour) ?? 1000, story.groups?.(hour) ?? 1];
  const batches = Math.min(meanBytes / messageBytes, story.batches?.(meanBytes, hour) ?? meanBytes / 16_000);
  return {
    bytes,
    messages: bytes / messageBytes,
    batches: meanBytes > 0 ? (batches * bytes) / meanBytes : 0,
    reads: bytes * groups,
    toFollowers: Math.max(0, meanBytes * share * (copies + 1 - brokers / (brokers - lost))),
    fromLeaders: Math.max(0, (copies + 1) * meanBytes - bytes),
  };
}

/** The fullest resource of the costliest broker at the end, where 1 is its threshold. */
export function trueRatio(story: Story, work: Work): number {
  const hour = 24 * (story.days ?? 7);
  const ratios = Array.from({ length: story.brokers ?? 3 }, (_, broker) => [
    story.handlers(work, hour, broker) / 0.8,
    (story.networkThreads?.(work, hour, broker) ?? 0) / 0.8,
    (story.cpu?.(work, hour, broker) ?? 0) / (story.cores ?? 1),
  ]);
  const bytesOnLink = Math.max(work.reads + work.toFollowers, work.bytes + work.fromLeaders);
  return Math.max(...ratios.flat(), bytesOnLink / (story.link?.(hour) ?? Infinity));
}

export function trueLimit(story: Story): number {
  let [low, high] = [1e3, 1e11];
  while (high / low > 1.0001) {
    const middle = Math.sqrt(low * high);
    [low, high] = trueRatio(story, workOf(story, middle, 24 * (story.days ?? 7))) < 1 ? [middle, high] : [low, middle];
  }
  return low;
}

export function historyOf(story: Story): ClusterHistory {
  const { days = 7, brokers: count = 3, stepMinutes = 5, noise = () => 1, without = [] } = story;
  const stepMs = stepMinutes * MINUTE_MS;
  const steps = Math.round((days * DAY_MS) / stepMs);
  const brokers = Array.from({ length: count }, (_, index) => ({
    name: `kafka-${index + 1}:9404`,
    presence: new Uint8Array(steps),
    columns: {} as Columns,
    capacities: [{ step: 0, capacities: capacitiesOf(story) }],
    versions: [] as Array<{ step: number; version: string }>,
  }));
  for (let step = 0; step < steps; step++) {
    const hour = ((step + 0.5) * stepMs) / HOUR_MS;
    const down = brokers.map((_, index) => story.isDown?.(index, hour) ?? false);
    const lost = down.filter(Boolean).length;
    const wasDown = (index: number, stepsAgo: number) => story.isDown?.(index, hour - (stepsAgo * stepMs) / HOUR_MS);
    const isCatchingUp = brokers.some((_, index) => wasDown(index, 1) || wasDown(index, 2));
    const offered = story.offered(hour);
    brokers.forEach((broker, index) => {
      if (down[index] || story.isUnseen?.(hour)) {
        broker.presence[step] = story.isUnseen?.(hour) ? PRESENCE.unseen : PRESENCE.down;
        return;
      }
      broker.presence[step] = wasDown(index, 1) ? PRESENCE.started : PRESENCE.up;
      const version = story.version?.(hour);
      if (version && version !== broker.versions.at(-1)?.version) {
        broker.versions.push({ step, version });
      }
      const place = { share: story.skew?.(index, hour) ?? 1, lost };
      const wanted = workOf(story, offered, hour, place);
      const onLink = Math.max(wanted.reads + wanted.toFollowers, wanted.bytes + wanted.fromLeaders);
      const overload = onLink / (story.link?.(hour) ?? Infinity);
      const work = overload > 1 ? workOf(story, offered / overload, hour, place) : wanted;
      const busy = (cost: Story['cpu'], most = 1) => cost && Math.min(most, cost(work, hour, index) * noise());
      const values = {
        bytesIn: work.bytes,
        messagesIn: work.messages,
        batchesIn: work.batches,
        bytesOut: work.reads,
        replicationBytesOut: work.toFollowers,
        replicationBytesIn: work.fromLeaders,
        linkBytesIn: work.bytes + work.fromLeaders,
        linkBytesToConsumers: work.reads,
        linkBytesToFollowers: work.toFollowers,
        linkBytesToOthers: 0,
        handlerBusyRatio: busy(story.handlers),
        networkBusyRatio: busy(story.networkThreads),
        busyCores: busy(story.cpu, story.cores),
        underReplicatedPartitions: lost > 0 || isCatchingUp || story.isShrunk?.(hour) ? 10 : 0,
        produceP99Ms: noise() * (overload > 1 ? 400 + 3000 * (overload - 1) : 8 / (1.05 - overload)),
      };
      for (const [name, value] of Object.entries(values) as Array<[keyof Columns, number | undefined]>) {
        if (value !== undefined && !without.includes(name)) {
          (broker.columns[name] ??= new Float32Array(steps).fill(NaN))[step] = value;
        }
      }
    });
  }
  const grid = { fromMs: END_MS - steps * stepMs, stepMs, steps };
  return { source: 'brokers', ...grid, brokers, loadTests: [], unread: [], problems: [] };
}

export function capacitiesOf({ cores, link, isLinkSeen, days = 7 }: Story): Capacities {
  return {
    cores: cores ? { value: cores, origin: 'typed' } : undefined,
    networkBytesPerSecond: link && isLinkSeen ? { value: link(24 * days), origin: 'typed' } : undefined,
  };
}

export function estimateOf(story: Story, history = historyOf(story)): Estimate {
  return finish(estimateFrom(history, thresholdsSchema.parse({})));
}

/** A story of which every part is drawn, with the traffic's peak at 30% to 60% of the limit, or now and then over it. */
export function drawStory(seed: number): { story: Story; traits: string[]; isSeen: boolean } {
  const random = seededRandom(seed * 7919);
  const between = (lowest: number, highest: number) => lowest + (highest - lowest) * random();
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const traits: string[] = [];
  const has = (trait: string, chance: number) => random() < chance && traits.push(trait) > 0;
  const oneOf = <Item>(items: Record<string, Item>) => {
    const [name, item] = Object.entries(items)[Math.floor(random() * Object.keys(items).length)]!;
    traits.push(name);
    return item;
  };
  const [days, brokers] = [Math.round(between(5, 28)), Math.round(between(3, 7))];
  const hours = 24 * days;
  const sometime = () => between(0.2, 0.8) * hours;
  const scale = between(10e6, 100e6);

  const [size, knee, fullBytes] = [10 ** between(2, 3.5), scale * between(0.05, 1), [16e3, 16e3, 64e3, 1e6][seed % 4]!];
  const [power, perBatch] = [between(0.3, 0.8), between(1, 4)];
  const ofMessages = oneOf<(share: number) => number>({
    // A batch takes the messages that come while its first one lingers.
    lingering: (share) => share / (1 + share),
    // Evenly paced producers send one batch a tick at most.
    paced: (share) => Math.min(share, 1),
    tanh: Math.tanh,
    logarithm: Math.log1p,
    power: (share) => share ** power,
    unbatched: (share) => share,
    full: () => 0,
  });
  const batches = (bytes: number) => Math.max(bytes / fullBytes, (ofMessages(bytes / knee) * knee) / size / perBatch);
  const [resizedAt, resized] = [has('resized', 0.2) ? sometime() : Infinity, 2 ** between(-1.5, 1)];
  const [groups, readersAt] = [Math.round(between(0.6, 4)), has('more readers', 0.2) ? sometime() : Infinity];
  const hasNightReads = has('night reads', 0.2);
  const traffic = {
    ...{ days, brokers, batches },
    stepMinutes: has('long steps', 0.25) ? 15 : 5,
    messageBytes: (hour: number) => size * (hour > resizedAt ? resized : 1),
    groups: (hour: number) =>
      groups + (hour > readersAt ? 2 : 0) + (hasNightReads && hour % 24 > 2 && hour % 24 < 4 ? 3 : 0),
  };

  const [changedAt, formerCost] = [has('new hardware', 0.25) ? sometime() : 0, [0.45, 0.65, 1.5, 2][seed % 4]!];
  const costs = Array.from({ length: brokers }, () => between(0.96, 1.04));
  costs[0]! *= has('slow broker', 0.15) ? between(1.2, 1.6) : 1;
  const reference = workOf({ ...traffic, offered: () => 0, handlers: () => 0 }, scale, hours);
  const [drift, phase] = [between(0, 0.03), between(0, 7)];
  /** Reaches `busyAtScale` at the rate `scale`. */
  const drawCost = (busyAtScale: number) => {
    const [fixed, requestPower, fetchKnee] = [between(0, 0.08), between(0.8, 1), between(0.05, 0.5)];
    const [contention, weights] = [between(0, 0.25), [1, 1.5, 0.3, 0.5, 0.3, 0.25].map((most) => between(0, most))];
    const curve = oneOf<(work: number) => number>({
      straight: (work) => work,
      contended: (work) => work / (1 + contention - contention * Math.min(work, 3)),
      // Fuller queues mean fewer wake-ups for the same work.
      amortized: (work) => Math.log1p(3 * contention * work + 1e-9) / Math.log1p(3 * contention + 1e-9),
    });
    const total = (work: Work) => {
      const parts = [
        work.bytes / scale,
        (work.batches / reference.batches) ** requestPower,
        work.messages / reference.messages,
        work.reads / reference.reads,
        (work.toFollowers + work.fromLeaders) / (4 * scale),
        Math.atan(work.bytes / scale / fetchKnee),
      ];
      return parts.reduce((sum, part, index) => sum + part * weights[index]!, 0);
    };
    const whole = total(reference);
    return (work: Work, hour: number, broker: number) =>
      (hour < changedAt ? formerCost : 1) *
      (hour < hours ? 1 + drift * Math.sin(hour / 17 + phase) : 1) *
      costs[broker]! *
      busyAtScale *
      (fixed + (1 - fixed) * curve(total(work) / whole));
  };
  const binds = oneOf({ handlers: 0, 'network threads': 1, cpu: 2, 'seen link': 3, 'unseen link': 4 });
  const share = (index: number) => (binds === index ? 1 : between(0.2, 0.75));
  const link = (reference.reads + reference.toFollowers) / (binds >= 3 ? 1 : share(3));
  const machine = {
    ...traffic,
    handlers: drawCost(0.8 * share(0)),
    networkThreads: drawCost(0.8 * share(1)),
    cpu: drawCost(8 * share(2)),
    cores: 8,
    link: () => link,
    isLinkSeen: binds === 3 || (binds < 3 && random() < 0.5),
  };

  const limit = trueLimit({ ...machine, offered: () => 0 });
  const [peak, troughShare] = [
    limit * (has('overloaded', 0.12) ? between(1.05, 1.3) : between(0.3, 0.6)),
    between(0.1, 0.6),
  ];
  const wave = has('flat', 0.06) ? () => peak : daily(peak, peak * troughShare);
  const [growth, weekend, jitter, error] = [between(0, 0.3), between(0.6, 1), between(0, 0.04), between(0.005, 0.06)];
  const burstAt = has('burst', 0.2) ? sometime() : Infinity;
  const [restartAt, downHours] = [has('restarts', 0.4) ? sometime() : Infinity, between(0.1, 2)];
  const [faultAt, gapAt] = [has('fault', 0.2) ? sometime() : Infinity, has('gap', 0.3) ? sometime() : Infinity];
  const skew = has('skew', 0.4) ? between(0.1, 0.4) : 0;
  const story: Story = {
    ...machine,
    offered: (hour) =>
      hour > burstAt && hour < burstAt + 0.7
        ? 1.2 * limit
        : wave(hour) *
          (1 - growth * (1 - hour / hours)) *
          (Math.floor(hour / 24) % 7 >= 5 ? weekend : 1) *
          (hour < changedAt ? Math.max(1, 1 / formerCost) : 1) *
          (1 + jitter * normal()),
    skew: (broker) => 1 + skew * ((2 * broker) / (brokers - 1) - 1),
    // A cloud's link takes a burst.
    link: (hour) => (hour > burstAt && hour < burstAt + 0.7 ? 2 * link : link),
    isDown: (broker, hour) => hour > restartAt + broker * 2.5 && hour < restartAt + broker * 2.5 + downHours,
    isShrunk: (hour) => hour > faultAt && hour < faultAt + 1.5,
    isUnseen: (hour) => hour > gapAt && hour < gapAt + 9,
    noise: () => (1 + error * normal()) * (random() < 0.003 ? between(1.3, 2.5) : 1),
    without: has('no batches', 0.1) ? ['batchesIn'] : [],
  };
  return { story, traits, isSeen: binds !== 4 };
}
