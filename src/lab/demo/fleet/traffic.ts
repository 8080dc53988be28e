/** A story's traffic at any time, and what has piled up of it. */
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/base/units';
import { type Flow, NO_FLOW, plus, USES } from './broker-model';
import { drift, incidentShare, weekly } from './rhythm';
import type { Story, TopicStory } from './stories';

const BATCH_BYTES = 12_000;
const INCIDENT_USE = 1.03;
const LONGEST_GROWTH_DAYS = 30;
const TOTALS_STEP_MS = 5 * MINUTE_MS;

export class Traffic {
  /** For each topic, what it had taken by each step since `originMs`. They grow as they are asked for. */
  private readonly totals = new Map<TopicStory, Flow[]>();
  private readonly originMs: number;

  constructor(
    readonly story: Story,
    private readonly startMs: number,
  ) {
    this.originMs = startMs - (story.historyDays + 1) * DAY_MS;
  }

  /** Of the whole topic, without the incident. */
  usual(topic: TopicStory, atMs: number): Flow {
    const { trough, growthPerDay } = this.story;
    const seed = topic.messageBytes;
    const growth = 1 + growthPerDay * Math.min(LONGEST_GROWTH_DAYS, (atMs - this.startMs) / DAY_MS);
    const bytesIn = topic.peakBytesPerSecond * growth * weekly(seed, atMs, trough);
    const messageBytes = topic.messageBytes * (1 + 0.05 * drift(seed + 2, atMs, 17 * MINUTE_MS));
    const bytesOut = bytesIn * topic.consumers.length;
    return { bytesIn, messagesIn: bytesIn / messageBytes, batchesIn: bytesIn / BATCH_BYTES, bytesOut };
  }

  /** What the incident adds to the whole topic. */
  surge(topic: TopicStory, atMs: number): Flow {
    const { incident, topics, brokers } = this.story;
    const share = incident?.topic === topic.name ? incidentShare(incident.turn, atMs - this.startMs) : 0;
    if (!incident || share === 0) {
      return NO_FLOW;
    }
    const useOf = USES[incident.fills];
    const usual = topics.reduce((all, each) => plus(all, this.usual(each, atMs)), NO_FLOW);
    const use = INCIDENT_USE * (1 + 0.01 * drift(0, atMs, MINUTE_MS));
    return plus(NO_FLOW, incident.mix, (share * (use * brokers - useOf(usual))) / useOf(incident.mix));
  }

  flow(topic: TopicStory, atMs: number): Flow {
    return plus(this.usual(topic, atMs), this.surge(topic, atMs));
  }

  /** What the topic took between two times. */
  between(topic: TopicStory, fromMs: number, toMs: number): Flow {
    return plus(this.totalBy(topic, toMs), this.totalBy(topic, fromMs), -1);
  }

  /** When the oldest message that it still holds was written. */
  oldestMs({ hoardsForDays }: TopicStory, atMs: number): number {
    const hoardsFromMs = hoardsForDays === undefined ? Infinity : this.startMs - hoardsForDays * DAY_MS;
    return Math.min(atMs - this.story.retentionHours * HOUR_MS, hoardsFromMs);
  }

  /** Of one replica. */
  partitionBytes(topic: TopicStory, atMs: number): number {
    return Math.round(this.between(topic, this.oldestMs(topic, atMs), atMs).bytesIn / topic.partitions);
  }

  private totalBy(topic: TopicStory, atMs: number): Flow {
    const totals = this.totals.get(topic) ?? this.totals.set(topic, [NO_FLOW]).get(topic)!;
    const steps = Math.max(0, (atMs - this.originMs) / TOTALS_STEP_MS);
    const step = Math.floor(steps);
    while (totals.length < step + 2) {
      const middleMs = this.originMs + (totals.length - 0.5) * TOTALS_STEP_MS;
      totals.push(plus(totals.at(-1)!, this.flow(topic, middleMs), TOTALS_STEP_MS / 1000));
    }
    return plus(totals[step]!, plus(totals[step + 1]!, totals[step]!, -1), steps - step);
  }
}
