// Where a lab's nodes listen, and where their files lie.
import path from 'node:path';
import type { Installation } from './install/installation';
import type { LabSettings } from './options';
import type { Credentials } from './secured/credentials';
import { SECURED_LISTENERS, type SecuredPorts } from './secured/listeners';

const CONTROLLER_ID = 100;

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
