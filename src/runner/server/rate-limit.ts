import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { API_PREFIX, ROUTES } from '../../core/api/routes';
import { Failure } from '../../core/base/failure';
import { counted } from '../../core/base/words';
import type { Access } from './access';
import { identify, isFromReplica } from './callers';

const WINDOW_MS = 1000;

/** A load must always be stoppable. */
export const NEVER_LIMITED_ROUTE = 'stopRun';

/** Alerts and restarts hang on the first three. */
const NEVER_REFUSED = new Set<string | undefined>([
  '/metrics',
  `${API_PREFIX}/health`,
  `${API_PREFIX}/ready`,
  `${API_PREFIX}/${ROUTES[NEVER_LIMITED_ROUTE].path}`,
]);

/** All of Grafana's users come from one address with one token, so they are told apart by name. */
function allowanceOf({ headers, ip }: FastifyRequest, access: Access): string {
  try {
    return `caller ${identify(headers, access).name}`;
  } catch {
    return `stranger ${ip}`;
  }
}

/** Each caller has an allowance of its own, so a flood shuts out only whoever makes it. */
export function limitRequestRate(server: FastifyInstance, access: () => Access): void {
  const refusal = () =>
    new Failure(
      'too-many-requests',
      `One user or script may make ${counted(access().requestsPerSecond, 'request')} a second. Try again, or raise api.requestsPerSecond in the runner's config.`,
    );
  void server.register(rateLimit, { global: false }).after(() => {
    const count = server.createRateLimit({
      max: () => access().requestsPerSecond,
      timeWindow: WINDOW_MS,
      // The library ends a window by the wall clock. Set back an hour, that would shut callers out for as long.
      keyGenerator: (request) => `${Math.floor(performance.now() / WINDOW_MS)} ${allowanceOf(request, access())}`,
      // What a replica passes on, it has counted.
      allowList: (request) => NEVER_REFUSED.has(request.routeOptions.url) || isFromReplica(request.headers, access()),
    });
    server.addHook('onRequest', async (request, reply) => {
      const allowance = await count(request);
      if (!allowance.isAllowed && allowance.isExceeded) {
        void reply.header('retry-after', WINDOW_MS / 1000);
        throw refusal();
      }
    });
  });
}
