import { z } from 'zod';
import { thresholdsSchema } from '../../core/capacity/congestion';
import { apiSchema } from './api-schema';
import { capsSchema } from './caps-schema';
import { prometheusServerSchema } from './metrics-schema';
import { replicasSchema } from './replicas-schema';
import { retestSchema } from './retest-schema';
import { httpUrl, type PathSchema, pathSchema } from './values';
import { clusterWatchShape } from './watch-schema';
import { workersSchema } from './workers-schema';

export const nameSchema = z
  .string()
  .regex(/^(?!\.\.?$)\P{C}{1,100}$/u, 'must be a name of 1 to 100 printable characters');

const addressSchema = z.string().refine((address) => {
  const port = Number(/^[^\s:/,@]+:(\d+)$/.exec(address)?.[1]);
  return port >= 1 && port <= 65_535;
}, 'must be host:port, such as kafka-1:9092');

/** A list, or the comma-separated text that Kafka's own `bootstrap.servers` takes. */
const bootstrapSchema = z
  .union([z.array(z.string()), z.string()])
  .transform((value) => (typeof value === 'string' ? value.split(',').map((address) => address.trim()) : value))
  .pipe(z.array(addressSchema).min(1));

function limitSourceSchema(path: PathSchema) {
  return z
    .strictObject({
      from: z.string().optional().describe('The cluster whose limit applies here too.'),
      file: path.optional().describe('A limit file, as "limits export" writes it or typed in.'),
    })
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

export function clusterSchema(path: PathSchema) {
  return z.strictObject({
    bootstrap: bootstrapSchema
      .optional()
      .describe(
        'Brokers as host:port, in a list or separated by commas. Load tests need it. Watching works without it, but then knows nothing of partitions, racks and controllers.',
      ),
    clientProperties: path
      .optional()
      .describe('A Kafka client.properties file, for TLS and SASL. By default, plaintext.'),
    allowLoadTests: z
      .string('must be the id that the Kafka cluster reports')
      .trim()
      .optional()
      .describe(
        'The cluster id that Kafka reports. Only with it may the cluster be loaded until it congests. The refusal without it gives the line to add. Taking it out stops a running test.',
      ),
    limit: limitSourceSchema(path).optional().describe('Where its limit comes from. By default, its own searches.'),
    thresholds: thresholdsSchema
      .prefault({})
      .describe('What counts as congested or near the limit. Shares are written from 0 to 1.'),
    caps: capsSchema.prefault({}).describe('What no run may pass. A run keeps the caps that it began with.'),
    workers: workersSchema(path).prefault({}).describe('Who generates its load.'),
    retest: retestSchema
      .optional()
      .describe('A schedule on which serve searches for the limit again. By default, it never does.'),
    ...clusterWatchShape(path),
  });
}

export type ClusterConfig = z.output<ReturnType<typeof clusterSchema>> & {
  name: string;
  /** Why it cannot be reached: one of its variables is not set. */
  unusable?: string;
};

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

function clustersSchema(path: PathSchema) {
  return z.record(nameSchema, clusterSchema(path)).transform((entries, context) => {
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
        // Each of these messages may list every cluster.
        break;
      }
    }
    return clusters;
  });
}

/** The schema of a config file that lies in `folder`. Its paths come out absolute, and `notePath` is told of each. */
export function configSchema(folder: string, notePath?: (path: string) => void) {
  const path = pathSchema(folder, notePath);
  const history = z.strictObject({
    prometheus: prometheusServerSchema(path)
      .optional()
      .describe("A server that keeps the brokers' series for longer, or else the runner's."),
  });
  return z
    .strictObject({
      dataDir: path
        .prefault('./data')
        .describe(
          'The folder of the database, on a local disk. Like every path, it is relative to this file. By default, ./data. A change needs a restart.',
        ),
      clusters: clustersSchema(path).describe(
        'Kafka clusters, by the names that commands, pages and alerts use. A name has 1 to 100 printable characters.',
      ),
      api: apiSchema(path).prefault({}).describe('Who may call the API, how often, and over what connection.'),
      replicas: replicasSchema(path)
        .optional()
        .describe('Runners that watch the same clusters and stand in for each other. By default, there is one runner.'),
      history: history.default({}).describe("Where history is read from, in place of each cluster's own source."),
      grafanaUrl: httpUrl.optional().describe("Grafana's address, for the links in alerts."),
      runbookUrl: httpUrl.optional().describe('The address of your runbook, for the links in alerts.'),
    })
    .superRefine(({ api, replicas }, context) => {
      const refuse = (message: string) => context.addIssue({ code: 'custom', message, path: ['replicas'] });
      if (replicas && api.token === undefined && api.tokenFile === undefined) {
        refuse('needs api.token or api.tokenFile, the same on each runner. By that they know each other');
      }
      if (api.tls && replicas?.urls.some((url) => url.startsWith('http:'))) {
        refuse('needs https:// addresses, since api.tls is set');
      }
    });
}

export type Config = Omit<z.output<ReturnType<typeof configSchema>>, 'dataDir'> & {
  /** The file, or in words where its clusters were found. */
  path: string;
  /** Null for clusters that were found without a file. Nothing is then read from or written to a disk. */
  dataDir: string | null;
  /** It came through a pipe, which can be read only once. */
  isPiped?: boolean;
  /** The files that it names. */
  files?: string[];
  /** Why `serve` cannot use it: `api` or `replicas` holds a stand-in for a variable that is not set. */
  unservable?: string;
};

export type FileConfig = Config & { dataDir: string };
