/** Puts a survey's rows together into machines, and finds the one that a broker runs on. */
import { groupBy } from '../base/statistics';
import { listNames } from '../base/words';
import type { Labels } from '../metrics/selector';
import type { MachinePart } from './queries';
import { byPart, keyOf, most, PART_LABEL, partOf, type Parts, type Row, valuesOfLabel } from './rows';
import {
  type BrokerTarget,
  conflictFinder,
  hostOf,
  type HostSettings,
  isGlobalName,
  labeledHosts,
  LOOPBACK_HOST,
  mayBeSameHost,
  podOfBroker,
  shortHostOf,
  spellingsOfHost,
} from './targets';

/** One scrape target of node_exporter. */
export interface Exporter {
  /** Its values of the survey's key labels. */
  key: string;
  labels: Labels;
  /** All that its machine is called. */
  hosts: string[];
  parts: Parts<MachinePart>;
}

/** The exporters of one machine: more than one where it is scraped twice. */
export type Machine = readonly Exporter[];

/** The parts whose rows have the target's labels and only these others. */
const PLAIN_PARTS: readonly string[] = ['cores', 'filesystem', 'card', 'speed', 'disk'] satisfies MachinePart[];
const SERIES_LABELS = [PART_LABEL, '__name__', 'device', 'device_error', 'fstype', 'mountpoint'];

const targetLabelsOf = ({ labels }: Row): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name]) => !SERIES_LABELS.includes(name)));

/** `keyLabels` are `instance`, and whatever else tells targets with one instance apart. */
export function exportersOf(rows: readonly Row[]): { exporters: Exporter[]; keyLabels: string[] } {
  const plain = rows.filter((row) => PLAIN_PARTS.includes(partOf(row)));
  const differing = new Set<string>();
  for (const [first, ...others] of groupBy(plain, ({ labels }) => labels.instance).values()) {
    for (const { labels } of others) {
      for (const name of [...Object.keys(first!.labels), ...Object.keys(labels)]) {
        if (labels[name] !== first!.labels[name] && !SERIES_LABELS.includes(name)) {
          differing.add(name);
        }
      }
    }
  }
  const keyLabels = ['instance', ...[...differing].sort()];
  const byKey = groupBy(rows, ({ labels }) => keyOf(labels, keyLabels));
  const exporters = [...groupBy(plain, ({ labels }) => keyOf(labels, keyLabels))].map(([key, [row]]) => {
    const [labels, parts] = [targetLabelsOf(row!), byPart<MachinePart>(byKey.get(key)!)];
    const own = valuesOfLabel(parts('uname'), 'nodename').map(hostOf);
    const named = [...labeledHosts(labels), ...own].filter((host) => host !== LOOPBACK_HOST);
    return { key, labels, parts, hosts: [hostOf(labels.instance ?? ''), ...named].flatMap(spellingsOfHost) };
  });
  return { exporters, keyLabels };
}

/** A clock's corrections move the time of boot a little. */
const BOOT_TOLERANCE_SECONDS = 5;

/** One instance is one machine unless something denies it. Two instances are two unless something proves them one. */
function areOneMachine(a: Exporter, b: Exporter): boolean {
  const agree = (part: MachinePart, tolerance = 0) => {
    const gap = Math.abs((most(a.parts(part)) ?? NaN) - (most(b.parts(part)) ?? NaN));
    return Number.isNaN(gap) ? undefined : gap <= tolerance;
  };
  const [ours, theirs] = [a, b].map(({ parts }) => valuesOfLabel(parts('uname'), 'nodename')[0]);
  const [boot, name] = [agree('boot', BOOT_TOLERANCE_SECONDS), ours && theirs ? ours === theirs : undefined];
  const isDenied = [boot, name, agree('cores'), agree('filesystem')].includes(false);
  const isLabeledAlike = labeledHosts(a.labels).some((host) => labeledHosts(b.labels).includes(host));
  return !isDenied && (a.labels.instance === b.labels.instance || isLabeledAlike || boot === true || name === true);
}

