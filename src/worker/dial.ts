import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { Failure, messageOf } from '../core/base/failure';
import { CHECKS_CERTIFICATE, trusting } from '../system/tls-checks';
import { type Greeting, type Invitation, PROTOCOL_VERSION } from './contract/protocol';

/** A new Pod's name service and network rules can take some seconds to work. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 500;
const HANDSHAKE_MS = 5000;
/** By code or, for a handshake that got no answer, by message. */
const PASSING_ERRORS = /ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|handshake has timed out/;
const MAX_REASON_CHARACTERS = 500;

function connect({ runnerUrl, token, ca }: Invitation): Promise<WebSocket> {
  const greeting: Greeting = { protocol: String(PROTOCOL_VERSION), host: hostname(), pid: String(process.pid) };
  const socket = new WebSocket(new URL(`?${new URLSearchParams(greeting)}`, runnerUrl), {
    headers: { authorization: `Bearer ${token}` },
    handshakeTimeout: HANDSHAKE_MS,
    ...trusting(ca),
    ...CHECKS_CERTIFICATE,
  });
  return new Promise((resolve, reject) => {
    // Paused, so that nothing that the runner says at once is lost before the caller listens.
    socket.on('error', reject).once('open', () => (socket.pause(), resolve(socket)));
    socket.once('unexpected-response', async (_request, response) => {
      const reason = (await text(response).catch(messageOf)).slice(0, MAX_REASON_CHARACTERS);
      reject(new Failure('worker-refused', `The runner refused this worker (HTTP ${response.statusCode}). ${reason}`));
      socket.terminate();
    });
  });
}

/** The socket is paused. */
export async function dial(invitation: Invitation): Promise<WebSocket> {
  for (const deadlineMs = performance.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      return await connect(invitation);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (error instanceof Failure) {
        throw error;
      }
      if (!PASSING_ERRORS.test(code || messageOf(error)) || performance.now() > deadlineMs) {
        const reason = messageOf(error) || code;
        throw new Failure('runner-unreachable', `Cannot reach the runner at ${invitation.runnerUrl}: ${reason}`);
      }
    }
  }
}
