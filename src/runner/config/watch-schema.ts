import { z } from 'zod';
import { choiceOf } from '../../core/base/choice';
import { RESERVED_LABELS } from '../../core/cluster/labels';
import { hardwareSchema } from './hardware-schema';
import { labelName, metricsSchema } from './metrics-schema';
import { type PathSchema, scalarText, secondsBetween } from './values';

const watchSchema = z
  .strictObject({
    interval: secondsBetween(0.5, 300, '500ms to 5m')
      .prefault('15s')
      .describe('How often the metrics are read, from 500ms to 5m. By default, 15s.'),
    window: secondsBetween(2, 3600, '2s to 1h')
      .prefault('5m')
      .describe(
        'The time over which congestion is judged, from 2s to 1h and at least three intervals. By default, 5m.',
      ),
    maxLimitAge: secondsBetween(1, Infinity, '1s up')
      .prefault('180d')
      .describe('An older limit is reported as old. By default, 180d.'),
  })
  .refine(({ interval, window }) => window >= 3 * interval, 'needs a window of at least three intervals')
  .transform(({ interval, window, maxLimitAge }) => ({
    intervalSeconds: interval,
    windowSeconds: window,
    maxLimitAgeSeconds: maxLimitAge,
  }));

const setupSchema = z.strictObject({
  kafkaVersion: z
    .string('must be in quotes, such as "4.1"')
    .regex(/^\d+\.\d+/, 'must be a version, such as "4.1"')
    .optional()
    .describe('The version of its brokers, in quotes, such as "4.1".'),
  acks: scalarText
    .transform((acks) => acks.toLowerCase())
    .pipe(z.enum(['all', '1']))
    .optional()
    .describe('What its producers wait for: all or 1.'),
  replicationFactor: z.int().min(1).optional().describe('The replication factor of its topics.'),
  replicaFetchers: z.int().min(1).optional().describe('Its num.replica.fetchers. With bootstrap, Kafka is asked.'),
  tieredStorage: z.boolean().optional().describe('Whether its busy topics are tiered. With bootstrap, Kafka is asked.'),
});

const routingLabel = labelName.refine(
  (name) => !name.startsWith('__') && !RESERVED_LABELS.includes(name),
  'is a label that Prometheus or the alerts set themselves',
);

/** The keys of a cluster that say how it is watched. */
export function clusterWatchShape(path: PathSchema) {
  return {
    metrics: metricsSchema(path).describe("Where the brokers' metrics come from: exporters or prometheus."),
    combined: choiceOf(['sum', 'mean'])
      .optional()
      .describe('How a node that is broker and controller reports idle time: sum up to Kafka 4.1, mean from 4.2.'),
    expectedBrokers: z
      .union([z.int().min(1).max(10_000), z.array(scalarText).min(1)])
      .optional()
      .describe(
        'How many brokers there should be, or their names. By default, those that Kafka lists or that the metrics have lately shown.',
      ),
    brokerIds: z
      .record(z.string(), z.int().min(0))
      .refine(
        (ids) => new Set(Object.values(ids)).size === Object.keys(ids).length,
        'must give each broker an id of its own',
      )
      .default({})
      .describe("Broker ids by the names of the brokers' metrics, where their hosts do not tell."),
    topicsThatMayGoOffline: z
      .array(
        scalarText.pipe(
          z.string().regex(/^[\w.-]{1,249}\*?$/, 'must be the name of a topic, or its beginning and a *'),
        ),
      )
      .default([])
      .describe(
        'Topics whose partitions may be offline or under their minimum ISR. They block no restart, and page nobody. A name that ends in * stands for all that begin so.',
      ),
    labels: z
      .record(routingLabel, scalarText)
      .default({})
      .describe("Labels that the cluster's alerts carry, to route them by, such as team: payments."),
    setup: setupSchema
      .default({})
      .describe('What the cluster runs, so that a limit measured under other conditions is noticed.'),
    hardware: hardwareSchema.prefault({}).describe('What each broker has, where no source shows it.'),
    watch: watchSchema.prefault({}).describe('The timing of watching.'),
  };
}
