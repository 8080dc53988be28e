/**
 * What replicas say to each other. Each only ever takes records from the addresses in its own config: a caller can read
 * them, or ask to be called, and can put none in.
 */
import { createHash, createHmac } from 'node:crypto';
import { z } from 'zod';
import { offerSchema } from '../config/offers';
import type { Config } from '../config/schema';

/** Outside the API, so Grafana's proxy cannot reach them. */
export const REPLICA_PATHS = { changes: '/replica/changes', past: '/replica/past', notice: '/replica/notice' } as const;

/** With the replicas' token, it names the caller of a request that is passed on. */
export const CALLER_HEADER = 'x-kafka-headroom-caller';

/** Derived, so that there is no further secret to deploy, and Grafana's proxy never sends it. */
export const replicaTokenOf = (apiToken: string) => createHmac('sha256', apiToken).update('replica').digest('hex');

/** How a runner stands. Every release must be able to read it, so it only ever gains optional fields. */
const standingSchema = z.object({
  /** Of the process. */
  id: z.string(),
  /** Since when it could conduct without a break, on its own clock. Null while it starts, stops or has no store. */
  ableSinceMs: z.number().nullable(),
  wallClockMs: z.number(),
  /** Records are copied only between equal ones. */
  databaseVersion: z.number(),
  clustersDigest: z.string(),
  offers: z.array(offerSchema),
  problems: z.array(z.object({ code: z.string(), message: z.string() })),
});
export type Standing = z.infer<typeof standingSchema>;

/** `outline` is left out while the asker has no store. */
export const changesQuestionSchema = z.object({
  id: z.string(),
  databaseVersion: z.number(),
  outline: z.unknown().optional(),
});
export const changesAnswerSchema = z.object({ standing: standingSchema, changes: z.unknown().optional() });
export const pastQuestionSchema = z.object({ cluster: z.string(), historyFromMs: z.number() });

/** Of what decides the answers. Addresses, paths and secrets may differ between machines. */
export function clustersDigestOf({ clusters }: Config): string {
  const judged = [...clusters.values()]
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, allowLoadTests, limit, thresholds, watch, hardware, expectedBrokers, labels }) => [
      [name, allowLoadTests, limit && ('from' in limit ? limit.from : true)],
      [thresholds, watch, hardware, expectedBrokers, labels],
    ]);
  return createHash('sha256').update(JSON.stringify(judged)).digest('hex').slice(0, 16);
}

/**
 * The one that has been able to for longest, so a runner that comes back takes nothing over. Both compare the same two
 * numbers, so they agree even if their clocks do not. Undefined if none is able.
 */
export function conductorAmong<One extends Pick<Standing, 'id' | 'ableSinceMs'>>(
  runners: readonly One[],
): One | undefined {
  return runners
    .filter(({ ableSinceMs }) => ableSinceMs !== null)
    .sort((a, b) => a.ableSinceMs! - b.ableSinceMs! || (a.id < b.id ? -1 : 1))[0];
}
