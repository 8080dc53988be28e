import { MINUTE_MS } from '../../../core/base/units';
import { type GatheredSignal, type GatherQuery, gatherQuery } from '../../../core/metrics/gathering';
import { SIGNAL_LABEL } from '../../../core/metrics/queries';
import type { Values } from '../../../core/metrics/sample';
import type { Vocabulary } from '../../../core/metrics/vocabulary';
import { nowMs } from '../../../system/clock';
import type { PrometheusApi } from './api';

/** Logs have a series for each replica, which the server must add up, and they change slowly. */
const LOG_TURNS = 4;
const LOG_PERIOD_MS = MINUTE_MS;
/** An answer stands in for this many that fail after it. */
const FAILURES_BORNE = 2;

interface Question {
  signals: readonly GatheredSignal[];
  /** By the broker label's value. */
  answer: ReadonlyMap<string, Values>;
  failures: number;
  asking: Promise<void> | null;
}

const questionOf = (...signals: GatheredSignal[]): Question => ({
  signals,
  answer: new Map(),
  failures: 0,
  asking: null,
});

/** Has the server put together the signals that have many series a broker. It takes two queries, whatever their number. */
export class Gatherer {
  private readonly threads = questionOf('listenerIdleRatio', 'connections');
  private readonly logs = questionOf('logBytes');
  private logsAsked = { atMs: -Infinity, turnsAgo: 0 };

  constructor(
    private readonly api: PrometheusApi,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** Never rejects. What cannot be read is unseen. */
  async read(query: GatherQuery): Promise<void> {
    const start = (question: Question) =>
      (question.asking ??= this.ask(question, query).finally(() => (question.asking = null)));
    const { atMs, turnsAgo } = this.logsAsked;
    const areLogsDue = turnsAgo + 1 >= LOG_TURNS || nowMs() - atMs >= LOG_PERIOD_MS;
    this.logsAsked = areLogsDue ? { atMs: nowMs(), turnsAgo: 0 } : { atMs, turnsAgo: turnsAgo + 1 };
    const logs = areLogsDue && start(this.logs);
    // Only the first judgment waits for the logs.
    await Promise.all([start(this.threads), atMs === -Infinity && logs]);
  }

  valuesOf(broker: string): Values {
    return { ...this.threads.answer.get(broker), ...this.logs.answer.get(broker) };
  }

  private async ask(question: Question, query: GatherQuery): Promise<void> {
    const parts = question.signals.map(
      (signal) =>
        `label_replace(${gatherQuery(this.vocabulary.gathered, signal, query)}, "${SIGNAL_LABEL}", "${signal}", "", "")`,
    );
    const series = await this.api.query(parts.join(' or ')).catch(() => null);
    question.failures = series ? 0 : question.failures + 1;
    if (series || question.failures > FAILURES_BORNE) {
      const answer = new Map<string, Values>();
      for (const { metric, value } of series ?? []) {
        const signal = question.signals.find((each) => each === metric[SIGNAL_LABEL]);
        const [broker, figure] = [metric[query.labels[0]!], Number(value?.[1])];
        if (signal && broker && figure >= 0 && figure < Infinity) {
          answer.set(broker, { ...answer.get(broker), [signal]: figure });
        }
      }
      question.answer = answer;
    }
  }
}
