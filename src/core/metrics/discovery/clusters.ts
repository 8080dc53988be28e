/** Gives each group of targets what a config needs: a name, a selector, and the label that names its brokers. */
import { groupBy, maxBy } from '../../base/statistics';
import { DEFAULT_CLUSTER_LABELS } from '../mixed-clusters';
import { byName } from '../nodes';
import { compileMatchers, formatMatchers, type Matcher, oneOf } from '../selector';
import { brokersOf, type Group, groupTargets } from './groups';
import { BROKER_LABELS, givenNameOf, identityLabelsOf, MSK_LABEL, mskOf, ROLE_LABELS, valueOf } from './labels';
import type { Target } from './targets';

/** What looks like one Kafka cluster among a Prometheus server's targets. */
export interface FoundCluster {
  name: string;
  selector: string;
  /** Undefined if its targets have none of the usual ones. */
  brokerLabel: string | undefined;
  /** Set where its brokers differ in one of the usual labels, and are one cluster all the same. */
  clusterLabels: string[] | undefined;
  brokers: string[];
}

const MOST_NAME_LETTERS = 90;

const valuesOf = (targets: readonly Target[], label = '') => [
  ...new Set(targets.map(({ labels }) => valueOf(labels, label))),
];

/** A server without staleness markers shows a pod's old address for five minutes more. */
const FRESH_SECONDS = 65;

/** Those that were seen at most this long before the latest. */
function seenWithin(seconds: number, targets: readonly Target[]): Target[] {
  const latest = Math.max(...targets.map(({ seenSeconds = 0 }) => seenSeconds));
  return targets.filter(({ seenSeconds = 0 }) => seenSeconds >= latest - seconds);
}

/** One collector's pod may serve every broker, so the label must also tell apart those that one job scrapes now. */
function brokerLabelOf({ targets }: Group): string | undefined {
  const shared = BROKER_LABELS.filter((label) => targets.every(({ labels }) => labels[label]));
  const fresh = seenWithin(FRESH_SECONDS, targets);
  return maxBy(shared, (label) => new Set(fresh.map(({ labels }) => `${labels.job} ${labels[label]}`)).size);
}

function matcherOf(label: string, values: string[]): Matcher[] {
  if (label === MSK_LABEL) {
    const hosts = values.includes('') ? '.*\\.amazonaws\\.com.*' : `[^.]+\\.(${oneOf(label, values).value}).*`;
    return [{ label: 'instance', operator: values.includes('') ? '!~' : '=~', value: hosts }];
  }
  return [values.length === 1 ? { label, operator: '=', value: values[0]! } : oneOf(label, values.sort())];
}

/** A target that is down counts as a broker that is missing, so what is no broker must not match. */
function exclusionsOf(group: Group, strangers: readonly Target[], brokerLabel = 'instance'): Matcher[] {
  const exclusions: Matcher[] = [];
  let left = strangers;
  for (const label of ROLE_LABELS.filter((each) => valuesOf(brokersOf(group), each).length === 1)) {
    const own = valuesOf(group.targets, label);
    const theirs = valuesOf(left, label).filter((value) => value && !own.includes(value));
    if (theirs.length > 0) {
      exclusions.push(oneOf(label, theirs.sort(), '!~'));
      left = left.filter(({ labels }) => !theirs.includes(labels[label] ?? ''));
    }
  }
  const own = valuesOf(group.targets, brokerLabel);
  const others = valuesOf(
    left.filter(({ role }) => role === 'other'),
    brokerLabel,
  ).filter((name) => name && !own.includes(name));
  return others.length > 0 ? [...exclusions, oneOf(brokerLabel, others.sort(), '!~')] : exclusions;
}

