import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { version } from '../../../package.json';
import { worstFirst } from '../../core/watch/views';
import type { Config } from '../config/schema';
import type { ClusterWatcher } from '../watch/cluster-watcher';
import { bearsToken } from './access';
import { renderMetrics } from './metrics-page';

const HEALTH_PATH = '/api/v1/health';
/** A cluster's name has up to 100 characters, and one character takes up to 12 in a URL. */
const MAX_PARAMETER_LENGTH = 1200;

interface ServerParts {
  config: Config;
  watchers: ReadonlyMap<string, ClusterWatcher>;
  token: string | undefined;
  log: Logger;
}

function fail(reply: FastifyReply, status: number, code: string, message: string): FastifyReply {
  return reply.code(status).send({ error: { code, message } });
}

export function createServer({ config, watchers, token, log }: ServerParts): FastifyInstance {
  const server = Fastify({
    forceCloseConnections: true,
    requestTimeout: 30_000,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    frameworkErrors: (_error, _request, reply) => void fail(reply, 400, 'bad-request', 'The address is not valid.'),
  });

  server.addHook('onRequest', async (request, reply) => {
    void reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    // Liveness probes carry no token, and the health route tells nothing about any cluster.
    const isOpen = token === undefined || request.routeOptions.url === HEALTH_PATH;
    if (!isOpen && !bearsToken(request.headers.authorization, token)) {
      return fail(reply.header('www-authenticate', 'Bearer'), 401, 'unauthorized', 'The token is missing or wrong.');
    }
    return undefined;
  });
  server.setNotFoundHandler((_request, reply) =>
    fail(reply, 404, 'not-found', 'There is nothing here. The runner serves GET /api/v1/clusters and GET /metrics.'),
  );
  server.setErrorHandler<FastifyError>((error, _request, reply) => {
    if (error.statusCode !== undefined && error.statusCode < 500) {
      return fail(reply, error.statusCode, 'bad-request', error.message);
    }
    log.error(error.stack ?? error.message);
    return fail(reply, 500, 'internal-error', 'The runner failed. Its log has the cause.');
  });

  server.get(HEALTH_PATH, () => ({ status: 'ok', version }));
  server.get('/api/v1/clusters', () => ({
    clusters: worstFirst([...watchers.values()].map((watcher) => watcher.summary())),
  }));
  server.get<{ Params: { name: string } }>('/api/v1/clusters/:name', async ({ params: { name } }, reply) => {
    return watchers.get(name)?.status() ?? fail(reply, 404, 'unknown-cluster', `There is no cluster "${name}".`);
  });
  server.get('/metrics', async (_request, reply) => {
    const clusters = [...watchers.values()].map((watcher) => watcher.watched());
    const { contentType, text } = await renderMetrics(config, clusters);
    return reply.type(contentType).send(text);
  });
  return server;
}
