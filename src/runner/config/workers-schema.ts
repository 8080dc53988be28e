import { z } from 'zod';
import { messageOf } from '../../core/failure';
import { LAUNCHER_NAMES, MOST_WORKERS } from '../../core/workers';
import { parseListenAddress } from './listen-address';
import { type PathSchema, scalarText, secondsSchema } from './quantities';

const count = z.int().min(1).max(MOST_WORKERS);

const listenSchema = z.string().transform((text, context) => {
  try {
    return parseListenAddress(text);
  } catch (error) {
    context.addIssue({ code: 'custom', message: `is not valid: ${messageOf(error)}` });
    return z.NEVER;
  }
});

const runnerAddressSchema = z.string().transform((text, context) => {
  const [, bracketed, plain, port] = /^(?:\[([\da-f:]+)\]|([\w.-]+))(?::([1-9]\d{0,4}))?$/i.exec(text.trim()) ?? [];
  const host = bracketed ?? plain;
  if (host === undefined || Number(port) > 65_535) {
    context.addIssue({ code: 'custom', message: 'must be a host or host:port, such as runner.example.com:9465' });
    return z.NEVER;
  }
  return { host, port: port === undefined ? undefined : Number(port) };
});

function sparkSchema(path: PathSchema) {
  return z.strictObject({
    master: z.string().min(1).optional(),
    submit: path.optional(),
    node: path.optional(),
    conf: z.record(z.string().regex(/^spark\.[\w./-]+$/, 'must be a Spark setting'), scalarText).default({}),
  });
}

export type SparkConfig = z.output<ReturnType<typeof sparkSchema>>;

/** Fields of a Kubernetes object. The API server checks them, but for those that the launcher must keep to itself. */
function overridesSchema(...reserved: string[]) {
  const key = z.string().refine((name) => !reserved.includes(name), 'is set by the launcher');
  return z.record(key, z.unknown()).default({});
}

function kubernetesSchema(path: PathSchema) {
  return z.strictObject({
    image: z.string().min(1),
    namespace: z.string().min(1).optional(),
    kubeconfig: path.optional(),
    context: z.string().min(1).optional(),
    labels: z.record(z.string(), scalarText).default({}),
    annotations: z.record(z.string(), scalarText).default({}),
    pod: overridesSchema('containers', 'restartPolicy'),
    container: overridesSchema('name', 'image', 'args', 'envFrom'),
  });
}

export type KubernetesConfig = z.output<ReturnType<typeof kubernetesSchema>>;

/** A cluster's `workers`: who generates its load, and how they reach the runner. */
export function workersSchema(path: PathSchema) {
  return z
    .strictObject({
      launcher: z.enum(LAUNCHER_NAMES).default('local'),
      count: count.optional(),
      max: count.optional(),
      startTimeout: secondsSchema.pipe(z.number().positive()).prefault('5m'),
      listen: listenSchema.optional(),
      runnerAddress: runnerAddressSchema.optional(),
      tls: z.strictObject({ certFile: path, keyFile: path, caFile: path.optional() }).optional(),
      spark: sparkSchema(path).prefault({}),
      kubernetes: kubernetesSchema(path).optional(),
    })
    .refine(({ count: first = 1, max = first }) => first <= max, { message: 'must not be under count', path: ['max'] })
    .transform(({ startTimeout, ...rest }) => ({ ...rest, startSeconds: startTimeout }));
}