/** The names that a broker's machine may have, surest first. `nodes` are those of its pod. */
export function hostsOfBroker(broker: BrokerTarget, nodes: readonly string[], all: readonly BrokerTarget[]): string[] {
  const { name, labels, advertisedHost } = broker;
  const pod = podOfBroker(broker);
  // A collector or a proxy that serves several brokers under one address is not where they run.
  const isRelayed = all.some((other) => other.name !== name && other.labels.instance === labels.instance);
  const addresses = [
    isRelayed ? undefined : labels.instance,
    // A pod's name and its advertised address say nothing of its node.
    ...(pod ? [] : [name, advertisedHost]),
  ];
  const hosts = [...labeledHosts(labels), ...[...nodes, ...addresses].flatMap((host) => (host ? hostOf(host) : []))];
  return [...new Set(hosts.flatMap(spellingsOfHost))].filter((host) => !/^\d*$/.test(host));
}

/** A machine, or why one that looked likely is not taken. Neither if nothing looked likely. */
export interface MachineMatch {
  machine?: Machine;
  doubt?: string;
}

const describe = (exporters: readonly Exporter[]) =>
  listNames([...new Set(exporters.map(({ labels }) => labels.instance ?? 'one without an instance'))]);

export function machineFinder(exporters: readonly Exporter[], settings: HostSettings) {
  const findConflict = conflictFinder(settings);
  const byShortHost = groupBy(
    exporters.flatMap((exporter) => [...new Set(exporter.hosts.map(shortHostOf))].map((host) => ({ host, exporter }))),
    ({ host }) => host,
  );

  /** A machine that is `kafka-1` and also `kafka-1.staging` is not `kafka-1.production`. */
  function called(host: string): Exporter[] {
    const alike = (byShortHost.get(shortHostOf(host)) ?? []).map(({ exporter }) => exporter);
    const exact = alike.filter(({ hosts }) => hosts.includes(host));
    const fits = (other: string) => shortHostOf(other) !== shortHostOf(host) || mayBeSameHost(other, host);
    return exact.length > 0 && host !== shortHostOf(host) ? exact : alike.filter(({ hosts }) => hosts.every(fits));
  }

  /** Of several, those that share the most labels with the broker. */
  function choose(broker: BrokerTarget, candidates: readonly Exporter[]): MachineMatch {
    const likeness = ({ labels }: Exporter) =>
      Object.keys(labels).filter((name) => labels[name] === broker.labels[name]).length;
    const best = Math.max(...candidates.map(likeness));
    const likest = candidates.filter((exporter) => likeness(exporter) === best);
    const isTwin = (exporter: Exporter) => areOneMachine(exporter, likest[0]!);
    return likest.every(isTwin)
      ? { machine: likest }
      : { doubt: `it may run on any of ${likest.length} machines (${describe(likest)})` };
  }

  return (broker: BrokerTarget, hosts: readonly string[]): MachineMatch => {
    const { names, label } = settings;
    if (Object.hasOwn(names, broker.name)) {
      const name = names[broker.name]!;
      const exact = exporters.filter(({ labels }) => labels.instance === name);
      const candidates = exact.length > 0 ? exact : called(hostOf(name));
      return candidates.length > 0 ? choose(broker, candidates) : { doubt: `no machine is called ${name}` };
    }
    const pod = podOfBroker(broker);
    const isInPod = ({ labels }: Exporter) => labels.pod === pod?.name && labels.namespace === pod?.namespace;
    const clues: Array<{ candidates: Exporter[]; isSure?: boolean }> = label
      ? [{ candidates: exporters.filter(({ labels }) => labels[label] && labels[label] === broker.labels[label]) }]
      : [
          { candidates: pod ? exporters.filter(isInPod) : [] },
          ...hosts.map((host) => {
            const candidates = called(host);
            return { candidates, isSure: isGlobalName(host) && candidates.every((one) => one.hosts.includes(host)) };
          }),
        ];
    let doubt: string | undefined;
    for (const { candidates, isSure } of clues.filter((clue) => clue.candidates.length > 0)) {
      const fitting = candidates.filter(({ labels }) => !findConflict(broker.labels, labels));
      if (fitting.length > 0 || isSure) {
        return choose(broker, fitting.length > 0 ? fitting : candidates);
      }
      doubt ??= `${describe(candidates)} has another "${findConflict(broker.labels, candidates[0]!.labels)}" label`;
    }
    return { doubt };
  };
}
