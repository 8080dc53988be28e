import { z } from 'zod';
import { ROLES } from '../../core/api/roles';
import { messageOf } from '../../core/failure';
import { DEFAULT_CLUSTER_LABELS } from '../../core/metrics/mixed-clusters';
import { SIGNALS } from '../../core/metrics/sample';
import { compileMatchers, LABEL_NAME, parseSelector, type Selector } from '../../core/metrics/selector';
import { RESERVED_LABELS } from '../../core/watch/labels';
import { type PathSchema, scalarText, secondsSchema } from './quantities';

const MAX_EXPORTERS = 1000;

const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });
const labelName = z.string().regex(LABEL_NAME, 'must be a label name: letters, digits and _');
const headerText = z.string().regex(/^[!-~]+$/, 'must be plain ASCII text without spaces');
const token = z.string().trim().pipe(headerText);

const seconds = (lowest: number, highest: number, range: string) =>
  secondsSchema.refine((value) => value >= lowest && value <= highest, `must be from ${range}`);

function notBoth(one: string, other: string) {
  return z.refine<Record<string, unknown>>(
    (value) => value[one] === undefined || value[other] === undefined,
    `takes ${one} or ${other}, not both`,
  );
}

function selectorSchema(complaintAbout: (selector: Selector) => string | undefined) {
  return z.string('must be text in quotes, such as \'{job="kafka"}\'').superRefine((text, context) => {
    try {
      const complaint = complaintAbout(parseSelector(text));
      if (complaint !== undefined) {
        context.addIssue({ code: 'custom', message: complaint });
      }
    } catch (error) {
      context.addIssue({ code: 'custom', message: `is not valid: ${messageOf(error)}` });
    }
  });
}

const clusterSelector = selectorSchema(({ name, matchers }) =>
  name !== null || matchers.some(({ label }) => label === '__name__')
    ? 'must hold only labels, such as {job="kafka"}, and no metric name'
    : undefined,
);

const seriesSelector = selectorSchema(({ name, matchers }) => {
  // Throws for a bad regular expression.
  compileMatchers(matchers);
  return name === null ? 'must begin with a metric name' : undefined;
});

/** How to get past a server's door. */
function accessSchema(path: PathSchema) {
  return z.strictObject({
    bearerToken: token.optional(),
    bearerTokenFile: path.optional(),
    basicAuth: z
      .strictObject({ username: scalarText, password: z.string().optional(), passwordFile: path.optional() })
      .check(notBoth('password', 'passwordFile'))
      .optional(),
    caFile: path.optional(),
    clientCertificate: z.strictObject({ certFile: path, keyFile: path }).optional(),
  });
}

export type Access = z.output<ReturnType<typeof accessSchema>>;

const ONE_CREDENTIAL = [
  notBoth('bearerToken', 'bearerTokenFile'),
  notBoth('bearerToken', 'basicAuth'),
  notBoth('bearerTokenFile', 'basicAuth'),
];

function prometheusServerSchema(path: PathSchema) {
  return z
    .strictObject({
      url: httpUrl,
      tenant: scalarText.pipe(headerText).optional(),
      tenantHeader: z
        .string()
        .regex(/^[\w-]+$/, 'must be the name of an HTTP header')
        .default('X-Scope-OrgID'),
      ...accessSchema(path).shape,
    })
    .check(...ONE_CREDENTIAL);
}

export type PrometheusServer = z.output<ReturnType<typeof prometheusServerSchema>>;

function prometheusSchema(path: PathSchema) {
  return prometheusServerSchema(path)
    .safeExtend({
      selector: clusterSelector,
      brokerLabel: labelName.default('instance'),
      clusterLabels: z.array(labelName).default(DEFAULT_CLUSTER_LABELS),
      delay: seconds(0, 600, '0s to 10m').prefault('0s'),
    })
    .transform(({ delay, ...rest }) => ({ ...rest, delaySeconds: delay }));
}

