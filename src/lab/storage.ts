import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { cachedFolder } from './cache';
import { formatProperties } from './properties';
import { runOrThrow } from './run-program';

/** Kafka's form of an id: 16 bytes in base64url. It never starts with a dash, which would read as a flag. */
export function randomKafkaId(): string {
  const id = randomBytes(16).toString('base64url');
  return id.startsWith('-') ? randomKafkaId() : id;
}

/** The file that ties a data folder to its cluster and node. It is all that formatting gives a plain broker. */
export function metaProperties(clusterId: string, nodeId: number): string {
  return formatProperties({ version: 1, 'cluster.id': clusterId, 'node.id': nodeId, 'directory.id': randomKafkaId() });
}

/**
 * A controller's data folder as Kafka's storage tool formats it, less `meta.properties`. The rest holds only the
 * version's feature levels, so it is made once and copied, which spares every lab a JVM start for each node.
 */
export async function controllerTemplate(version: string, classPath: string, signal?: AbortSignal): Promise<string> {
  const folder = await cachedFolder(`controller-template-${version}`, async (draft) => {
    const config = path.join(draft, 'controller.properties');
    const properties = {
      'process.roles': 'controller',
      'node.id': 1,
      listeners: 'CONTROLLER://127.0.0.1:9093',
      'controller.listener.names': 'CONTROLLER',
      'controller.quorum.voters': '1@127.0.0.1:9093',
      'log.dirs': path.join(draft, 'data'),
    };
    await writeFile(config, formatProperties(properties));
    const args = ['-cp', classPath, 'kafka.tools.StorageTool', 'format', '-t', randomKafkaId(), '-c', config];
    await runOrThrow(`Kafka ${version} could not format a data folder.`, 'java', args, { signal });
    await rm(config);
    await rm(path.join(draft, 'data', 'meta.properties'));
  });
  return path.join(folder, 'data');
}