/** Its given name, or else the first label that no other cluster shares. Namesakes get what tells them apart in front. */
function namesOf(groups: readonly Group[], labels: readonly string[]): string[] {
  const firstOf = (group: Group, label: string) => {
    const own = brokersOf(group)[0]!.labels;
    return label === MSK_LABEL ? (mskOf(own)?.domain.split('.')[1] ?? '') : valueOf(own, label);
  };
  const isOwn = (group: Group, label: string, among: readonly Group[]) =>
    firstOf(group, label) !== '' &&
    among.every((other) => other === group || firstOf(other, label) !== firstOf(group, label));
  const preferred = [...(groups.length > 1 ? ['cluster', 'cluster_name'] : []), 'job', ...labels];
  const baseOf = (group: Group) =>
    group.split?.name ||
    givenNameOf(brokersOf(group)[0]!.labels) ||
    firstOf(group, preferred.find((label) => isOwn(group, label, groups)) ?? 'job') ||
    'kafka';
  const namesakes = groupBy(groups, baseOf);
  const taken = new Set<string>();
  return groups.map((group) => {
    const alike = namesakes.get(baseOf(group))!;
    const differing = labels.filter((label) => new Set(alike.map((each) => firstOf(each, label))).size > 1);
    const telling = differing.find((label) => isOwn(group, label, alike));
    const parts = [...(telling ? [telling] : differing).map((label) => firstOf(group, label)), baseOf(group)];
    const name =
      parts
        .filter(Boolean)
        .join('/')
        .replace(/\p{C}|^[._-]+/gu, '')
        .slice(-MOST_NAME_LETTERS) || 'kafka';
    let free = name;
    for (let count = 2; taken.has(free); count++) {
      free = `${name}-${count}`;
    }
    taken.add(free);
    return free;
  });
}

function describe(group: Group, name: string, selector: string): FoundCluster {
  const brokerLabel = brokerLabelOf(group);
  const alike = DEFAULT_CLUSTER_LABELS.filter((label) => valuesOf(brokersOf(group), label).length <= 1);
  return {
    ...{ name, selector, brokerLabel },
    clusterLabels: alike.length < DEFAULT_CLUSTER_LABELS.length ? alike : undefined,
    brokers: valuesOf(seenWithin(5 * FRESH_SECONDS, brokersOf(group)), brokerLabel).sort((a, b) =>
      byName({ name: a }, { name: b }),
    ),
  };
}

const isKafka = ({ role }: Target) => role === 'broker' || role === 'controller';

/** Sorted by selector. No selector matches another cluster's targets. `among` is what the search was narrowed to. */
export function clustersAmong(targets: readonly Target[], among: readonly Matcher[] = []): FoundCluster[] {
  const nodes = targets.filter(isKafka);
  const identity = identityLabelsOf(nodes.filter(({ role }) => role === 'broker').map(({ labels }) => labels));
  const groups = groupTargets(nodes, identity);
  const labels = [...identity, ...(nodes.some((node) => node.labels.job) ? ['job'] : [])];
  const names = namesOf(groups, labels);
  const clusters = groups.map((group, index) => {
    const own = labels.flatMap((label) => matcherOf(label, valuesOf(group.targets, label)));
    const isNew = (matcher: Matcher) => !own.some((other) => formatMatchers([other]) === formatMatchers([matcher]));
    const matchers = [...own, ...(group.split ? [group.split.matcher] : []), ...among.filter(isNew)];
    const matches = compileMatchers(own);
    const strangers = targets.filter((target) => !isKafka(target) && matches(target.labels));
    return describe(
      group,
      names[index]!,
      formatMatchers([...matchers, ...exclusionsOf(group, strangers, brokerLabelOf(group))]),
    );
  });
  return clusters.sort((a, b) => (a.selector < b.selector ? -1 : 1));
}

/** A selector that was given for one cluster stands as it is. */
export function oneClusterOf(targets: readonly Target[], selector: string): FoundCluster {
  return { ...describe({ targets: targets.filter(isKafka) }, '', selector), clusterLabels: undefined };
}
