import path from 'node:path';
import type { LabSettings } from './options';
import { LOOPBACK } from './ports';
import { formatProperties, type Properties } from './properties';
import { AUTHORIZER, type Credentials, SECURED_LISTENERS, type SecuredPorts, withSecuredListeners } from './secured';
import { metaProperties } from './storage';
import type { NodePlan } from './supervisor/messages';

const CONTROLLER_ID = 100;

/** With the optimizing compiler, throughput climbs for a minute; with the first tier alone it settles in seconds. */
const JVM_FLAGS = ['-Xms128m', '-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/** Small and quick to react, so that several brokers fit on two cores and trials can last seconds. */
const BROKER_DEFAULTS: Properties = {
  'num.io.threads': 1,
  'num.network.threads': 1,
  'replica.lag.time.max.ms': 3000,
  'broker.heartbeat.interval.ms': 500,
  'offsets.topic.num.partitions': 3,
  'group.initial.rebalance.delay.ms': 0,
  'log.cleaner.dedupe.buffer.size': 8_388_608,
  'log.retention.check.interval.ms': 2000,
  'log.initial.task.delay.ms': 1000,
  'log.segment.delete.delay.ms': 1000,
  'transaction.state.log.min.isr': 1,
};

export interface Installation {
  classPath: string;
  exporterJar: string;
  controllerTemplate: string;
  /** Flags that shorten start-up and change nothing after it. */
  startupFlags: string[];
}

export interface NodePorts {
  id: number;
  /** Where the broker listens, and where clients reach it. They differ when a proxy stands between. */
  broker?: { listening: number; advertised: number };
  secured?: SecuredPorts;
  controller?: number;
  exporter?: number;
}

export async function assignPorts(settings: LabSettings, pickPort: () => Promise<number>): Promise<NodePorts[]> {
  const nodes: NodePorts[] = [];
  if (!settings.combined) {
    const exporter = settings.controllerExporter ? await pickPort() : undefined;
    nodes.push({ id: CONTROLLER_ID, controller: await pickPort(), exporter });
  }
  for (let id = 1; id <= settings.brokers; id++) {
    const listening = await pickPort();
    const secured: SecuredPorts = [];
    for (const listener of settings.secured ? SECURED_LISTENERS : []) {
      secured.push([listener, await pickPort()]);
    }
    nodes.push({
      id,
      broker: { listening, advertised: settings.caps ? await pickPort() : listening },
      secured,
      controller: settings.combined ? await pickPort() : undefined,
      exporter: await pickPort(),
    });
  }
  return nodes;
}

export interface Layout {
  clusterId: string;
  folder: string;
  settings: LabSettings;
  installation: Installation;
  nodes: NodePorts[];
  /** Of a secured lab. */
  credentials?: Credentials;
}

export function nodePaths(folder: string, id: number) {
  const inNode = (name: string) => path.join(folder, `node-${id}`, name);
  return { dataDir: inNode('data'), configFile: inNode('server.properties'), logFile: inNode('server.log') };
}

/** Everything that the supervisor needs to run one node. */
export function planNode(layout: Layout, node: NodePorts): NodePlan {
  const { installation, settings, folder } = layout;
  const { dataDir, configFile, logFile } = nodePaths(folder, node.id);
  const exporterFlags = [
    `-javaagent:${installation.exporterJar}=${LOOPBACK}:${node.exporter}:${settings.exporterRules}`,
    // Without this, Nagle's algorithm holds back the end of every scrape for 40 ms.
    '-Dsun.net.httpserver.nodelay=true',
  ];
  return {
    id: node.id,
    dataDir,
    logFile,
    dataTemplate: node.controller ? installation.controllerTemplate : undefined,
    files: {
      [configFile]: formatProperties(nodeProperties(layout, node)),
      [path.join(dataDir, 'meta.properties')]: metaProperties(layout.clusterId, node.id),
    },
    javaArgs: [
      ...JVM_FLAGS,
      ...installation.startupFlags,
      ...tidyJvmFlags(folder),
      ...(node.exporter ? exporterFlags : []),
      ...settings.jvmArgs,
      ...['-cp', installation.classPath, 'kafka.Kafka', configFile],
    ],
    proxy: node.broker && settings.caps && { ...node.broker, capBytesPerSecond: settings.caps[node.id - 1] ?? null },
  };
}

/** Keeps all that a JVM writes, unpacked codec libraries included, inside the lab's folder, and its log short. */
export function tidyJvmFlags(folder: string): string[] {
  return ['-XX:-UsePerfData', `-Djava.io.tmpdir=${folder}`, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn'];
}

function nodeProperties(layout: Layout, { id, broker, secured = [], controller }: NodePorts): Properties {
  const { nodes, settings, folder, credentials } = layout;
  const voters = nodes.filter((node) => node.controller).map((node) => `${node.id}@${LOOPBACK}:${node.controller}`);
  const listeners = [
    broker && `PLAINTEXT://${LOOPBACK}:${broker.listening}`,
    controller && `CONTROLLER://${LOOPBACK}:${controller}`,
  ];
  const common = {
    'node.id': id,
    'process.roles': [broker && 'broker', controller && 'controller'].filter(Boolean).join(','),
    listeners: listeners.filter(Boolean).join(','),
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'controller.listener.names': 'CONTROLLER',
    'controller.quorum.voters': voters.join(','),
    'log.dirs': nodePaths(folder, id).dataDir,
    ...(settings.authorizer && AUTHORIZER),
  };
  if (!broker) {
    // Some broker settings are applied by the controller: topic defaults, deletion and authorization among them.
    return { 'num.io.threads': 1, 'num.network.threads': 1, ...settings.brokerSettings, ...common };
  }
  const replicationFactor = Math.min(3, settings.brokers);
  const plain = {
    ...common,
    ...BROKER_DEFAULTS,
    // Followers use the advertised address too, so replication passes through the cap.
    'advertised.listeners': `PLAINTEXT://${LOOPBACK}:${broker.advertised}`,
    'offsets.topic.replication.factor': replicationFactor,
    'transaction.state.log.replication.factor': replicationFactor,
  };
  return { ...(credentials ? withSecuredListeners(plain, secured, credentials) : plain), ...settings.brokerSettings };
}
