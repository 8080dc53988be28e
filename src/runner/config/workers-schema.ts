import { z } from 'zod';
import { choiceOf } from '../../core/base/choice';
import { LAUNCHER_NAMES, MOST_WORKERS } from '../../core/testing/workers';
import { parseListenAddress, splitAddress } from './listen-address';
import { parsedBy, type PathSchema, scalarText, secondsSchema } from './values';

const count = z.int().min(1).max(MOST_WORKERS);

const runnerAddressSchema = z.string().transform((text, context) => {
  const address = splitAddress(text);
  if (!address?.host || address.port === 0) {
    context.addIssue({ code: 'custom', message: 'must be a host or host:port, such as runner.example.com:9465' });
    return z.NEVER;
  }
  return address;
});

function sparkSchema(path: PathSchema) {
  return z.strictObject({
    master: z.string().min(1).optional().describe('The Spark master, such as spark://host:7077 or yarn.'),
    submit: path.optional().describe('The path of spark-submit. By default, from SPARK_HOME or the PATH.'),
    node: path.optional().describe("A Node binary to ship in place of the runner's."),
    conf: z
      .record(z.string().regex(/^spark\.[\w./-]+$/, 'must be a Spark setting'), scalarText)
      .default({})
      .describe('Spark settings. They show in ps, so keep secrets out.'),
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
    image: z.string().min(1).describe("The workers' image, of the same release as the runner."),
    namespace: z.string().min(1).optional().describe('Where the Job goes. By default, as for kubectl.'),
    kubeconfig: path.optional().describe("A kubeconfig file. By default, as for kubectl, or the runner's own Pod."),
    context: z.string().min(1).optional().describe('The context in the kubeconfig.'),
    labels: z.record(z.string(), scalarText).default({}).describe('Labels of the Pods.'),
    annotations: z.record(z.string(), scalarText).default({}).describe('Annotations of the Pods.'),
    pod: overridesSchema('containers', 'restartPolicy').describe('Fields of the Pod spec, such as nodeSelector.'),
    container: overridesSchema('name', 'image', 'args', 'envFrom').describe(
      'Fields of the container, such as resources.',
    ),
  });
}

export type KubernetesConfig = z.output<ReturnType<typeof kubernetesSchema>>;

/** A cluster's `workers`: who generates its load, and how they reach the runner. */
export function workersSchema(path: PathSchema) {
  return z
    .strictObject({
      launcher: choiceOf(LAUNCHER_NAMES)
        .prefault('local')
        .describe('What starts the workers. By default, local: processes beside the runner.'),
      count: count
        .optional()
        .describe(
          'How many workers a run starts with. By default, 2, and for the local launcher a number that suits the cores.',
        ),
      max: count
        .optional()
        .describe('When the generator is the bottleneck, a run adds workers up to this. By default, it adds none.'),
      startTimeout: secondsSchema
        .pipe(z.number().positive())
        .prefault('5m')
        .describe('How long workers may take to dial the runner. By default, 5m.'),
      listen: z
        .string()
        .transform(parsedBy(parseListenAddress))
        .optional()
        .describe(
          'The host:port on which a run waits for its workers. By default, a free port, or that of runnerAddress.',
        ),
      runnerAddress: runnerAddressSchema
        .optional()
        .describe(
          'The host or host:port that workers dial. By default, the address from which the runner reaches Kafka. With replicas, it must lead to this very runner.',
        ),
      tls: z
        .strictObject({
          certFile: path.describe('The certificate for runnerAddress, as PEM.'),
          keyFile: path.describe('Its private key, as PEM.'),
          caFile: path.optional().describe('Its issuer, if workers do not trust it already.'),
        })
        .optional()
        .describe(
          'TLS between the workers and the runner. Workers on other machines get no Kafka credentials without it.',
        ),
      spark: sparkSchema(path).prefault({}).describe('For the spark launcher.'),
      kubernetes: kubernetesSchema(path).optional().describe('For the kubernetes launcher.'),
    })
    .refine(({ count: first = 1, max = first }) => first <= max, { message: 'must not be under count', path: ['max'] })
    .transform(({ startTimeout, ...rest }) => ({ ...rest, startSeconds: startTimeout }));
}
