import type { Explanation } from '../../../src/core/capacity/explanation';
import { unexplainable } from '../../../src/core/cluster/causes/explain';
import { at, begin, HOT_ONCE } from './beginnings';

/** The sentence of a cause, which changes while an alert fires. */
export function testCauseStories(rulesFile: string): void {
  test('a page carries the cause as text, and a new cause does not page again', () => {
    const { cluster, story } = begin(rulesFile);
    const name = (summary: string, changes: Partial<Explanation> = {}) => {
      const found = {
        outcome: 'explained',
        cause: 'more-traffic',
        resource: 'boundary',
        ratio: 0.97,
        expectedRatio: 0.5,
      } as const;
      const explanation = { ...unexplainable(cluster.nowMs, summary), ...found, ...changes };
      story.evidence = {
        explained: { explanation, occasion: { atMs: cluster.nowMs, ratios: { boundary: 0.97 }, trouble: 'boundary' } },
      };
      return summary;
    };
    const page = 'production: kafka-0 is using 97% of its limit on incoming traffic (threshold: 95%).';
    const says = (cause?: string) => story.says('NearLimit', page, 'kafka-0', 'boundary', cause);
    cluster.brokers[0].set(at(0.97));
    story.pass(8);
    says();
    const first = name('app.debug: 9 times as many batches since 03:04 UTC, 94% of the rise.', {
      cause: 'lost-batching',
    });
    story.pass(2);
    says(first);
    const second = name('orders: 80% more traffic since 03:20 UTC. It is likely the client {{ $value }} "a\\b" %s.');
    story.pass(2);
    says(second);
    story.evidence = {};
    story.pass(2);
    says();
    story.end({ ...HOT_ONCE, NearLimit: 1 });
  });
}
