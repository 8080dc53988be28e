import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { hasRole, type Role } from '../core/api/roles';

/** Who is signed in. The preview has one user at a time, and no login page. */
export interface User {
  login: string;
  orgRole: Role | 'None';
}

/** The value of X-Grafana-Context. Go sends its UTF-8 bytes as they are, and Node takes those as Latin-1. */
export function contextOf({ login, orgRole }: User): string {
  const context = { UserID: 1, OrgID: 1, OrgRole: orgRole, Login: login, Name: login, Email: '', IsAnonymous: false };
  return Buffer.from(JSON.stringify(context)).toString('latin1');
}

/** The options of a route that Grafana keeps for this role and above. */
export function onlyFor(least: Role, user: User) {
  return {
    onRequest: async (_request: FastifyRequest, reply: FastifyReply) =>
      hasRole(user.orgRole, least) ? undefined : reply.code(403).send({ message: 'Access denied' }),
  };
}

const RENEWAL_PATH = '/api/user/auth-tokens/rotate';

/** Grafana refuses a session that is due for renewal before any route sees the request. */
export function addSession(server: FastifyInstance) {
  let isDue = false;
  server.addHook('onRequest', async ({ url }, reply) =>
    isDue && url.startsWith('/api/') && url !== RENEWAL_PATH
      ? reply.code(401).send({ message: 'Unauthorized', messageId: 'session.token.rotate' })
      : undefined,
  );
  server.post(RENEWAL_PATH, () => {
    isDue = false;
    return {};
  });
  return { expire: () => void (isDue = true) };
}
