import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { version } from '../../../package.json';
import type { Readiness } from '../../core/api/replies';
import { API_PREFIX, type Route, type RouteName, ROUTES } from '../../core/api/routes';
import { Failure, messageOf } from '../../core/base/failure';
import { validate } from '../config/mistakes';
import type { Replicas } from '../replicas/replicas';
import type { Store } from '../store/store';
import { type Access, assertMay, assertNoDotSegments, assertNotForeign } from './access';
import { MAX_BODY_BYTES, maxBodyBytes, refuseLargeBody, takeOnlyJson } from './body';
import { type Caller, identify } from './callers';
import { BadRequest, replyTo } from './errors';
import { adviceHandlers } from './handlers/advice';
import { alertHandlers } from './handlers/alerts';
import { answerHandlers } from './handlers/answers';
import { clusterHandlers } from './handlers/clusters';
import type { Call, Handlers, Parts } from './handlers/contract';
import { estimateHandlers } from './handlers/estimate';
import { explainHandlers } from './handlers/explain';
import { limitHandlers } from './handlers/limits';
import { lossHandlers } from './handlers/losses';
import { runHandlers } from './handlers/runs';
import { renderMetrics, type RunnerFigures } from './metrics-page';
import { QuestionQueue } from './question-queue';
import { limitRequestRate } from './rate-limit';
import { addReplicaRoutes, askConductor } from './replica-routes';

const HANDLERS: Handlers<RouteName> = {
  ...clusterHandlers,
  ...runHandlers,
  ...limitHandlers,
  ...adviceHandlers,
  ...alertHandlers,
  ...answerHandlers,
  ...estimateHandlers,
  ...explainHandlers,
  ...lossHandlers,
};

const JSON_TYPE = 'application/json; charset=utf-8';

/** What these say or record depends on who asks, so two callers never share an answer. */
const PERSONAL_ROUTES: readonly RouteName[] = ['me', 'exportLimit'];

/** Asked for each request, since a reload changes the answers. */
export interface Runner {
  readonly access: Access;
  readonly replicas: Replicas;
  /** Settles once it knows its clusters, which may wait for another replica's records. */
  readonly started: Promise<unknown>;
  store(): Store;
  parts(): Parts;
  readiness(): Readiness;
  figures(): RunnerFigures;
}

function inputOf({ method, input }: Route, { query, body = {} }: FastifyRequest): unknown {
  const fields = method === 'GET' ? { ...(query as object) } : body;
  if (!(fields instanceof Object) || Array.isArray(fields)) {
    throw new BadRequest('The body must be a JSON object.');
  }
  const result = validate(input, fields);
  if ('mistakes' in result) {
    const [{ message = '', path = [] } = {}] = result.mistakes;
    throw new BadRequest(message, path.join('.'));
  }
  return result.data;
}

function addRoute(server: FastifyInstance, name: RouteName, runner: Runner): void {
  const route: Route = ROUTES[name];
  const handle = HANDLERS[name] as (call: Call, input: unknown) => unknown;
  const questions = new QuestionQueue();
  server.route<{ Params: { id?: string } }>({
    method: route.method,
    url: `${API_PREFIX}/${route.path}`,
    bodyLimit: maxBodyBytes(name),
    // Before the body is read.
    async onRequest(request) {
      const { access } = runner;
      const caller = identify(request.headers, access);
      assertMay(caller, route.role, access);
      request.setDecorator('caller', caller);
    },
    async handler(request, reply) {
      const caller = request.getDecorator<Caller>('caller');
      await runner.started;
      const relayed = await askConductor(runner, name, request, caller);
      if (relayed) {
        return reply.code(relayed.status).type(JSON_TYPE).send(relayed.json);
      }
      const call = { ...runner.parts(), caller, id: request.params.id ?? '' };
      const input = inputOf(route, request);
      // An order, such as to stop a load, waits for no viewer.
      if (route.method === 'POST') {
        const outcome = await handle(call, input);
        await runner.replicas.notifyAll();
        return outcome;
      }
      const question = PERSONAL_ROUTES.includes(name) ? Symbol() : JSON.stringify([call.id, input]);
      const json = await questions.answer(question, () => handle(call, input));
      return reply.type(JSON_TYPE).send(json);
    },
  });
}

export function createServer(runner: Runner, log: Logger): FastifyInstance {
  const fail = (error: unknown, reply: FastifyReply) => {
    const known = replyTo(error);
    if (!known) {
      log.error((error instanceof Error && error.stack) || messageOf(error));
    }
    const unknown = { error: { code: 'internal-error', message: 'The runner failed. Its log has the cause.' } };
    void reply.code(known?.status ?? 500).send(known?.body ?? unknown);
  };
  const { certificate } = runner.access;
  const server = Fastify({
    https: certificate && { cert: certificate.cert, key: certificate.key },
    forceCloseConnections: true,
    requestTimeout: 30_000,
    bodyLimit: MAX_BODY_BYTES,
    frameworkErrors: (_error, _request, reply) => fail(new BadRequest('The address is not valid.'), reply),
  });
  server.decorateRequest('caller', null);
  takeOnlyJson(server);
  server.setErrorHandler<FastifyError>((error, _request, reply) =>
    fail(error.statusCode === 413 ? refuseLargeBody(reply) : error, reply),
  );
  server.setNotFoundHandler(() => {
    throw new Failure(
      'not-found',
      `There is nothing here. The runner serves /metrics, and its API under ${API_PREFIX}.`,
    );
  });
  server.addHook('onRequest', async (request, reply) => {
    void reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    assertNoDotSegments(request.originalUrl);
    if (runner.access.isLoopback) {
      assertNotForeign(request.headers, runner.access);
    }
  });
  limitRequestRate(server, () => runner.access);

  // Probes and scrapes carry no token.
  server.get(`${API_PREFIX}/health`, () => ({ status: 'ok', version }));
  server.get(`${API_PREFIX}/ready`, async (_request, reply) => {
    const readiness = runner.readiness();
    return reply.code(readiness.status === 'ready' ? 200 : 503).send(readiness);
  });
  server.get('/metrics', async (_request, reply) => {
    const { config, watchers } = runner.parts();
    // Dashboards show the worse of two runners' states, and one that is starting would turn them unknown.
    const { isCovered } = runner.replicas;
    const clusters = [...watchers.values()].filter((one) => !(isCovered && one.isStarting)).map(({ latest }) => latest);
    const { contentType, body } = renderMetrics(config, clusters, runner.figures());
    return reply.type(contentType).send(body);
  });
  (Object.keys(ROUTES) as RouteName[]).forEach((name) => addRoute(server, name, runner));
  addReplicaRoutes(server, runner);
  return server;
}
