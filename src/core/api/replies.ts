/** What routes answer. Null is unknown, never zero. Times are ISO 8601 unless their name ends in Ms. */
import { z } from 'zod';
import { outputObject, outputSchema } from '../base/output-schema';
import { problemSchema } from '../base/failure';
import { ROLES } from './roles';

export const errorReplySchema = outputSchema({ id: 'ErrorReply' }, () =>
  z
    .object({
      error: z.object({
        ...problemSchema.shape,
        field: z.string().optional().describe('With `bad-request`: such as "request.workload.topics".'),
      }),
    })
    .describe(
      [
        "The body of every reply from 400 up that comes from the runner. Grafana's own have `{ message }` or no body:",
        '403 for a role that its route refuses, 502 or 504 for a runner that it cannot reach.',
        '400 `bad-request`, `not-confirmed`, `bad-limit-file`.',
        '403 `bad-token`, `no-user`, `forbidden` (the role), `read-only`, `foreign-host`, `not-offered`.',
        '404 `not-found`, `unknown-cluster`, `unknown-run`, `unknown-limit`.',
        '409 the cluster or the run is in no state for it. 413 `too-large`. 422 the plan is refused, as with `over-cap`.',
        '424 Kafka, the metrics or the store failed. The message is always fit to show.',
      ].join(' '),
    ),
);
export type ErrorReply = z.infer<typeof errorReplySchema>;

export const healthSchema = outputObject({ id: 'Health' }, () => ({
  status: z.literal('ok'),
  version: z.string(),
}));

export const readinessSchema = outputObject(
  {
    id: 'Readiness',
    description:
      'It says nothing of the clusters or the store: a runner that reports their faults is at its most useful.',
  },
  () => ({
    status: z.enum(['starting', 'ready', 'stopping']),
  }),
);
export type Readiness = z.infer<typeof readinessSchema>;

export const PRODUCT = 'kafka-headroom';

export const meSchema = outputObject(
  {
    id: 'Me',
    description:
      'A connection test: 403 `bad-token` is a wrong token, and a reply without `product` or `error` a wrong address.',
  },
  () => ({
    product: z.literal(PRODUCT),
    version: z.string(),
    name: z.string().describe("Grafana's login, or the name of a script's token."),
    role: z.enum(ROLES),
    needsToken: z.boolean().describe('False on loopback without any token in the config. The API is then read-only.'),
    clusterCount: z.number(),
    problems: z.array(problemSchema).describe('Of the runner itself: its config, its certificate and its replicas.'),
  }),
);
export type Me = z.infer<typeof meSchema>;

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item).describe('Newest first.'),
    total: z.number(),
    page: z.number(),
    pageSize: z.number(),
  });
}
export type Page<Item> = z.infer<ReturnType<typeof pageOf<z.ZodType<Item>>>>;

export const downloadSchema = outputObject({ id: 'Download', description: 'Something to save as a file.' }, () => ({
  fileName: z.string(),
  text: z.string(),
}));
export type Download = z.infer<typeof downloadSchema>;
