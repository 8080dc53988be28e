import type { FastifyError } from 'fastify';
import type { ErrorReply } from '../../core/api/replies';
import type { Code } from '../../core/base/codes/catalog';
import { Failure, UsageError } from '../../core/base/failure';

/** A request that does not fit its route's schema. */
export class BadRequest extends Failure {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super('bad-request', message);
  }
}

/** Never 401, on which Grafana's frontend repeats a request, even a POST. Nor 502 or 504, which are its proxy's. */
export const STATUSES: Array<[status: number, codes: Code[]]> = [
  [400, ['bad-request', 'not-confirmed', 'bad-limit-file']],
  [403, ['bad-token', 'no-user', 'forbidden', 'read-only', 'foreign-host', 'not-offered']],
  [404, ['not-found', 'unknown-cluster', 'unknown-run', 'unknown-limit']],
  [
    409,
    [
      'cluster-busy',
      'not-resumable',
      'key-reused',
      'limit-elsewhere',
      'capacity-unknown',
      'limit-implausible',
      'stopped',
    ],
  ],
  [413, ['too-large']],
  [429, ['too-many-requests']],
];

/** Null for what nobody expected, whose text is for the log alone. */
export function replyTo(error: unknown): { status: number; body: ErrorReply } | null {
  if (error instanceof Failure) {
    const { code, message } = error;
    const [status = error instanceof UsageError ? 422 : 424] = STATUSES.find(([, codes]) => codes.includes(code)) ?? [];
    return { status, body: { error: { code, message, field: error instanceof BadRequest ? error.field : undefined } } };
  }
  const { statusCode = 500, message } = error as FastifyError;
  return statusCode < 500 ? { status: statusCode, body: { error: { code: 'bad-request', message } } } : null;
}
