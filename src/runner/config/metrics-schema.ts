import { z } from 'zod';
import { DEFAULT_CLUSTER_LABELS } from '../../core/metrics/mixed-clusters';
import { SIGNALS } from '../../core/metrics/sample';
import { compileMatchers, LABEL_NAME, parseSelector } from '../../core/metrics/selector';
import { ROLE_ARN } from '../../system/aws/identity';
import { hostsSchema } from './hosts-schema';
import { SIGNAL_DESCRIPTIONS } from './signal-descriptions';
import {
  checkedBy,
  headerText,
  httpUrl,
  notBoth,
  type PathSchema,
  scalarText,
  secondsBetween,
  tokenSchema,
} from './values';

const MAX_EXPORTERS = 1000;

export const labelName = z.string().regex(LABEL_NAME, 'must be a label name: letters, digits and _');

const selectorText = z.string('must be text in quotes, such as \'{job="kafka"}\'');

const clusterSelector = selectorText.superRefine(
  checkedBy((text) => {
    const { name, matchers } = parseSelector(text);
    return name !== null || matchers.some(({ label }) => label === '__name__')
      ? 'must hold only labels, such as {job="kafka"}, and no metric name'
      : undefined;
  }),
);

const seriesSelector = selectorText.superRefine(
  checkedBy((text) => {
    const { name, matchers } = parseSelector(text);
    try {
      compileMatchers(matchers);
    } catch {
      return 'has a regular expression that is not valid';
    }
    return name === null ? 'must begin with a metric name' : undefined;
  }),
);

/** How to get past a server's door. */
function accessSchema(path: PathSchema) {
  return z.strictObject({
    bearerToken: tokenSchema.optional().describe('A token, best given as ${NAME}.'),
    bearerTokenFile: path.optional().describe('A file with a token. It is read for each request.'),
    basicAuth: z
      .strictObject({
        username: scalarText.describe("The user's name."),
        password: z.string().optional().describe('The password, best given as ${NAME}.'),
        passwordFile: path.optional().describe('A file with the password.'),
      })
      .check(notBoth('password', 'passwordFile'))
      .optional()
      .describe('A user and password.'),
    caFile: path.optional().describe('PEM certificates to trust in place of the usual ones.'),
    clientCertificate: z
      .strictObject({
        certFile: path.describe('The certificate, as PEM.'),
        keyFile: path.describe('Its private key, as PEM.'),
      })
      .optional()
      .describe('For mutual TLS.'),
  });
}

export type Access = z.output<ReturnType<typeof accessSchema>>;

const ONE_CREDENTIAL = [
  notBoth('bearerToken', 'bearerTokenFile'),
  notBoth('bearerToken', 'basicAuth'),
  notBoth('bearerTokenFile', 'basicAuth'),
];

const sigv4Schema = z
  .strictObject({
    region: z
      .string()
      .regex(/^[a-z]+(-[a-z]+)+-\d+$/, 'must be an AWS region, such as eu-west-1')
      .optional()
      .describe("The workspace's region. By default the one in the address, or else AWS_REGION."),
    profile: scalarText.optional().describe('A profile in ~/.aws to sign with, in place of the usual credentials.'),
    roleArn: z
      .string()
      .regex(ROLE_ARN, 'must be the ARN of a role, such as arn:aws:iam::123456789012:role/metrics-reader')
      .optional()
      .describe('A role to assume first, as for a workspace in another account.'),
    externalId: scalarText.optional().describe('The external id that the role asks for.'),
  })
  .refine(({ roleArn, externalId }) => roleArn ?? externalId === undefined, {
    message: 'needs roleArn beside it',
    path: ['externalId'],
  });

export function prometheusServerSchema(path: PathSchema) {
  return z
    .strictObject({
      url: httpUrl.describe('The address before /api/v1.'),
      tenant: scalarText.pipe(headerText).optional().describe('The tenant of a shared server.'),
      tenantHeader: z
        .string()
        .regex(/^[\w-]+$/, 'must be the name of an HTTP header')
        .default('X-Scope-OrgID')
        .describe('The header that carries the tenant.'),
      ...accessSchema(path).shape,
      sigv4: sigv4Schema
        .optional()
        .describe(
          "Signs each request with AWS credentials, for Amazon's managed Prometheus. An aps-workspaces address is signed without this. For any other, {} is enough.",
        ),
    })
    .check(...ONE_CREDENTIAL, ...['bearerToken', 'bearerTokenFile', 'basicAuth'].map((key) => notBoth(key, 'sigv4')));
}

export type PrometheusServer = z.output<ReturnType<typeof prometheusServerSchema>>;

function prometheusSchema(path: PathSchema) {
  return prometheusServerSchema(path)
    .safeExtend({
      selector: clusterSelector.describe('Label matchers that pick one Kafka cluster, such as \'{job="kafka"}\'.'),
      brokerLabel: labelName.default('instance').describe('The label that names a broker. It must survive a restart.'),
      clusterLabels: z
        .array(labelName)
        .default(DEFAULT_CLUSTER_LABELS)
        .describe('Brokers that differ in one of these labels are taken for two clusters.'),
      hosts: hostsSchema(clusterSelector, labelName)
        .prefault({})
        .describe("How to find the brokers' machines among node_exporter's series, where their labels do not tell."),
      delay: secondsBetween(0, 600, '0s to 10m').prefault('0s').describe('How late samples may reach the server.'),
    })
    .transform(({ delay, ...rest }) => ({ ...rest, delaySeconds: delay }));
}

export type PrometheusConfig = z.output<ReturnType<typeof prometheusSchema>>;

const namesSchema = z.strictObject(
  Object.fromEntries(
    SIGNALS.map((signal) => [signal, seriesSelector.optional().describe(SIGNAL_DESCRIPTIONS[signal])]),
  ),
);

/** A cluster's `metrics`: where its brokers' figures come from. */
export function metricsSchema(path: PathSchema) {
  return z
    .strictObject({
      exporters: z.array(httpUrl).min(1).max(MAX_EXPORTERS).optional().describe("Each broker's metrics page."),
      exporterAccess: accessSchema(path)
        .check(...ONE_CREDENTIAL)
        .optional()
        .describe('Credentials and certificates for the exporters.'),
      prometheus: prometheusSchema(path).optional().describe('A server that scrapes the brokers.'),
      names: namesSchema
        .optional()
        .describe('Your own metric names, where no built-in naming fits. Each is a name, with labels if need be.'),
      topicLabel: labelName.optional().describe('The label that holds the topic in your own names. By default, topic.'),
    })
    .check(notBoth('exporters', 'prometheus'), notBoth('exporterAccess', 'prometheus'))
    .refine(({ exporters, prometheus }) => exporters ?? prometheus, 'needs either exporters or prometheus');
}
