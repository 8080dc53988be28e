import { Failure, messageOf, UsageError } from '../../core/failure';
import { HEARTBEAT_MS, type RunnerMessage, type WorkerMessage } from './messages';
import { WorkerService } from './worker-service';

/**
 * The lease: 2.5 s. It is counted in our own beats and not by the clock, so a worker that was itself held up does not
 * blame the runner before it has read its messages.
 */
const MAX_SILENT_BEATS = 10;

const service = new WorkerService();
let silentBeats = 0;
let quitting = false;

function send(message: WorkerMessage): void {
  // Failing to send means that the runner is gone, which 'disconnect' handles.
  process.send?.(message, () => undefined);
}

function quit(): void {
  if (!quitting) {
    quitting = true;
    void service.abandon().finally(() => process.exit());
  }
}

async function answer({ id, method, argument }: Extract<RunnerMessage, { type: 'call' }>): Promise<void> {
  try {
    send({ type: 'result', id, result: await service[method](argument!) });
  } catch (error) {
    const problem = { code: error instanceof Failure ? error.code : 'worker-failed', message: messageOf(error) };
    send({ type: 'failure', id, problem, usage: error instanceof UsageError });
  }
}

function beat(): void {
  const progress = service.progress();
  // Without a load there is nothing to guard, and the runner may be busy for as long as it likes.
  if (progress && ++silentBeats > MAX_SILENT_BEATS) {
    quit();
  } else if (progress) {
    send({ type: 'progress', progress });
  }
}

if (process.connected) {
  // Ctrl-C reaches the whole process group. The runner ends the load in order, and needs our totals.
  process.on('SIGINT', () => undefined);
  process.on('disconnect', quit);
  process.on('message', (message: RunnerMessage) => {
    silentBeats = 0;
    if (message.type === 'call' && !quitting) {
      void answer(message);
    }
  });
  setInterval(beat, HEARTBEAT_MS);
} else {
  process.stderr.write('This is a load worker. kafka-headroom starts it by itself.\n');
  process.exitCode = 2;
}
