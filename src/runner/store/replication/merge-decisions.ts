/**
 * Joins two runners' limits and events. Both reach the same result, whichever goes first, and nothing is dropped. While
 * only one of them writes, the other's lists are a beginning of its own, and no clock plays any part.
 */
import { z } from 'zod';

/** A `key` is the same on every runner that has the row. An id need not be, where both wrote while they were apart. */
const limitEntrySchema = z.object({
  key: z.string(),
  id: z.int().positive(),
  cluster: z.string(),
  createdAt: z.string(),
  foundBy: z.string().nullable(),
  isActive: z.boolean(),
});
export type LimitEntry = z.infer<typeof limitEntrySchema>;

const eventEntrySchema = z.object({
  key: z.string(),
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  cluster: z.string(),
  runId: z.string().nullable(),
  limitKey: z.string().nullable(),
  detail: z.string().nullable(),
});
export type EventEntry = z.infer<typeof eventEntrySchema>;

/** Both oldest first. The events say which limit is active, which are pending, and who vouched for one. */
export const decisionsSchema = z.object({ limits: z.array(limitEntrySchema), events: z.array(eventEntrySchema) });
export type Decisions = z.infer<typeof decisionsSchema>;

function longerFirst<Entry>(one: Entry[], other: Entry[]): [Entry[], Entry[]] {
  const isFirst =
    one.length === other.length ? JSON.stringify(one) <= JSON.stringify(other) : one.length > other.length;
  return isFirst ? [one, other] : [other, one];
}

/** The longer list keeps its ids, and what only the other has gets new ones. */
function mergeLimits(one: LimitEntry[], other: LimitEntry[]): LimitEntry[] {
  const [kept, joining] = longerFirst(one, other);
  const keys = new Set(kept.map(({ key }) => key));
  const nextId = (kept.at(-1)?.id ?? 0) + 1;
  return [...kept, ...joining.filter(({ key }) => !keys.has(key)).map((limit, at) => ({ ...limit, id: nextId + at }))];
}

/** What only the shorter list has goes in by its time, but never before anything that its writer had already seen. */
function mergeEvents(one: EventEntry[], other: EventEntry[]): EventEntry[] {
  const [kept, joining] = longerFirst(one, other);
  const places = new Map(kept.map(({ key }, place) => [key, place]));
  const merged: EventEntry[] = [];
  let next = 0;
  for (const event of joining) {
    const place = places.get(event.key);
    while (next < kept.length && (place === undefined ? kept[next]!.at <= event.at : next <= place)) {
      merged.push(kept[next++]!);
    }
    if (place === undefined) {
      merged.push(event);
    }
  }
  return [...merged, ...kept.slice(next)];
}

export function mergeDecisions(one: Decisions, other: Decisions): Decisions {
  const [limits, events] = [mergeLimits(one.limits, other.limits), mergeEvents(one.events, other.events)];
  // The last activation counts. A limit from before events were recorded has only its flag.
  const active = new Map(limits.filter(({ isActive }) => isActive).map(({ cluster, key }) => [cluster, key]));
  for (const { action, cluster, limitKey } of events) {
    if (action === 'activate' && limitKey !== null) {
      active.set(cluster, limitKey);
    }
  }
  return { limits: limits.map((limit) => ({ ...limit, isActive: active.get(limit.cluster) === limit.key })), events };
}
