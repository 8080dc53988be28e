import type { History } from '../../../core/capacity/history/cluster-history';
import { checkedTimeZone } from '../../../core/planning/cycle/clock';
import {
  CYCLE_HISTORY_MS,
  CYCLE_KEPT_MS,
  CYCLING,
  type ExpectedWeek,
  expectWeek,
} from '../../../core/planning/cycle/expected-week';
import { nowMs } from '../../../system/clock';
import type { ClusterConfig } from '../../config/schema';
import type { Store } from '../../store/store';
import { type HistorySetting, openHistory, paceOf, type Work } from './open-history';

const MEASURES = [...CYCLING.map(({ measure }) => measure), 'underReplicatedPartitions' as const];

/** After a failed read. */
const RETRY_MS = 15_000;
/** A week of a hundred brokers takes some megabytes. */
const MOST_ZONES = 4;

/** One cluster's weekly cycle. It is read only when someone asks, and kept for a few minutes. */
export class CycleReader {
  private readonly history: History;
  private readonly closing = new AbortController();
  private readonly weeks = new Map<string, Promise<ExpectedWeek>>();

  constructor(
    setting: HistorySetting,
    cluster: ClusterConfig,
    store: () => Store,
    private readonly reading: { work: Work; onProgress?(share: number): void },
  ) {
    this.history = openHistory(setting, cluster, store, reading.work);
  }

  read(timeZone: string): Promise<ExpectedWeek> {
    const { weeks } = this;
    const known = weeks.get(checkedTimeZone(timeZone));
    if (known) {
      return known;
    }
    const forget = () => weeks.get(timeZone) === week && weeks.delete(timeZone);
    const week = this.compute(timeZone).then(({ expected, keptMs }) => {
      setTimeout(forget, keptMs).unref();
      return expected;
    });
    week.catch(forget);
    [...weeks.keys()].slice(0, 1 - MOST_ZONES).forEach((oldest) => weeks.delete(oldest));
    weeks.set(timeZone, week);
    return week;
  }

  close(): void {
    this.closing.abort();
  }

  private async compute(timeZone: string) {
    const { work, onProgress } = this.reading;
    const span = { fromMs: nowMs() - CYCLE_HISTORY_MS, toMs: nowMs() };
    const history = await this.history.read(span, { measures: MEASURES, signal: this.closing.signal, onProgress });
    const expected = await paceOf(work)(expectWeek(history, Math.floor(nowMs()), timeZone));
    return { expected, keptMs: history.unread.length > 0 ? RETRY_MS : CYCLE_KEPT_MS };
  }
}
