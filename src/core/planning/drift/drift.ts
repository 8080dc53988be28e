import { z } from 'zod';
import { outputObject } from '../../base/output-schema';
import type { Problem } from '../../base/failure';
import { batchingAt } from '../../capacity/batching';
import { boundaryAt, countedBytesOf, nearestPoint } from '../../capacity/boundary';
import type { Limit } from '../../capacity/limit';
import { formatBytes, formatCount } from '../../base/units';
import type { Judgment } from '../../cluster/judge';
import { whyNoLimit } from '../../cluster/missing-limit';
import type { Setup } from '../../cluster/evidence/settings';
import { counted, listNames } from '../../base/words';
import { BATCH_HEADER_BYTES } from '../../capacity/workload';
import { knownReplicationFactor, type TrafficProfile, trafficProfileOf, trafficProfileSchema } from './traffic-profile';
import { imitate, type Imitation, imitationSchema } from './similar-search';

const traitSchema = outputObject({ id: 'Trait' }, () => ({
  trait: z.enum(['size', 'batching', 'fan-out']),
  label: z.string(),
  tested: z.string().nullable().describe('In words. Null is unknown.'),
  now: z.string().nullable(),
  hasDrifted: z.boolean().nullable().describe('Null unless both are known.'),
  effect: z.string().nullable().describe('What the drift does to the limit.'),
}));
export type Trait = z.infer<typeof traitSchema>;

export const driftSchema = outputObject({ id: 'Drift' }, () => ({
  outcome: z
    .enum(['alike', 'drifted', 'unknown'])
    .describe('`unknown` also where nothing is seen to differ, but something could not be compared.'),
  summary: z.string(),
  traits: z.array(traitSchema),
  habits: trafficProfileSchema.nullable(),
  imitation: imitationSchema.nullable().describe('A search that is like the traffic now.'),
  assumptions: z.array(z.string()),
}));
export type Drift = z.infer<typeof driftSchema>;

/** Batches of half or twice the size cost notably more or less for each message. */
const BATCHING_FACTOR = 2;
/** Readers have drifted when they differ by most of a group, and by a quarter. */
const FAN_OUT_GROUPS = 0.75;
const FAN_OUT_SHARE = 0.25;

const TOO_HIGH = 'The limit may be too high.';
const TOO_LOW = 'The limit may be too low.';

function sizeTrait({ messageBytes }: TrafficProfile, { points }: Limit): Trait {
  const sizes = points.map(countedBytesOf);
  const ends = new Set([Math.min(...sizes), Math.max(...sizes)].map(formatBytes));
  const hasDrifted = boundaryAt(points, messageBytes).soft.includes('untested-size');
  const effect = hasDrifted ? 'The limit is only a guess at this size.' : null;
  const [tested, now] = [[...ends].join(' to '), formatBytes(messageBytes)];
  return { trait: 'size', label: 'Message size', tested, now, hasDrifted, effect };
}

/** Batches are held at the same message size, as they were at the limit. A compressed one is that much smaller on the wire. */
function batchingTrait(
  { messageBytes, messagesPerBatch: now }: TrafficProfile,
  { workload, points, brokerCount = 1 }: Limit,
): Trait {
  const { compressionRatio = 1 } = nearestPoint(points, messageBytes);
  const messagesPerSecond = boundaryAt(points, messageBytes).messagesPerSecond * brokerCount;
  const tested =
    workload &&
    Math.min(
      Math.max(1, Math.floor((workload.batchBytes - BATCH_HEADER_BYTES) / compressionRatio / messageBytes)),
      batchingAt(workload, { messagesPerSecond, brokerCount })?.messagesPerBatch ?? Infinity,
    );
  const ratio = tested && now && now / tested;
  const hasDrifted = ratio ? Math.max(ratio, 1 / ratio) > BATCHING_FACTOR : null;
  return {
    trait: 'batching',
    label: 'Messages a batch',
    tested: tested ? formatCount(Number(tested.toFixed(1))) : null,
    now: now === null ? null : formatCount(Number(now.toFixed(1))),
    hasDrifted,
    effect: ratio && hasDrifted ? (ratio < 1 ? TOO_HIGH : TOO_LOW) : null,
  };
}

