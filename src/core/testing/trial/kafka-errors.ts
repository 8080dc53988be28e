import { Failure } from '../../base/failure';
import type { Workload } from '../../capacity/workload';
import { RESOURCE_PREFIX } from '../../base/resource-prefix';
import type { LoadObservation } from './observation';

type ErrorCounts = LoadObservation['errors'];

const RECORDS_REJECTED = 'The brokers reject the records. Their log says why; look for a rule that validates them.';

/** By Kafka's error code: errors that no rate would avoid, with what to do about each. */
const SET_UP_ADVICE = new Map([
  [2, RECORDS_REJECTED],
  [10, 'The batch is larger than the brokers allow. Lower the size, or set --topic-config max.message.bytes=N.'],
  [18, 'The batch is larger than a segment. Lower the size, or set --topic-config segment.bytes=N.'],
  [29, `Grant Write, Read and Describe on topics with the prefix "${RESOURCE_PREFIX}".`],
  [30, `Grant Read on groups with the prefix "${RESOURCE_PREFIX}".`],
  [31, 'Grant IdempotentWrite on the cluster, or give --no-idempotent.'],
  [32, "The brokers reject the timestamps. Check this machine's clock."],
  [76, 'The brokers do not accept this codec. Choose another --compression.'],
  [87, RECORDS_REJECTED],
]);

const OFFSET_OUT_OF_RANGE = 1;
/** The runner's own retention outlasts any reader that keeps up. The user's may not, and would pass for congestion. */
const RETENTION_TOO_SHORT =
  'Records were removed before they were read. Raise retention.bytes or retention.ms in the topic settings.';

/** Unknown partition, no leader, not the leader, storage error, and the two about leader epochs. */
const LEADERSHIP_CODES = [3, 5, 6, 56, 74, 75];

const setsRetention = ({ topicConfig }: Workload) => 'retention.bytes' in topicConfig || 'retention.ms' in topicConfig;

/** Throws if the errors show that the test is set up wrongly, which says nothing about the cluster's limit. */
export function assertNoSetUpError(errors: ErrorCounts, workload: Workload): void {
  for (const { api, code, name } of errors) {
    const advice =
      code === OFFSET_OUT_OF_RANGE && setsRetention(workload) ? RETENTION_TOO_SHORT : SET_UP_ADVICE.get(code);
    if (advice) {
      throw new Failure('set-up-error', `The brokers answer ${api} requests with error ${code} (${name}). ${advice}`);
    }
  }
}

export function findLeadershipError(errors: ErrorCounts): ErrorCounts[number] | undefined {
  return errors.find(({ code }) => LEADERSHIP_CODES.includes(code));
}
