/** Writes every cluster of a Prometheus, under the names that `check --all` gives them. */
import pLimit from 'p-limit';
import { UsageError } from '../../../core/base/failure';
import { counted } from '../../../core/base/words';
import { compileMatchers, parseSelector } from '../../../core/metrics/selector';
import { clustersAmong, type FoundCluster } from '../../../core/metrics/discovery/clusters';
import type { Target } from '../../../core/metrics/discovery/targets';
import { findTargets } from '../../metrics/prometheus/discover';
import { AT_ONCE } from '../../watching/survey';
import type { WrittenCluster } from '../documents';
import { serverOf } from '../found-config';
import { withProgressLine } from '../output/progress-line';
import { renderTable } from '../output/table';
import { type Answers, answersFor } from './answers';
import type { Draft } from './draft';
import { lookAtMetrics } from './probe';

/** Each of these speaks of one cluster. */
const OF_ONE = ['name', 'selector', 'bootstrap', 'clientProperties', 'testCluster'] as const;

export const asksForAll = (flags: Answers) =>
  flags.prometheus !== undefined && OF_ONE.every((key) => flags[key] === undefined);

/** Whether a cluster of the config reads these brokers already, under whatever name and selector. */
function isWritten(found: FoundCluster, targets: readonly Target[], { others }: Draft, flags: Answers): boolean {
  const { url, tenant } = serverOf(flags);
  const matcherOf = (selector: string) => compileMatchers(parseSelector(selector).matchers);
  const isOwn = matcherOf(found.selector);
  const brokers = targets.filter(({ role, labels }) => role === 'broker' && isOwn(labels));
  return others.some(
    ({ metrics: { prometheus } }) =>
      prometheus?.url.replace(/\/$/, '') === url &&
      prometheus.tenant === tenant &&
      brokers.map(({ labels }) => labels).some(matcherOf(prometheus.selector)),
  );
}

/** A cluster that is unwell is written too: it is the one that most needs watching. */
export async function writeAll(flags: Answers, draft: Draft, say: (text: string) => void): Promise<WrittenCluster[]> {
  if (flags.limitFrom !== undefined) {
    draft.assertHas(flags.limitFrom);
  }
  const targets = await withProgressLine(
    () => 'Looking for Kafka clusters',
    () => findTargets(serverOf(flags), undefined),
  );
  const found = clustersAmong(targets).filter((cluster) => !isWritten(cluster, targets, draft, flags));
  if (found.length === 0) {
    throw new UsageError('bad-usage', `${draft.path} has every cluster of that Prometheus already.`);
  }
  found.forEach(({ name }) => draft.assertNewName(name));

  const inTurn = pLimit(AT_ONCE.prometheus);
  const probe = async (each: FoundCluster): Promise<WrittenCluster> => {
    const { config, cluster } = draft.read(each.name, answersFor(each, flags));
    const { problems } = await lookAtMetrics(config, cluster);
    return {
      cluster: each.name,
      brokers: each.brokers,
      selector: each.selector,
      clusterId: null,
      allowsLoadTests: false,
      problems,
    };
  };
  const written = await withProgressLine(
    () => `Reading the metrics of ${counted(inTurn.activeCount + inTurn.pendingCount || found.length, 'cluster')}`,
    () => Promise.all(found.map((each) => inTurn(() => probe(each)))),
  );
  say(
    renderTable(
      ['Cluster', 'Brokers', 'Selector'],
      written.map(({ cluster, brokers, selector }) => [cluster, brokers.length, selector ?? '']),
    ),
  );
  for (const { cluster, problems } of written) {
    problems.filter(({ state }) => state !== null).forEach(({ message }) => say(`- ${cluster}: ${message}`));
  }
  draft.save(found.map((each) => ({ name: each.name, answers: answersFor(each, flags) })));
  return written;
}
