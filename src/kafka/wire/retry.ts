import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf, UsageError } from '../../core/base/failure';
import { AccessFailure, isThrottledLogin } from './access-failure';
import type { Dialer } from './dialer';
import { describeKafkaError } from './kafka-error';
import { errorCodeOf } from './kafkajs-internals';

/** A new cluster creates and loads its offsets topic when the first group appears, which takes seconds. */
const PATIENCE_MS = 20_000;
const MAX_CONNECTION_FAILURES = 4;
const MAX_PAUSE_MS = 250;

/** For a topic, a group and the cluster. */
export const AUTHORIZATION_ERRORS = [29, 30, 31];

/** Repeats a step of the set-up while Kafka answers "not yet". `what` completes "Could not …". */
export async function patiently<T>(dialer: Dialer, what: string, step: () => Promise<T>): Promise<T> {
  const deadlineMs = performance.now() + PATIENCE_MS;
  for (let pauseMs = 10, connectionFailures = 0; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    try {
      return await step();
    } catch (error) {
      if (error instanceof UsageError) {
        throw error;
      }
      // Not repeated, since a directory may lock an account after a few wrong passwords.
      if (error instanceof AccessFailure) {
        throw new AccessFailure(error.code, `Could not ${what}: ${error.message}`);
      }
      const code = errorCodeOf(error);
      const hopeless =
        code === null ? ++connectionFailures >= MAX_CONNECTION_FAILURES : !(error as { retriable?: boolean }).retriable;
      if ((hopeless && !isThrottledLogin(error)) || dialer.closed || performance.now() > deadlineMs) {
        const reason = describeKafkaError(error) ?? messageOf(error);
        throw AUTHORIZATION_ERRORS.includes(code ?? 0)
          ? new Failure('missing-acl', `Could not ${what}: ${reason} The runner's Kafka user lacks an ACL for that.`)
          : new Failure('load-setup', `Could not ${what}: ${reason}`);
      }
      await sleep(pauseMs);
    }
  }
}
