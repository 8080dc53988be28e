/** A stretch of history that is checked by itself, so that it can be kept. It does not know what came before or after. */
import type { Problem } from '../../base/failure';
import type { Steps } from '../../base/steps';
import { resourcesOf } from '../../capacity/broker-resources';
import type { BrokerFacts, Capacities } from '../../capacity/hardware';
import {
  type BrokerHistory,
  type Columns,
  type KeptMeasure,
  PRESENCE,
  SIGNS,
} from '../../capacity/history/cluster-history';
import { MEASURES } from '../../capacity/load';
import type { KnownKinds } from '../../metrics/checks/series-kinds';
import type { Span } from '../../metrics/isr-share';
import { findMixedClusters } from '../../metrics/mixed-clusters';
import { byName, identifyNodes, type KafkaNode, lastSampleMs } from '../../metrics/nodes';
import { podOf } from '../../metrics/past-brokers';
import { checkedStretches, teachKinds } from '../../metrics/past/checked-stretches';
import { type Grid, readSteps, stepAt, type StepReadings, unknownColumn } from '../../metrics/past/step-readings';
import { areThreadsNew, isOfBroker, networkBusyRatio } from '../../metrics/resource-measures';
import type { RawSample, Sample } from '../../metrics/sample';
import type { ScrapeTarget } from '../../metrics/sample-buffer';
import type { Measure } from '../../metrics/summarize';
import type { WatchSettings } from '../evidence/settings';

/** A target's samples as Prometheus gave them, oldest first, from some steps before the piece to some after it. */
export interface PastTarget extends Pick<ScrapeTarget, 'name' | 'labels'> {
  samples: readonly RawSample[];
}

/** Where it has no samples at all it is `absent`, since only the whole history can tell why. */
export interface PieceBroker extends BrokerHistory {
  pod: string | undefined;
  /** When the process of its first sample had started, if it tells. */
  bornMs: number | undefined;
}

export interface Piece extends Grid {
  brokers: PieceBroker[];
  /** The steps in which the topics of a load test took in traffic. */
  loadTests?: Span[];
}

/** What sources other than its own metrics show of a broker in a step. */
export type FactsAt = (step: number) => readonly BrokerFacts[];

type Settings = Pick<WatchSettings, 'combined' | 'hardware' | 'metrics'>;

interface ReadTarget extends ScrapeTarget {
  raw: readonly RawSample[];
  stretches: ReadonlyArray<readonly Sample[]>;
}

function areSame(a: Capacities | undefined, b: Capacities): boolean {
  for (const name in b) {
    if (a?.[name as keyof Capacities]?.value !== b[name as keyof Capacities]?.value) {
      return false;
    }
  }
  return true;
}

