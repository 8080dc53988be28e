/** A judgment as commands, routes and screens get it. */
import { z } from 'zod';
import { problemSchema } from '../base/failure';
import { outputObject } from '../base/output-schema';
import { thresholdsSchema } from '../capacity/congestion';
import { type Estimate, estimateSchema } from '../capacity/estimate';
import { explanationSchema } from '../capacity/explanation';
import { basisOf, limitSchema, withoutTrials } from '../capacity/limit';
import { ratioSchema, resourceNameSchema, utilizationSchema } from '../capacity/ratio';
import { RESOURCE_NAMES } from '../capacity/resources';
import { headroomRatio } from '../capacity/utilization';
import { NAMINGS } from '../metrics/namings';
import { bindingOf } from './conditions/binding';
import { CONDITIONS, type ConditionName } from './conditions/conditions';
import { RATIO_VIEWS } from './conditions/figure-values';
import { type BrokerFigures, limitAgeSeconds } from './conditions/figures';
import { BROKER_STATES, hasFault, type State, STATES } from './conditions/states';
import { diskProjectionSchema } from './disks/projection';
import { isRunning, PRESENCES } from './evidence/reading';
import type { Judgment } from './judge';
import { lossOutcomeSchema } from './loss/answer';
import { recoverySchema } from './recovery/answer';

export const stateProblemSchema = outputObject({ id: 'StateProblem' }, () => ({
  ...problemSchema.shape,
  state: z
    .enum(STATES)
    .nullable()
    .describe('The state that it calls for. Null for a blind spot or a remark, which leave the state alone.'),
  resource: resourceNameSchema.optional().describe('The resource that is short, where that is the problem.'),
  broker: z.string().optional().describe('The broker on which it is shortest.'),
}));

const brokerStatusSchema = outputObject({ id: 'BrokerStatus', description: 'Null is unknown.' }, () => ({
  name: z.string(),
  presence: z.enum(PRESENCES),
  state: z.enum(BROKER_STATES).describe('What its own figures call for, or else its presence.'),
  handlerIdleRatio: z.number().nullable(),
  messagesPerSecond: z.number().nullable(),
  bytesPerSecond: z.number().nullable(),
  underReplicatedPartitions: z.number().nullable(),
  utilization: utilizationSchema.nullable(),
  ratios: z.array(ratioSchema).describe('One for each resource that can be seen.'),
  bindingResource: ratioSchema.nullable().describe('The one of them that binds on this broker.'),
}));
export type BrokerStatus = z.infer<typeof brokerStatusSchema>;

export const trafficSampleSchema = outputObject(
  { id: 'TrafficSample', description: 'The mean traffic of the live brokers at one moment.' },
  () => ({
    atMs: z.number().describe('Milliseconds since 1970.'),
    messagesPerSecond: z.number(),
    bytesPerSecond: z.number(),
  }),
);
export type TrafficSample = z.infer<typeof trafficSampleSchema>;

export const clusterSummarySchema = outputObject({ id: 'ClusterSummary' }, () => ({
  name: z.string(),
  state: z.enum(STATES),
  summary: z.string().describe('One plain sentence.'),
  hasFault: z
    .boolean()
    .describe('Whether `check` exits with 1: the state is not ok, and not only for want of a limit.'),
  utilization: utilizationSchema.nullable().describe('Of the mean of the live brokers.'),
  bindingResource: z
    .object({ ...ratioSchema.shape, broker: z.string() })
    .nullable()
    .describe('The resource that binds, on its worst broker: the first of `resources`. Null if none can be seen.'),
  basis: z
    .enum(['measured', 'typed', 'estimated'])
    .nullable()
    .describe(
      'What traffic is judged against: a limit that a search found, one that was typed in, or an estimate from history. Null if nothing.',
    ),
  dataAgeSeconds: z
    .number()
    .nullable()
    .describe('How old the newest metrics were when the runner answered. Null if there are none.'),
  staleAfterSeconds: z.number().describe('Data older than this must not look live.'),
  headroomRatio: z.number().describe('The utilization at which the headroom line lies.'),
  brokerCount: z.number().nullable().describe('Those that are not down. Null if none is known.'),
  reportingBrokerCount: z
    .number()
    .describe('Those whose metrics arrive now. At 0 nothing is live, however new the data.'),
  canLoseBroker: lossOutcomeSchema
    .pick({ verdict: true, capacity: true, summary: true })
    .describe('What can-lose says of any one broker.'),
  brokersItCanLose: z
    .number()
    .nullable()
    .describe(
      "How many can go together, whichever they are. Without Kafka's metadata it is 1 if the load fits. Null if that is unknown.",
    ),
  hasLimit: z.boolean(),
  limitAgeSeconds: z.number().nullable().describe('Null without a limit, and for one without a date.'),
}));
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;

