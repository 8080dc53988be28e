/** Doors that check AWS's signatures, in front of servers that know nothing of them. */
import { connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import {
  API,
  array,
  frameSplitter,
  int16,
  int32,
  int64,
  readRequest,
  response,
  string,
} from '../../../src/lab/scripted/kafka-frames';
import { listen } from '../../../src/lab/scripted/loopback-server';
import { LOOPBACK } from '../../../src/lab/ports';
import { serveHttp } from '../scripted-broker';
import type { Account } from './account';
import { type Signed, verifyMskToken, verifyRequest } from './signature';

const [UNSUPPORTED_MECHANISM, AUTHENTICATION_FAILED] = [33, 58];

export const IAM_PROPERTIES = `security.protocol=SASL_PLAINTEXT
sasl.mechanism=AWS_MSK_IAM
sasl.jaas.config=software.amazon.msk.auth.iam.IAMLoginModule required;
sasl.client.callback.handler.class=software.amazon.msk.auth.iam.IAMClientCallbackHandler
`;

/**
 * MSK's IAM listener, in front of one plaintext broker. A login lasts as long as its key, and may be renewed only as
 * the same principal. `graceMs` forgives lateness, for a machine that stands still.
 */
export async function startMskGate(account: Account, broker: string, { region = 'eu-west-1', graceMs = 0 } = {}) {
  const brokerPort = Number(broker.split(':')[1]);
  const addressOf = (port: number) => Buffer.from([...Buffer.from(LOOPBACK), ...int32(port)]);
  const sockets = new Set<Socket>();
  /** The logins of each connection, in order. */
  const connections: Signed[][] = [];
  const refusals: string[] = [];

  const throttle = { loginsToTurnAway: 0 };

  const whyRefused = (login: Signed | null, earlier?: Signed) =>
    (throttle.loginsToTurnAway-- > 0 && '[a1]: Too many connects') ||
    (login?.region !== region && 'Access denied') ||
    (Date.now() > login!.expiresAtMs + graceMs && 'Expired') ||
    (earlier && earlier.key.principal !== login!.key.principal && 'Cannot change principals');

  const server = await listen((client) => {
    const upstream = connect({ host: LOOPBACK, port: brokerPort, noDelay: true });
    const logins = connections[connections.push([]) - 1]!;
    for (const socket of [client, upstream]) {
      sockets.add(socket.on('error', () => undefined).on('close', () => (client.destroy(), upstream.destroy())));
    }
    const fromBroker = (frame: Buffer) => {
      const [copy, at] = [Buffer.from(frame), frame.indexOf(addressOf(brokerPort))];
      client.write(at < 0 ? copy : (addressOf(server.port).copy(copy, at), copy));
    };
    const fromClient = (frame: Buffer) => {
      const { apiKey, correlationId, body } = readRequest(frame);
      if (apiKey === API.saslHandshake) {
        const code = body.string() === 'OAUTHBEARER' ? 0 : UNSUPPORTED_MECHANISM;
        client.write(response(correlationId, int16(code), array(['OAUTHBEARER'], string)));
      } else if (apiKey === API.saslAuthenticate) {
        const login = verifyMskToken(account.keys, /auth=Bearer ([\w-]+)/.exec(String(body.bytes()))![1]!);
        const refusal = whyRefused(login, logins.at(-1));
        const lifeMs = refusal ? 0 : Math.max(2500, login!.expiresAtMs - Date.now());
        void (refusal ? refusals.push(refusal) : logins.push(login!));
        const outcome = refusal ? [int16(AUTHENTICATION_FAILED), string(refusal)] : [int16(0), int16(-1)];
        client.write(response(correlationId, outcome, int32(0), int64(lifeMs)));
      } else if (apiKey === API.apiVersions || Date.now() <= (logins.at(-1)?.expiresAtMs ?? -Infinity) + graceMs) {
        upstream.write(Buffer.from(frame));
      } else {
        refusals.push('A request without a valid login');
        client.destroy();
      }
    };
    upstream.on('data', frameSplitter(fromBroker));
    client.on('data', frameSplitter(fromClient)).resume();
  });
  return {
    ...{ bootstrap: [`${LOOPBACK}:${server.port}`], connections, refusals, throttle },
    close: () => (server.close(), sockets.forEach((socket) => socket.destroy())),
  };
}

const WORKSPACE = '/workspaces/ws-12345678';

/** A workspace of Amazon Managed Service for Prometheus, in front of a Prometheus. */
export async function startWorkspace(account: Account, prometheusUrl: string) {
  const signed: Array<Signed | null> = [];
  const server = await serveHttp(async (request, reply) => {
    const body = await text(request);
    const one = verifyRequest(account.keys, request, body);
    signed.push(one);
    if (one?.service !== 'aps' || Date.now() > one.expiresAtMs) {
      return void reply.writeHead(403).end('{"message":"The request signature does not match."}');
    }
    const headers = { 'content-type': request.headers['content-type']! };
    const answer = await fetch(prometheusUrl + request.url!.replace(WORKSPACE, ''), { method: 'POST', headers, body });
    reply.writeHead(answer.status).end(await answer.text());
  });
  return { url: `http://${server.host}${WORKSPACE}`, signed, close: server.close };
}
