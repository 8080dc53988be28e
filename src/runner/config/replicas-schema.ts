import { z } from 'zod';
import { httpUrl, type PathSchema } from './values';

const MOST_REPLICAS = 5;

const isOrigin = (text: string) => !URL.canParse(text) || new URL(text).href === `${new URL(text).origin}/`;

/** The config's `replicas`. It is the same on each, since a runner finds out by itself which address is its own. */
export function replicasSchema(path: PathSchema) {
  return z.strictObject({
    urls: z
      .array(
        httpUrl
          .refine(isOrigin, 'must be only a scheme, a host and a port, such as https://runner-0:9464')
          .transform((text) => new URL(text).origin),
      )
      .refine((urls) => urls.length >= 2 && urls.length <= MOST_REPLICAS, `must list 2 to ${MOST_REPLICAS} runners`)
      .refine((urls) => new Set(urls).size === urls.length, 'must list each runner once')
      .describe(
        `The address of every runner, this one included, such as https://runner-0:9464. From 2 to ${MOST_REPLICAS}. Not that of a load balancer.`,
      ),
    caFile: path
      .optional()
      .describe("The authority that signed the runners' certificates, as PEM. By default, the public ones."),
    serverName: z
      .string()
      .regex(/^[a-z][\w.-]*$/i, 'must be a host name')
      .optional()
      .describe("The name that the runners' certificates must have. By default, the host of each address."),
  });
}