export const clusterStatusSchema = outputObject({ id: 'ClusterStatus' }, () => ({
  ...clusterSummarySchema.shape,
  problems: z.array(stateProblemSchema).describe('Worst first.'),
  window: z
    .object({ seconds: z.number(), observedSeconds: z.number() })
    .optional()
    .describe('The time that congestion is judged over, and how much of it the metrics cover so far.'),
  thresholds: thresholdsSchema,
  brokers: z.array(brokerStatusSchema),
  resources: z
    .array(z.object({ name: resourceNameSchema, broker: z.string().nullable(), ratio: z.number().nullable() }))
    .describe(
      'Each resource on its worst broker, fullest first, so that the first binds. A firm ratio that is past a threshold goes before a larger soft one. Null is unseen.',
    ),
  disks: z.array(diskProjectionSchema).describe('Each disk whose size is known, the one that is full soonest first.'),
  recovery: recoverySchema,
  oneBrokerRatio: z
    .number()
    .nullable()
    .describe(
      'The share of the boundary up to which this traffic can spare a broker. Null if that is over the headroom line.',
    ),
  traffic: trafficSampleSchema.nullable().describe('Null when it is unknown or old.'),
  topTopics: z
    .array(
      z.object({
        topic: z.string(),
        share: z.number().describe('Its share of what the traffic of the whole cluster uses of `topTopicsBy`.'),
        bytesPerSecond: z.number(),
        messagesPerSecond: z.number().nullable(),
        batchesPerSecond: z.number().nullable(),
        consumerBytesOutPerSecond: z.number().nullable(),
      }),
    )
    .optional()
    .describe('For the whole cluster: the ten that use most of `topTopicsBy`, the largest share first.'),
  topTopicsBy: resourceNameSchema
    .nullable()
    .describe(
      'The resource that binds, or the first after it that traffic fills. Null where they are ranked by bytes in.',
    ),
  explanation: explanationSchema
    .nullable()
    .describe(
      'What `explain` says of the present. Null without metrics, and for the seconds in which a change is looked into.',
    ),
  limit: limitSchema.nullable().describe('Without its trials.'),
  estimate: estimateSchema
    .pick({ messageBytes: true, bytesPerSecond: true, binding: true, unseen: true })
    .nullable()
    .describe("From the cluster's own history. It counts only where `basis` is `estimated`. Null if there is none."),
  pendingLimits: z
    .array(z.object({ id: z.number(), cluster: z.string(), reason: z.string() }))
    .describe(
      'Stored limits that wait to be activated or dismissed, newest first. `ok` and a yes hold under them too.',
    ),
  limitSource: z
    .string()
    .nullable()
    .describe('Where the limit comes from, for people: "search 4f2a on staging", or a file\'s name.'),
}));
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;

export function basisIn({ limit, evaluation }: Judgment): ClusterSummary['basis'] {
  return limit ? basisOf(limit) : evaluation.model.estimate ? 'estimated' : null;
}

export function summaryOf(name: string, judgment: Judgment, nowMs: number): ClusterSummary {
  const { state, summary, utilization, dataAtMs, staleAfterMs, brokers, losses, limit, settings } = judgment;
  const anyOne = losses.answer.outcomes[0]!;
  return {
    ...{ name, state, summary, utilization },
    hasFault: hasFault(judgment),
    bindingResource: judgment.uses[0] ?? null,
    basis: basisIn(judgment),
    dataAgeSeconds: dataAtMs === null ? null : Math.max(0, nowMs - dataAtMs) / 1000,
    staleAfterSeconds: staleAfterMs / 1000,
    headroomRatio: headroomRatio(settings.thresholds),
    brokerCount: brokers.length > 0 ? brokers.filter(isRunning).length : null,
    reportingBrokerCount: brokers.filter((broker) => broker.summary).length,
    canLoseBroker: { verdict: anyOne.verdict, capacity: anyOne.capacity, summary: anyOne.summary },
    brokersItCanLose: losses.count,
    hasLimit: limit !== null,
    limitAgeSeconds: limitAgeSeconds(judgment),
  };
}

