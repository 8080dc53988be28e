import type { Span } from '../../../core/metrics/isr-share';
import type { HistoryMark } from '../../../core/planning/history/points';
import type { ClusterConfig, Config } from '../../config/schema';
import { limitOwner } from '../../limits/resolve';
import type { Store } from '../../store/store';

/** The load tests and the changes of limit that the store knows of in a span. */
export function recordedMarks(config: Config, { name }: ClusterConfig, { runs, events }: Store, span: Span) {
  const owner = limitOwner(config, name);
  const tests = runs.loadedDuring(name, span).map(({ startedBy, ...run }): HistoryMark => ({
    kind: 'load-test',
    ...run,
    text: `Load test, started by ${startedBy}`,
  }));
  const activations = owner.limit ? [] : events.activationsDuring(owner.name, span);
  const changes = activations.map(({ at, by, limitId }): HistoryMark => {
    const atMs = Date.parse(at);
    return { kind: 'limit-change', fromMs: atMs, toMs: atMs, text: `Limit ${limitId} activated by ${by}` };
  });
  return [...tests, ...changes];
}