function fanOutTrait({ fanOut }: TrafficProfile, { workload }: Limit): Trait {
  const groups = workload?.consumerGroups ?? null;
  const excess = fanOut === null || groups === null ? null : fanOut - groups;
  const hasDrifted =
    excess === null ? null : Math.abs(excess) >= Math.max(FAN_OUT_GROUPS, FAN_OUT_SHARE * (groups ?? 0));
  return {
    trait: 'fan-out',
    label: 'Read fan-out',
    tested: groups === null ? null : String(groups),
    now: fanOut === null ? null : String(Number(fanOut.toFixed(1))),
    hasDrifted,
    effect: excess && hasDrifted ? (excess > 0 ? TOO_HIGH : TOO_LOW) : null,
  };
}

function judge(traits: readonly Trait[], { workload }: Limit): Pick<Drift, 'outcome' | 'summary'> {
  const named = (state: boolean | null) =>
    listNames(traits.filter(({ hasDrifted }) => hasDrifted === state).map(({ label }) => label.toLowerCase()));
  if (named(true)) {
    return { outcome: 'drifted', summary: `The traffic differs from the test's in ${named(true)}.` };
  }
  const why = workload ? 'the brokers do not export it' : 'the limit does not name its workload';
  return named(null)
    ? { outcome: 'unknown', summary: `The message size was tested. The rest cannot all be compared, because ${why}.` }
    : { outcome: 'alike', summary: "Message size, batching and readers are like the test's." };
}

function assumptionsOf(
  { messagesPerBatch, batchesPerRequest, fanOut }: TrafficProfile,
  { workload }: Imitation,
): string[] {
  const groups = workload.consumerGroups ?? 0;
  return [
    'The figures are means of the latest traffic. A replay or a nightly job can pass for drift.',
    'A search like it sends random payloads of the size that brokers count, which is after compression.',
    ...(messagesPerBatch === null
      ? ['The brokers do not export their batches, so it keeps the usual batch size.']
      : []),
    ...(messagesPerBatch !== null && batchesPerRequest === null
      ? ['The brokers do not export their Produce requests, so it sends one for each batch, which costs the most.']
      : []),
    ...(fanOut === null ? ['The brokers do not export their bytes out, so it keeps the usual readers.'] : []),
    ...((fanOut ?? 0) > groups + 1
      ? [`It can have at most ${counted(groups, 'consumer group')}, fewer than read now.`]
      : []),
    'Metrics do not show acks, keys or how far behind readers are. Acks come from "setup" in the config, and replication from there or from Kafka.',
  ];
}

/** Whether a cluster's traffic is still like that of the test which gave it its limit. */
export function findDrift(judgment: Judgment, setup: Setup): Drift {
  const profile: TrafficProfile | Problem = trafficProfileOf(judgment);
  if ('code' in profile) {
    return { outcome: 'unknown', summary: profile.message, traits: [], habits: null, imitation: null, assumptions: [] };
  }
  const { limit } = judgment;
  const factor = knownReplicationFactor(judgment);
  const imitation = imitate(profile, {
    ...setup,
    replicationFactor: setup.replicationFactor ?? (factor && Math.round(factor)),
  });
  const common = { habits: profile, imitation, assumptions: assumptionsOf(profile, imitation) };
  if (!limit) {
    return {
      outcome: 'unknown',
      summary: whyNoLimit(judgment, ', so there is no test to compare with').message,
      traits: [],
      ...common,
    };
  }
  const traits = [sizeTrait, batchingTrait, fanOutTrait].map((find) => find(profile, limit));
  return { ...judge(traits, limit), traits, ...common };
}
