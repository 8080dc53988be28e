import { z } from 'zod';

const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });

/** The keys of a cluster that say how it is watched. */
export const clusterWatchShape = {
  metrics: z.strictObject({ exporters: z.array(httpUrl).min(1) }),
};

/** The top-level keys for serving and alerts. */
export const topLevelWatchShape = {};
