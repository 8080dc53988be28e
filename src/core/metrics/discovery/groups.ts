/**
 * Sorts targets into clusters. A cluster that is listed twice is a nuisance, and two that are taken for one hide the
 * worse. So targets are split on any sign, and joined only on evidence.
 */
import { groupBy, maxBy, sum } from '../../base/statistics';
import { compileMatchers, type Labels, type Matcher, oneOf } from '../selector';
import { BROKER_LABELS, givenNameOf, valueOf } from './labels';
import type { Count, Target } from './targets';

export interface Group {
  targets: Target[];
  /** What sets it apart from others that have the same usual labels. */
  split?: { matcher: Matcher; name: string };
}

export const brokersOf = ({ targets }: Group) => targets.filter(({ role }) => role === 'broker');
const labelsOf = ({ targets }: Group) => targets[0]!.labels;
const jobOf = (group: Group) => labelsOf(group).job ?? '';

/** Replicas of Prometheus each give a target of one node. */
const nodeOf = ({ labels }: Target) => BROKER_LABELS.map((label) => labels[label]).join(' ');
const activeIn = ({ targets }: Group) => new Set(targets.filter(({ active }) => active === 1).map(nodeOf)).size;
const hasGauge = ({ targets }: Group) => targets.some(({ active }) => active !== undefined);

/** "orders-kafka-1:9404" and "orders-kafka-2:9404" have one stem, as a pattern. */
const stemOf = (name: string) => oneOf('', [name]).value.replace(/\d+(?=\D*(:\d+)?$)(?<!:\d*)/, '[0-9]+');

/** A cluster has one active controller. With more, some label must tell the clusters apart, or else their hosts' names. */
function splitByControllers(group: Group): Group[] {
  const count = activeIn(group);
  const names = [...new Set(group.targets.flatMap(({ labels }) => Object.keys(labels)))];
  const ways = [
    ...names
      .filter((label) => !BROKER_LABELS.includes(label))
      .map((label) => ({ label, operator: '=' as const, of: (labels: Labels) => labels[label] ?? '' })),
    ...BROKER_LABELS.map((label) => ({
      label,
      operator: '=~' as const,
      of: (labels: Labels) => stemOf(labels[label] ?? ''),
    })),
  ];
  for (const { label, operator, of } of count > 1 ? ways : []) {
    const parts = [...groupBy(group.targets, ({ labels }) => of(labels))].map(([value, targets]) => {
      const name = operator === '=' ? value : value.replace(/[-_.]?\[0-9\]\+.*|\\|:\d+$/g, '');
      return { targets, split: { matcher: { label, operator, value }, name } };
    });
    // Around an election two nodes of one cluster can both seem active. Each would be a part of its own.
    if (parts.every((part) => activeIn(part) === 1 && part.targets.length > 1)) {
      return parts;
    }
  }
  return [group];
}

/** Brokers have no controller's gauge where the controllers stand apart, and are split as those were. */
function splitLike(group: Group, controllers: readonly Group[]): Group[] {
  const parts = controllers.flatMap(({ split }) => {
    const targets = group.targets.filter(({ labels }) => split && compileMatchers([split.matcher])(labels));
    return targets.length > 0 ? [{ targets, split }] : [];
  });
  const isWhole = sum(parts.map(({ targets }) => targets.length)) === group.targets.length;
  return isWhole && activeIn(group) === 0 ? parts : [group];
}

/** The same process, if the later count is the earlier one plus what came between. */
function countsAgree(a: Count, b: Count): boolean {
  const [seconds, perSecond] = [b.atSeconds - a.atSeconds, Math.max(a.perSecond, b.perSecond)];
  return Math.abs(b.bytes - a.bytes - perSecond * seconds) <= perSecond * (Math.abs(seconds) + 2);
}

/**
 * Brokers of two clusters can have one name, or start together. With counts that agree too, they are one.
 * Where there is no traffic to compare, a cluster's given name must do.
 */
function areTwins(a: Target, b: Target): boolean {
  const share = (label: string) => a.labels[label] !== undefined && a.labels[label] === b.labels[label];
  const isNamedAlike = givenNameOf(a.labels) !== undefined && givenNameOf(a.labels) === givenNameOf(b.labels);
  const startedTogether = a.startSeconds !== undefined && a.startSeconds % 1 !== 0 && a.startSeconds === b.startSeconds;
  return (
    (BROKER_LABELS.slice(0, 4).some(share) || startedTogether) &&
    (a.count && b.count ? countsAgree(a.count, b.count) : isNamedAlike)
  );
}

