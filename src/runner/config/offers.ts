/** Whether a cluster may be loaded is said by the file as it is now, even where the rest of it cannot be used. */
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { readConfigYaml } from './load';
import { type ClusterConfig, clusterSchema, type Config } from './schema';
import { pathSchema } from './values';

export const offerSchema = z.object({
  cluster: z.string(),
  /** Of the Kafka cluster. */
  id: z.string(),
  /** False while the file has other keys for the cluster than are in force, such as lower caps. */
  isInForce: z.boolean(),
});
export type Offer = z.infer<typeof offerSchema>;

const entriesSchema = z.object({ clusters: z.record(z.string(), z.unknown()) });
const offeringSchema = z.object({
  bootstrap: z.union([z.string(), z.array(z.unknown())]),
  allowLoadTests: z.string().trim(),
});

export function offersOf({ clusters }: Config): Offer[] {
  return [...clusters.values()].flatMap(({ name, bootstrap, allowLoadTests: id }) =>
    bootstrap && id ? { cluster: name, id, isInForce: true } : [],
  );
}

export const findOffer = (offers: readonly Offer[], { name, allowLoadTests }: ClusterConfig) =>
  offers.find(({ cluster, id }) => cluster === name && id === allowLoadTests);

function entriesIn(path: string): Record<string, unknown> {
  try {
    return entriesSchema.parse(readConfigYaml(path).value).clusters;
  } catch {
    // A file that is gone, or is not YAML, may be one in which somebody has tried to take an offer back.
    return {};
  }
}

/** Those offers of a config that its file can be seen to make still. */
export function offersLeft(config: Config): Offer[] {
  const entries = entriesIn(config.path);
  const schema = clusterSchema(pathSchema(dirname(config.path)));
  return offersOf(config).flatMap(({ cluster, id }) => {
    const entry = entries[cluster];
    const isInForce = isDeepStrictEqual(
      { name: cluster, ...schema.safeParse(entry).data },
      config.clusters.get(cluster),
    );
    return offeringSchema.safeParse(entry).data?.allowLoadTests === id ? { cluster, id, isInForce } : [];
  });
}
