import { type FetchError, isFetchError } from '@grafana/runtime';
import { TimeoutError } from 'rxjs';
import type { Code } from '../../core/base/codes/catalog';
import { Failure, messageOf } from '../../core/base/failure';
import { reasonOf } from '../grafana/request';

/**
 * `offline`: no answer from Grafana. `unreachable`: none from the runner. `wrong-address`: one from something else.
 * `forbidden`: the user's role. `not-found`: the runner has no such thing. `refused`: it says why not.
 * `rate-limited`: the same request may pass later.
 */
export type FailureKind =
  | 'offline'
  | 'unreachable'
  | 'wrong-address'
  | 'bad-token'
  | 'forbidden'
  | 'not-found'
  | 'refused'
  | 'rate-limited'
  | 'failed';

/** The message is fit to show. */
export class RequestFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The runner's own, if it gave one. */
    readonly code?: Code,
    /** The part of the request that was refused, such as "request.workload.topics". */
    readonly field?: string,
  ) {
    super(message);
  }
}

export const NOT_A_RUNNER = new RequestFailure(
  'wrong-address',
  "Something else answers at that address. Check the runner's address.",
);

const KINDS_OF_CODES = new Map<Code, FailureKind>([
  ['bad-token', 'bad-token'],
  ['forbidden', 'forbidden'],
  ['no-user', 'forbidden'],
  ['too-many-requests', 'rate-limited'],
  ['foreign-host', 'wrong-address'],
  // The runner has every route that the plugin asks for, unless the address has a path too many.
  ['not-found', 'wrong-address'],
]);

/** The proxy passes on any status, and a runner always gives a code. So a denial that is not Grafana's is a stranger's. */
function explainDenial(error: FetchError): RequestFailure {
  const { message, messageId, accessErrorId } = error.data ?? {};
  if (String(messageId).startsWith('session.')) {
    return new RequestFailure('forbidden', 'Sign in to Grafana again.');
  }
  if (accessErrorId || message === 'plugin proxy route access denied') {
    return new RequestFailure('forbidden', `Ask a Grafana Admin for a role that allows it.${reasonOf(error)}`);
  }
  const what = error.status === 401 ? 'asks for a login of its own' : 'refuses the request';
  return new RequestFailure(
    'wrong-address',
    `Something else answers at that address, or stands in front of the runner, and ${what}. Check the runner's address.${reasonOf(error)}`,
  );
}

export function explain(error: unknown, timeoutSeconds: number): RequestFailure {
  if (error instanceof TimeoutError) {
    return new RequestFailure('unreachable', `It did not answer within ${timeoutSeconds} s.`);
  }
  if (!isFetchError(error) || error.status <= 0) {
    return new RequestFailure('offline', 'Check your network connection.');
  }
  const { code, message, field } = error.data?.error ?? {};
  if (typeof code === 'string' && typeof message === 'string') {
    const otherwise = error.status === 404 ? 'not-found' : error.status >= 500 ? 'failed' : 'refused';
    // A newer runner may give a code that this plugin does not know. It then matches none, which is right.
    return new RequestFailure(KINDS_OF_CODES.get(code as Code) ?? otherwise, message, code as Code, field);
  }
  if (error.status === 401 || error.status === 403) {
    return explainDenial(error);
  }
  switch (error.status) {
    case 400:
    case 405:
      return new RequestFailure('wrong-address', `${NOT_A_RUNNER.message}${reasonOf(error)}`);
    case 404:
      return new RequestFailure(
        'wrong-address',
        `Check the runner's address, and that the app is enabled.${reasonOf(error)}`,
      );
    case 429:
      return new RequestFailure('rate-limited', `Grafana, or a proxy on the way, limits them.${reasonOf(error)}`);
    case 502:
    case 503:
    case 504:
      return new RequestFailure(
        'unreachable',
        'Check that it is running, and that the Grafana server can reach its address.',
      );
    default:
      return new RequestFailure('failed', `It answered with status ${error.status}.${reasonOf(error)}`);
  }
}

export function asRequestFailure(error: unknown): RequestFailure {
  return error instanceof RequestFailure
    ? error
    : new RequestFailure(error instanceof Failure ? 'refused' : 'failed', messageOf(error));
}