export type PrometheusConfig = z.output<ReturnType<typeof prometheusSchema>>;

function metricsSchema(path: PathSchema) {
  return z
    .strictObject({
      exporters: z.array(httpUrl).min(1).max(MAX_EXPORTERS).optional(),
      exporterAccess: accessSchema(path)
        .check(...ONE_CREDENTIAL)
        .optional(),
      prometheus: prometheusSchema(path).optional(),
      names: z
        .strictObject(Object.fromEntries(SIGNALS.map((signal) => [signal, seriesSelector.optional()])))
        .optional(),
      topicLabel: labelName.optional(),
    })
    .check(notBoth('exporters', 'prometheus'), notBoth('exporterAccess', 'prometheus'))
    .refine(({ exporters, prometheus }) => exporters ?? prometheus, 'needs either exporters or prometheus');
}

const watchSchema = z
  .strictObject({
    interval: seconds(0.5, 300, '500ms to 5m').prefault('15s'),
    window: seconds(2, 3600, '2s to 1h').prefault('5m'),
    maxLimitAge: seconds(1, Infinity, '1s up').prefault('180d'),
  })
  .refine(({ interval, window }) => window >= 3 * interval, 'needs a window of at least three intervals')
  .transform(({ interval, window, maxLimitAge }) => ({
    intervalSeconds: interval,
    windowSeconds: window,
    maxLimitAgeSeconds: maxLimitAge,
  }));

/** What the watched cluster runs, so that a limit measured under other conditions is noticed. */
const setupSchema = z.strictObject({
  kafkaVersion: z
    .string('must be in quotes, such as "4.1"')
    .regex(/^\d+\.\d+/, 'must be a version, such as "4.1"')
    .optional(),
  acks: scalarText.pipe(z.enum(['all', '1'])).optional(),
  replicationFactor: z.int().min(1).optional(),
});

const routingLabel = labelName.refine(
  (name) => !name.startsWith('__') && !RESERVED_LABELS.includes(name),
  'is a label that Prometheus or the alerts set themselves',
);

/** The keys of a cluster that say how it is watched. */
export function clusterWatchShape(path: PathSchema) {
  return {
    metrics: metricsSchema(path),
    combined: z.enum(['sum', 'mean']).optional(),
    expectedBrokers: z.union([z.int().min(1).max(10_000), z.array(scalarText).min(1)]).optional(),
    /** By the names of the brokers' metrics, where their hosts do not tell. */
    brokerIds: z
      .record(z.string(), z.int().min(0))
      .refine(
        (ids) => new Set(Object.values(ids)).size === Object.keys(ids).length,
        'must give each broker an id of its own',
      )
      .default({}),
    labels: z.record(routingLabel, scalarText).default({}),
    setup: setupSchema.default({}),
    watch: watchSchema.prefault({}),
  };
}

function apiSchema(path: PathSchema) {
  const tokenShape = { token: token.optional(), tokenFile: path.optional() };
  const scriptName = z.string().regex(/^[\w.-]{1,100}$/, 'must be a name of letters, digits, _ . and -');
  const script = z
    .strictObject({ role: z.enum(ROLES), ...tokenShape })
    .check(notBoth('token', 'tokenFile'))
    .refine((entry) => entry.token ?? entry.tokenFile, 'needs either token or tokenFile');
  return z
    .strictObject({ ...tokenShape, scripts: z.record(scriptName, script).default({}) })
    .check(notBoth('token', 'tokenFile'));
}

/** The top-level keys for serving and alerts. */
export function topLevelWatchShape(path: PathSchema) {
  return {
    api: apiSchema(path).prefault({}),
    history: z.strictObject({ prometheus: prometheusServerSchema(path).optional() }).default({}),
    grafanaUrl: httpUrl.optional(),
    runbookUrl: httpUrl.optional(),
  };
}
