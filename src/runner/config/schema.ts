import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { thresholdsSchema } from '../../core/congestion';
import { bytesPerSecondSchema, bytesSchema, secondsSchema } from './quantities';
import { retestSchema } from './retest-schema';
import { clusterWatchShape, topLevelWatchShape } from './watch-schema';
import { workersSchema } from './workers-schema';

export const nameSchema = z
  .string()
  .regex(/^(?!\.\.?$)\P{C}{1,100}$/u, 'must be a name of 1 to 100 printable characters');

const addressSchema = z.string().refine((address) => {
  const port = Number(/^[^\s:/,@]+:(\d+)$/.exec(address)?.[1]);
  return port >= 1 && port <= 65_535;
}, 'must be host:port, such as kafka-1:9092');

/** A list, or the comma-separated text that Kafka's own `bootstrap.servers` takes. */
const bootstrapSchema = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',').map((address) => address.trim()) : value),
  z.array(addressSchema).min(1),
);

const positive = z.number().positive();

const capsSchema = z
  .strictObject({
    rate: bytesPerSecondSchema.pipe(positive).prefault('10GB/s'),
    duration: secondsSchema.pipe(positive).prefault('24h'),
    diskPerBroker: bytesSchema.pipe(positive).optional(),
    foreignTraffic: bytesPerSecondSchema.prefault('100kB/s'),
    generatorLink: bytesPerSecondSchema.pipe(positive).optional(),
  })
  .transform((caps): Caps => ({
    bytesPerSecond: caps.rate,
    seconds: caps.duration,
    diskBytesPerBroker: caps.diskPerBroker,
    foreignBytesPerSecond: caps.foreignTraffic,
    linkBytesPerSecond: caps.generatorLink,
  }));

/** Elsewhere a key without a value counts as left out. A cap left blank must not fall back on a generous default. */
function blanksAsNull(caps: unknown): unknown {
  return caps instanceof Object && !Array.isArray(caps)
    ? Object.fromEntries(Object.entries(caps).map(([key, value]) => [key, value ?? null]))
    : caps;
}

/** What no run on a cluster may pass. */
interface Caps {
  /** For the whole cluster. */
  bytesPerSecond: number;
  seconds: number;
  diskBytesPerBroker?: number;
  /** Traffic that is not ours, for the whole cluster. */
  foreignBytesPerSecond: number;
  /** What the generator's network link carries in each direction. */
  linkBytesPerSecond?: number;
}

function pathSchema(folder: string) {
  return z
    .string()
    .min(1)
    .transform((path) => (path.startsWith('~/') ? resolve(homedir(), path.slice(2)) : resolve(folder, path)));
}

function limitSourceSchema(folder: string) {
  return z
    .strictObject({ from: z.string().optional(), file: pathSchema(folder).optional() })
    .transform(({ from, file }, context): { from: string } | { file: string } => {
      if (from !== undefined && file === undefined) {
        return { from };
      }
      if (file !== undefined && from === undefined) {
        return { file };
      }
      context.addIssue({ code: 'custom', message: 'needs either "from" (a cluster) or "file", and not both' });
      return z.NEVER;
    });
}

function clusterSchema(folder: string) {
  return z.strictObject({
    bootstrap: bootstrapSchema.optional(),
    clientProperties: pathSchema(folder).optional(),
    allowLoadTests: z.string('must be the id that the Kafka cluster reports').trim().optional(),
    limit: limitSourceSchema(folder).optional(),
    thresholds: thresholdsSchema.prefault({}),
    caps: z.preprocess(blanksAsNull, capsSchema).prefault({}),
    workers: workersSchema(pathSchema(folder)).prefault({}),
    retest: retestSchema.optional(),
    ...clusterWatchShape(pathSchema(folder)),
  });
}

export type ClusterConfig = z.output<ReturnType<typeof clusterSchema>> & { name: string };

function limitSourceProblem(clusters: Map<string, ClusterConfig>, cluster: ClusterConfig): string | undefined {
  const visited = new Set<ClusterConfig>();
  for (let link = cluster; link.limit !== undefined && 'from' in link.limit && !visited.has(link);) {
    visited.add(link);
    const next = clusters.get(link.limit.from);
    if (next === undefined) {
      // A broken link further on is reported at its own line.
      const names = [...clusters.keys()].join(', ');
      return link === cluster ? `names "${link.limit.from}", which is not one of the clusters: ${names}` : undefined;
    }
    if (next === cluster) {
      return `goes in a circle: ${[...visited, cluster].map(({ name }) => name).join(' → ')}`;
    }
    link = next;
  }
  return undefined;
}

function clustersSchema(folder: string) {
  return z.record(nameSchema, clusterSchema(folder)).transform((entries, context) => {
    const clusters = new Map<string, ClusterConfig>(
      Object.entries(entries).map(([name, cluster]) => [name, { name, ...cluster }]),
    );
    if (clusters.size === 0) {
      context.addIssue({ code: 'custom', message: 'must name at least one cluster' });
    }
    for (const cluster of clusters.values()) {
      if (cluster.retest && (!cluster.bootstrap || cluster.allowLoadTests === undefined)) {
        const message = 'loads the cluster, so it needs "bootstrap" and "allowLoadTests"';
        context.addIssue({ code: 'custom', message, path: [cluster.name, 'retest'] });
      }
      if (cluster.clientProperties && !cluster.bootstrap) {
        const message = 'needs "bootstrap" beside it: bootstrap.servers is not read from the file';
        context.addIssue({ code: 'custom', message, path: [cluster.name, 'clientProperties'] });
      }
      const message = limitSourceProblem(clusters, cluster);
      if (message !== undefined) {
        context.addIssue({ code: 'custom', message, path: [cluster.name, 'limit', 'from'] });
      }
    }
    return clusters;
  });
}

/** The schema of a config file that lies in `folder`. Its paths come out absolute. */
export function configSchema(folder: string) {
  return z.strictObject({
    dataDir: pathSchema(folder).prefault('./data'),
    clusters: clustersSchema(folder),
    ...topLevelWatchShape(pathSchema(folder)),
  });
}

export type Config = z.output<ReturnType<typeof configSchema>> & { path: string };