const twinsOf = (a: Group, b: Group) =>
  brokersOf(a).filter((one) => brokersOf(b).some((other) => areTwins(one, other)));
const countedIn = (group: Group) => brokersOf(group).filter(({ count }) => count).length;
const sizeOf = (group: Group) => new Set(brokersOf(group).map(nodeOf)).size;

/** "kafka-2" and "kafka-eu-west-1b" are jobs for a broker or a zone, where their stems are alike. */
const jobStemOf = (group: Group) => jobOf(group).replace(/\d+[a-f]?$|[-_][a-f]$/, '');

function sharedStart(a: string, b: string): number {
  const differs = [...a].findIndex((letter, index) => letter !== b[index]);
  return differs < 0 ? a.length : differs;
}

export function groupTargets(targets: readonly Target[], identityLabels: readonly string[]): Group[] {
  const identityOf = (labels: Labels) => identityLabels.map((label) => valueOf(labels, label));
  const isSameBut = (a: Group, b: Group, excuses: (ours: string, theirs: string) => boolean) => {
    const theirs = identityOf(labelsOf(b));
    return identityOf(labelsOf(a)).every((ours, index) => ours === theirs[index] || excuses(ours, theirs[index]!));
  };
  const isSame = (a: Group, b: Group) => isSameBut(a, b, () => false);
  const isCompatible = (a: Group, b: Group) => isSameBut(a, b, (ours, theirs) => !ours || !theirs);
  const labelCount = (group: Group) => identityOf(labelsOf(group)).filter(Boolean).length;

  const all = [...groupBy(targets, ({ labels }) => [...identityOf(labels), labels.job].join('\n'))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, own]) => splitByControllers({ targets: own }));
  const controllers = all.filter((group) => brokersOf(group).length === 0);
  const withBrokers = all
    .filter((group) => !controllers.includes(group))
    .flatMap((group) =>
      splitLike(
        group,
        controllers.filter((each) => isCompatible(each, group)),
      ),
    )
    .sort((a, b) => sizeOf(b) - sizeOf(a) || labelCount(b) - labelCount(a));

  const isPartOf = (cluster: Group, group: Group) => {
    if (cluster.split || group.split || !isSame(cluster, group) || activeIn(cluster) + activeIn(group) > 1) {
      return false;
    }
    const alike = withBrokers.filter((other) => isSame(other, group) && jobStemOf(other) === jobStemOf(group));
    const shareOneQuorum = alike.includes(cluster) && alike.every(hasGauge) && sum(alike.map(activeIn)) === 1;
    const hasNamesakes = cluster.targets.some((one) => group.targets.some((other) => nodeOf(one) === nodeOf(other)));
    return !hasNamesakes && (givenNameOf(labelsOf(group)) !== undefined || shareOneQuorum);
  };

  const clusters: Array<{ first: Group; joined: Group }> = [];
  for (const group of withBrokers) {
    const twin = clusters.find(({ joined }) => isCompatible(joined, group) && twinsOf(group, joined).length > 0);
    // A job that scrapes only brokers that another has too adds nothing.
    if (twin && twinsOf(group, twin.joined).length >= countedIn(group) && sizeOf(group) <= sizeOf(twin.joined)) {
      continue;
    }
    const home =
      twin ?? clusters.find(({ first, joined }) => isPartOf(first, group) && activeIn(joined) + activeIn(group) <= 1);
    if (home) {
      home.joined.targets.push(...group.targets);
    } else {
      clusters.push({ first: group, joined: { ...group, targets: [...group.targets] } });
    }
  }

  // Controllers with a job of their own go to the one cluster that lacks them, or whose job is named most like theirs.
  for (const group of controllers) {
    const lacking = clusters
      .map(({ joined }) => joined)
      .filter((each) => activeIn(each) === 0 && each.split === group.split);
    const same = lacking.filter((each) => isSame(each, group));
    const homes = same.length > 0 ? same : lacking.filter((each) => isCompatible(each, group));
    const likeness = (each: Group) => sharedStart(jobOf(each), jobOf(group));
    const home = maxBy(homes, likeness);
    if (home && homes.every((each) => each === home || likeness(each) < likeness(home))) {
      home.targets.push(...group.targets);
    }
  }
  return clusters.map(({ joined }) => joined);
}
