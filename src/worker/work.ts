import { setFlagsFromString } from 'node:v8';
import { z } from 'zod';
import { Failure, messageOf, UsageError } from '../core/base/failure';
import { ARGUMENTS, describeMistake } from './contract/calls';
import { dial } from './dial';
import {
  CA_VARIABLE,
  HEARTBEAT_MS,
  type Invitation,
  TOKEN_VARIABLE,
  type WorkerApi,
  type WorkerMessage,
} from './contract/protocol';
import { RunnerTokens } from './runner-tokens';
import { WorkerService } from './service';

/**
 * How long the runner may be silent: 2.5 s under load, and otherwise 30 s. It is counted in our own beats and not by
 * the clock, so a worker that was itself held up does not blame the runner before it has read its messages.
 */
const LEASE_BEATS = { loading: 10, waiting: 120 };

export function readInvitation(runnerUrl: string, env: NodeJS.ProcessEnv): Invitation {
  const token = env[TOKEN_VARIABLE]?.trim() ?? '';
  if (!/^[!-~]+$/.test(token)) {
    throw new UsageError('bad-usage', `Set ${TOKEN_VARIABLE} to the token in the command that the runner printed.`);
  }
  if (!URL.canParse(runnerUrl) || !/^wss?:$/.test(new URL(runnerUrl).protocol)) {
    throw new UsageError('bad-usage', "Give the runner's address as it printed it, such as ws://10.0.0.5:9465.");
  }
  return { runnerUrl, token, ca: env[CA_VARIABLE] || undefined };
}

/** A call with an id can be answered, whatever else is wrong with it. */
const callSchema = z.object({
  type: z.literal('call'),
  id: z.int(),
  method: z.string(),
  argument: z.unknown().optional(),
});
const tokenSchema = z.object({ value: z.string().regex(/^[!-~]+$/), lifeSeconds: z.number() });
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['heartbeat', 'dismiss']) }),
  z.object({ type: z.literal('token'), token: tokenSchema }),
  z.object({ type: z.literal('no-token'), reason: z.string() }),
  callSchema,
]);
type Call = z.infer<typeof callSchema>;

function readMessage(text: string): z.infer<typeof messageSchema> | null {
  try {
    return messageSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

const isMethod = (name: string): name is keyof WorkerApi => Object.hasOwn(ARGUMENTS, name);

function perform(service: WorkerApi, { method, argument }: Call): unknown {
  if (!isMethod(method)) {
    throw new Failure('bad-call', `A worker has no call ${JSON.stringify(method.slice(0, 50))}.`);
  }
  const { data, error } = ARGUMENTS[method].safeParse(argument);
  if (error) {
    throw new Failure('bad-call', `The argument of ${method} was refused (${describeMistake(error)}).`);
  }
  return service[method](data as never);
}

async function answer(service: WorkerApi, call: Call): Promise<WorkerMessage> {
  const { id } = call;
  try {
    return { type: 'result', id, result: await perform(service, call) };
  } catch (error) {
    const problem = { code: error instanceof Failure ? error.code : 'worker-failed', message: messageOf(error) };
    return { type: 'failure', id, problem, usage: error instanceof UsageError };
  }
}

interface Options {
  onConnected?(): void;
  /** Ends the work, as being dismissed does. */
  signal?: AbortSignal;
  service?: WorkerApi & Pick<WorkerService, 'progress' | 'abandon'>;
}

/** Serves a runner until it dismisses this worker, and throws if it is lost. Either way the load has stopped. */
export async function work(invitation: Invitation, options: Options = {}): Promise<void> {
  // Opening connections makes much garbage, for which V8 would grow the heap and keep it.
  setFlagsFromString('--heap-growing-percent=20');
  const socket = await dial(invitation);
  // Failing to send means that the runner is gone, which 'close' handles.
  const send = (message: WorkerMessage) => socket.send(JSON.stringify(message), () => undefined);
  const tokens = new RunnerTokens(() => send({ type: 'need-token' }));
  const { onConnected, signal, service = new WorkerService(() => tokens.fetch()) } = options;
  let heartbeat: NodeJS.Timeout | undefined;
  onConnected?.();
  try {
    await new Promise<void>((resolve, reject) => {
      const lose = (how: string) => reject(new Failure('runner-lost', `The runner ${how}, so the load was stopped.`));
      let silentBeats = 0;
      heartbeat = setInterval(() => {
        const progress = service.progress();
        if (++silentBeats > LEASE_BEATS[progress ? 'loading' : 'waiting']) {
          lose('fell silent');
        } else if (progress) {
          send({ type: 'progress', progress });
        }
      }, HEARTBEAT_MS);
      signal?.addEventListener('abort', () => resolve());
      socket.on('close', () => lose('closed the connection'));
      socket.on('message', (data) => {
        const message = readMessage(String(data));
        silentBeats = 0;
        if (!message) {
          lose('sent a malformed message');
        } else if (message.type === 'call') {
          void answer(service, message).then(send);
        } else if (message.type === 'token' || message.type === 'no-token') {
          tokens.receive(message);
        } else if (message.type === 'dismiss') {
          resolve();
        }
      });
      socket.resume();
    });
  } finally {
    clearInterval(heartbeat);
    socket.removeAllListeners('message');
    tokens.close();
    await service.abandon();
    socket.terminate();
  }
}