/** Of a broker that is scraped twice, the first target that has a step gives it. */
function brokerOf(node: KafkaNode, grid: Grid, { combined, hardware }: Settings, factsAt: FactsAt): PieceBroker {
  const targets = node.targets as readonly ReadTarget[];
  const twins = targets.map(({ stretches }) => readSteps(stretches, grid, { combined, allowSmoothed: true }));
  const bornSeconds = node.samples[0]?.values.processStartSeconds;
  const broker: PieceBroker = {
    name: node.name,
    pod: podOf((targets.find(({ name }) => name === node.name) ?? targets[0]!).labels),
    bornMs: bornSeconds && bornSeconds * 1000,
    presence: new Uint8Array(grid.steps),
    ...{ columns: {}, versions: [], capacities: [] },
  };
  const { presence, columns, versions } = broker;
  // A step that has samples at both ends and no figures had samples that cannot be believed.
  for (const { raw } of targets) {
    raw.slice(1).forEach(({ atMs }, before) => {
      const step = stepAt(grid, atMs - grid.stepMs / 2);
      presence[step] = atMs - raw[before]!.atMs < 1.5 * grid.stepMs ? PRESENCE.unseen : PRESENCE.absent;
    });
  }
  let [twin, step]: [StepReadings | undefined, number] = [undefined, 0];
  const readColumn = (measure: Measure) => {
    const value = twin?.columns[measure]?.[step];
    const { naming = '', findings } = twin?.samples[step] ?? {};
    return value! >= 0 && isOfBroker(measure, naming, findings?.known) ? value! : null;
  };
  const readThreads = () => (areThreadsNew(twin!.samples[step]!) ? null : networkBusyRatio(readColumn));
  const read = (measure: Measure) => (measure === 'networkBusyRatio' ? readThreads() : readColumn(measure));
  const keep = (measure: keyof typeof columns, value: number | null | undefined) => {
    if (value !== undefined && value !== null) {
      (columns[measure] ??= unknownColumn(grid.steps))[step] = value;
    }
  };
  for (; step < grid.steps; step++) {
    twin = twins.find(({ samples }) => samples[step]);
    if (twin) {
      presence[step] = PRESENCE.up;
      const { load, capacities } = resourcesOf(read, factsAt(step), hardware);
      MEASURES.forEach(({ measure }) => keep(measure, load[measure]));
      // Kafka's histogram keeps its last reading when writes stop.
      SIGNS.forEach((sign) => keep(sign, sign === 'produceP99Ms' && load.bytesIn === 0 ? null : read(sign)));
      const version = twin.samples[step]!.kafkaVersion;
      if (version && version !== versions.at(-1)?.version) {
        versions.push({ step, version });
      }
      if (!areSame(broker.capacities.at(-1)?.capacities, capacities)) {
        broker.capacities.push({ step, capacities });
      }
    }
    if (twins.some(({ starts }) => starts.has(step))) {
      presence[step] = PRESENCE.started;
    }
  }
  return broker;
}

/** Only nodes that report at one time can be two clusters. Labels that change over the years are no sign of that. */
function findMixed(nodes: readonly KafkaNode[], { stepMs }: Grid, { metrics }: Settings): Problem | null {
  const lastMs = Math.max(...nodes.map(lastSampleMs));
  const together = nodes.filter((node) => lastSampleMs(node) > lastMs - stepMs && node.samples.length > 2);
  return findMixedClusters(together, metrics.prometheus?.clusterLabels ?? []);
}

/** Or why these samples cannot be one cluster's history. */
export function* pieceOf(
  all: readonly PastTarget[],
  grid: Grid,
  settings: Settings,
  factsOf: (node: KafkaNode) => FactsAt = () => () => [],
): Steps<Piece | Problem> {
  const knownKinds: KnownKinds = new Map();
  all.slice(0, 3).forEach(({ samples }) => teachKinds(samples, knownKinds));
  const targets: ReadTarget[] = [];
  for (const { name, labels, samples: raw } of all.toSorted(byName)) {
    const stretches = checkedStretches(raw, knownKinds);
    // A broker whose every sample is in doubt is still a broker.
    const samples = stretches.length > 0 ? stretches.flat() : raw;
    targets.push({ name, labels, samples, failure: null, raw, stretches });
    yield;
  }
  const nodes = identifyNodes(targets);
  yield;
  const mixed = findMixed(nodes, grid, settings);
  if (mixed) {
    return mixed;
  }
  const brokers: PieceBroker[] = [];
  for (const node of nodes.filter(({ role }) => role === 'broker')) {
    brokers.push(brokerOf(node, grid, settings, factsOf(node)));
    yield;
  }
  return { ...grid, brokers: brokers.filter(({ presence }) => presence.some(Boolean)) };
}

/** With copies of only these columns, so that the memory of the others is freed. */
export function keepColumns(piece: Piece, measures: readonly KeptMeasure[]): Piece {
  const brokers = piece.brokers.map((broker) => {
    const columns: Columns = {};
    measures
      .filter((measure) => broker.columns[measure])
      .forEach((measure) => (columns[measure] = broker.columns[measure]!.slice()));
    return { ...broker, presence: broker.presence.slice(), columns };
  });
  return { ...piece, brokers };
}
