import { z } from 'zod';
import { ROLES } from '../../core/api/roles';
import { choiceOf } from '../../core/base/choice';
import { notBoth, type PathSchema, tokenSchema } from './values';

/** An open page asks about twice a second, so this is a hundred screens under one login. */
const DEFAULT_REQUESTS_PER_SECOND = 200;

const scriptName = z.string().regex(/^[\w.-]{1,100}$/, 'must be a name of letters, digits, _ . and -');

/** The config's `api`: who may call `serve`, and how often. */
export function apiSchema(path: PathSchema) {
  const tokenShape = (whose: string) => ({
    token: tokenSchema.optional().describe(`${whose} token, best given as \${NAME}.`),
    tokenFile: path.optional().describe(`${whose} token, in a file.`),
  });
  const script = z
    .strictObject({
      role: choiceOf(ROLES).describe(
        'What the script may do: a Viewer reads, an Editor also runs tests, and an Admin also changes limits.',
      ),
      ...tokenShape("This script's"),
    })
    .check(notBoth('token', 'tokenFile'))
    .refine((entry) => entry.token ?? entry.tokenFile, 'needs either token or tokenFile');
  return z
    .strictObject({
      ...tokenShape("Grafana's"),
      scripts: z
        .record(scriptName, script)
        .default({})
        .describe('Other callers by name, each with a token and a role.'),
      tls: z
        .strictObject({
          certFile: path.describe('The certificate, as PEM, followed by any intermediate ones.'),
          keyFile: path.describe('Its private key, as PEM without a password.'),
        })
        .optional()
        .describe(
          'Serves the API, /metrics and the probes over HTTPS alone. By default, HTTP. A renewed certificate needs no restart, but adding or removing this key does.',
        ),
      requestsPerSecond: z
        .int()
        .min(1)
        .default(DEFAULT_REQUESTS_PER_SECOND)
        .describe(
          `The most requests that one Grafana user or one script may make in a second. By default, ${DEFAULT_REQUESTS_PER_SECOND}.`,
        ),
    })
    .check(notBoth('token', 'tokenFile'));
}