function brokerStatusOf(broker: BrokerFigures, { conditions, settings }: Judgment): BrokerStatus {
  const { name, presence, summary, utilization, ratios } = broker;
  // A ratio that names its own broker may well be another's than these metrics'.
  const own = ratios.filter((ratio) => ratio.broker === undefined);
  const mayHold = (each: ConditionName) =>
    !(CONDITIONS[each].figure in RATIO_VIEWS) || own.some(({ value }) => value > settings.thresholds.nearLimitRatio);
  const callsFor = (state: State) =>
    (Object.keys(CONDITIONS) as ConditionName[]).some(
      (each) => CONDITIONS[each].state === state && conditions[each].holdsFor.includes(name) && mayHold(each),
    );
  return {
    name,
    presence,
    state: (['congested', 'near-limit'] as const).find(callsFor) ?? presence,
    handlerIdleRatio: summary?.handlerIdleRatio ?? null,
    messagesPerSecond: summary?.messagesPerSecond ?? null,
    bytesPerSecond: summary?.bytesPerSecond ?? null,
    underReplicatedPartitions: summary?.underReplicatedPartitions ?? null,
    utilization,
    ratios,
    bindingResource: bindingOf(own, settings.thresholds) ?? null,
  };
}

export function trafficSampleOf({ traffic, dataAtMs }: Judgment): TrafficSample | null {
  if (!traffic || dataAtMs === null) {
    return null;
  }
  const { messagesPerSecond, bytesPerSecond } = traffic;
  return { atMs: Math.round(dataAtMs), messagesPerSecond, bytesPerSecond };
}

export function listResources({ uses }: Judgment): ClusterStatus['resources'] {
  // Without a lower limit that is pending, there is nothing of it to be unseen.
  const unseen = RESOURCE_NAMES.filter((name) => name !== 'pending-limit' && !uses.some(({ kind }) => kind === name));
  return [
    ...uses.map(({ kind, broker, value }) => ({ name: kind, broker, ratio: value })),
    ...unseen.map((name) => ({ name, broker: null, ratio: null })),
  ];
}

function briefOf(estimate: Estimate | null | undefined): ClusterStatus['estimate'] {
  if (!estimate) {
    return null;
  }
  const { messageBytes, bytesPerSecond, binding, unseen } = estimate;
  return { messageBytes, bytesPerSecond, binding, unseen };
}

export function statusOf(name: string, judgment: Judgment, nowMs: number): ClusterStatus {
  const { problems, windowSeconds, observedSeconds, brokers, losses, topTopics, limit, limitSource } = judgment;
  return {
    ...summaryOf(name, judgment, nowMs),
    problems,
    window: { seconds: windowSeconds, observedSeconds },
    thresholds: judgment.settings.thresholds,
    brokers: brokers.map((broker) => brokerStatusOf(broker, judgment)),
    resources: listResources(judgment),
    disks: judgment.disks,
    recovery: judgment.recovery,
    oneBrokerRatio: losses.oneBrokerRatio,
    traffic: trafficSampleOf(judgment),
    topTopics,
    topTopicsBy: judgment.topTopicsBy,
    explanation: judgment.explanation,
    limit: limit && withoutTrials(limit),
    estimate: briefOf(judgment.evaluation.model.estimate),
    pendingLimits: (limit?.pending ?? []).map(({ id, cluster, reason }) => ({ id, cluster, reason })),
    limitSource,
  };
}

export function namingsOf({ brokers }: Judgment): string[] {
  return [...new Set(brokers.flatMap(({ summary }) => summary?.naming ?? []))];
}

export function namingTitlesOf(judgment: Judgment): string[] {
  return namingsOf(judgment).map((id) => NAMINGS.find((naming) => naming.id === id)?.title ?? 'the config');
}
