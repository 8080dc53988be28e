import path from 'node:path';
import { type Layout, nodePaths, type NodePorts } from './layout';
import { nodeProperties } from './node-properties';
import { LOOPBACK } from './ports';
import { formatProperties } from './properties';
import { metaProperties } from './storage';
import type { NodePlan } from './supervisor/messages';

/** With the optimizing compiler, throughput climbs for a minute; with the first tier alone it settles in seconds. */
const JVM_FLAGS = ['-Xms128m', '-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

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
    name: `Node ${node.id}`,
    dataDir,
    logFile,
    dataTemplate: node.controller ? installation.controllerTemplate : undefined,
    files: {
      [configFile]: formatProperties(nodeProperties(layout, node)),
      [path.join(dataDir, 'meta.properties')]: metaProperties(layout.clusterId, node.id),
    },
    program: 'java',
    args: [
      ...JVM_FLAGS,
      ...installation.startupFlags,
      ...tidyJvmFlags(folder),
      ...(node.exporter ? exporterFlags : []),
      ...settings.jvmArgs,
      ...['-cp', [installation.classPath, ...settings.plugins].join(path.delimiter), 'kafka.Kafka', configFile],
    ],
    proxy: node.broker &&
      settings.caps && { ...node.broker, capBytesPerSecond: settings.caps[node.id - 1] ?? null, burst: settings.burst },
  };
}

/** Keeps all that a JVM writes, unpacked codec libraries included, inside the lab's folder, and its log short. */
export function tidyJvmFlags(folder: string): string[] {
  return ['-XX:-UsePerfData', `-Djava.io.tmpdir=${folder}`, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn'];
}
