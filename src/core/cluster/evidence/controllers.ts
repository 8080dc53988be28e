import type { KafkaNode } from '../../metrics/nodes';
import { latestValue, splitLives, worstRecentValue } from '../../metrics/sample';

const isKraftController = ({ samples }: KafkaNode) => latestValue(samples, 'kraftControllerOffset') !== null;

/**
 * A standby applies only what a leader has committed, and an idle leader writes a record twice a second. So an offset
 * that rises from scrape to scrape shows a leader that is not scraped. One step does not: that can be a snapshot.
 */
function followsLeader({ samples }: KafkaNode): boolean {
  const life = splitLives(samples.slice(-4)).at(-1) ?? [];
  const offsets = life.flatMap(({ values }) => values.kraftControllerOffset ?? []);
  const rises = offsets.slice(1).filter((offset, index) => offsets[index]! > 0 && offset > offsets[index]!).length;
  return rises >= 2 || (rises === 1 && samples.length === 2);
}

/** What the metrics say of the controllers. `reporting` are the nodes that answer now. */
export function readControllers(nodes: readonly KafkaNode[], reporting: readonly KafkaNode[]) {
  // Nodes are scraped at different moments, so around an election one round can miss the active one.
  const wasActive = reporting.some(({ samples }) => samples.slice(-2).some(({ values }) => values.activeControllers));
  const hasActiveController = wasActive || reporting.some(followsLeader);
  const inactive = hasActiveController
    ? []
    : reporting.filter(({ samples }) => latestValue(samples, 'activeControllers') !== null);
  const offline = reporting.flatMap(({ samples }) => worstRecentValue(samples, 'offlinePartitions') ?? []);
  return {
    controllers: nodes.filter(isKraftController).map(({ name }) => name),
    hasActiveController,
    activeControllers: reporting
      .filter(({ samples }) => latestValue(samples, 'activeControllers'))
      .map(({ name }) => name),
    inactiveControllers: inactive.length,
    inactiveVoters: inactive.filter((node) => node.role === 'controller' || isKraftController(node)).length,
    // Under KRaft every controller reports the whole cluster's count.
    offlinePartitions: offline.length > 0 ? Math.max(...offline) : null,
  };
}
