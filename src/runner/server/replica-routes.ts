import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { RouteName } from '../../core/api/routes';
import { Failure } from '../../core/base/failure';
import { causeOf, wasNeverSent } from '../replicas/link';
import { changesQuestionSchema, pastQuestionSchema, REPLICA_PATHS } from '../replicas/protocol';
import type { Replicas } from '../replicas/replicas';
import type { Store } from '../store/store';
import type { Access } from './access';
import { type Caller, isFromReplica } from './callers';
import { BadRequest } from './errors';
import { NEVER_LIMITED_ROUTE } from './rate-limit';

/** The outline of about 100,000 runs. */
const MAX_QUESTION_BYTES = 10e6;

interface Host {
  readonly access: Access;
  readonly replicas: Replicas;
  store(): Store;
}

function refuse(): never {
  throw new BadRequest('The body is not what a replica sends.');
}

export function addReplicaRoutes(server: FastifyInstance, host: Host): void {
  void server.register(async (scope) => {
    // The API's own parser allows fewer values than an outline has. The token is checked before any body is read.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('application/json', { parseAs: 'string' }, scope.getDefaultJsonParser('error', 'error'));
    scope.addHook('onRequest', async ({ headers }) => {
      if (!isFromReplica(headers, host.access)) {
        throw new Failure('bad-token', 'This is for the replicas alone.');
      }
    });
    scope.post(REPLICA_PATHS.changes, { bodyLimit: MAX_QUESTION_BYTES }, async ({ body }) =>
      host.replicas.answer(changesQuestionSchema.safeParse(body).data ?? refuse()),
    );
    scope.post(REPLICA_PATHS.past, async ({ body }) => {
      const { cluster, historyFromMs } = pastQuestionSchema.safeParse(body).data ?? refuse();
      return host.store().past.copy(cluster, historyFromMs);
    });
    scope.post(REPLICA_PATHS.notice, async () => host.replicas.fetchAll().then(() => ({})));
  });
}

/** The conductor's answer to a request of the API. Null if this runner is to answer it. */
export async function askConductor(host: Host, name: RouteName, request: FastifyRequest, caller: Caller) {
  // A request is passed on only once, since two runners may take each other for the conductor for a moment.
  if (isFromReplica(request.headers, host.access)) {
    return null;
  }
  const method = request.method === 'POST' ? 'POST' : 'GET';
  const mayRepeat = method === 'GET' || name === NEVER_LIMITED_ROUTE;
  if (!mayRepeat) {
    // Sent to a runner that has just died, it could neither be known to have failed nor be carried out here.
    await host.replicas.conductor()?.exchange();
  }
  const conductor = host.replicas.conductor();
  if (!conductor) {
    return null;
  }
  try {
    const answer = await conductor.passOn({ method, path: request.url, body: request.body, caller });
    // While a token is being changed, the conductor may have the new one first. It has then done nothing.
    return answer.status === 403 && answer.json.includes('"bad-token"') ? null : answer;
  } catch (error) {
    if (mayRepeat || wasNeverSent(error)) {
      return null;
    }
    throw new Failure(
      'replica-unreachable',
      `This was passed on to the runner at ${conductor.url}, but ${causeOf(error)}. Look whether it was carried out before you repeat it.`,
    );
  }
}
