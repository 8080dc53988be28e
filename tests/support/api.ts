import type { Replies } from '../../src/core/api/route-replies';
import { type Input, type RouteName, toHttp } from '../../src/core/api/routes';
import { assertReplyFits } from './published-schemas';

/** What Grafana's proxy adds to a user's request. */
export function asGrafanaUser(token: string, role: string, login = role.toLowerCase()): Record<string, string> {
  return { authorization: `Bearer ${token}`, 'x-grafana-context': JSON.stringify({ Login: login, OrgRole: role }) };
}

/** A client of the runner's API, at its own address or at the proxy's. */
export function apiAt(base: string, headers: Record<string, string> = {}, more?: RequestInit) {
  async function send<Name extends RouteName>(name: Name, input = {} as Input<Name>) {
    const { method, path, body } = toHttp(name, input);
    const response = await fetch(`${base}/${path}`, {
      ...more,
      method,
      headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
    });
    const reply = { status: response.status, body: JSON.parse((await response.text()) || '{}') };
    // What is neither comes from Grafana's proxy.
    if (response.ok || reply.body.error) {
      assertReplyFits(name, reply.status, reply.body);
    }
    return reply;
  }
  return {
    send,
    /** The reply. It throws if the request is refused. */
    async call<Name extends RouteName>(name: Name, input?: Input<Name>): Promise<Replies[Name]> {
      const { status, body } = await send(name, input);
      if (status !== 200) {
        throw new Error(`${name} answered ${status}: ${JSON.stringify(body)}`);
      }
      return body;
    },
    /** The status, with the runner's error. */
    async refusal<Name extends RouteName>(name: Name, input?: Input<Name>) {
      const { status, body } = await send(name, input);
      return { status, ...body.error };
    },
  };
}
