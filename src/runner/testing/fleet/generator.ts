import { Failure, UsageError } from '../../../core/base/failure';
import { signMskToken } from '../../../system/aws/signing';
import { localLauncher } from '../launchers/local';
import { describeMistake, loadSpecSchema } from '../../../worker/contract/calls';
import { loadSamples } from '../../../worker/contract/payload-file';
import type { Generator, Load, LoadSpec } from '../../../worker/contract/load';
import { discoverLayout } from '../../../worker/contract/layout';
import { Fleet } from './fleet';
import { LOOPBACK_LISTENER } from './listener';
import type { RemoteWorker } from './remote-worker';
import { RunningLoad } from './running-load';

/** A worker gives up on each step of its set-up well before this. It only guards against a hang. */
const PREPARE_MS = 120_000;
const BEGIN_MS = 10_000;
const MOST_ATTEMPTS = 3;
const LOCAL_START_SECONDS = 60;

/** Without the AWS identity, which may hold keys. Workers ask the runner for tokens. */
function forWorkers(spec: LoadSpec): LoadSpec {
  const { kafka } = spec;
  return kafka.sasl?.mechanism === 'AWS_MSK_IAM'
    ? { ...spec, kafka: { ...kafka, sasl: { mechanism: 'AWS_MSK_IAM' } } }
    : spec;
}

function checkSpec(spec: LoadSpec): void {
  const { error } = loadSpecSchema.safeParse(forWorkers(spec));
  if (error) {
    throw new UsageError('bad-load', `No worker would take this load (${describeMistake(error)}).`);
  }
}

async function shareSamples({ workload: { payload } }: LoadSpec, workers: RemoteWorker[]): Promise<void> {
  const lacking = workers.filter((worker) => payload.kind === 'file' && worker.samplesSha256 !== payload.sha256);
  if (payload.kind === 'file' && lacking.length > 0) {
    const samples = (await loadSamples(payload)).toString('base64');
    // In turn, because each copy can be 21 MB.
    for (const worker of lacking) {
      await worker.call('keepSamples', PREPARE_MS, samples);
      worker.samplesSha256 = payload.sha256;
    }
  }
}

/** No worker is told to begin before all are ready, and then all are told at once. That needs no common clock. */
async function beginTogether(spec: LoadSpec, workers: RemoteWorker[]): Promise<Load> {
  const layout = await discoverLayout(spec);
  await shareSamples(spec, workers);
  const { sasl } = spec.kafka;
  for (const worker of workers) {
    worker.signToken = sasl?.mechanism === 'AWS_MSK_IAM' ? () => signMskToken(sasl.identity ?? {}) : undefined;
  }
  const [shape] = await Promise.all(
    workers.map((worker, index) =>
      worker.call('prepare', PREPARE_MS, { spec: forWorkers(spec), layout, share: { index, of: workers.length } }),
    ),
  );
  await Promise.all(
    workers.map(async (worker) => {
      worker.progress = await worker.call('begin', BEGIN_MS);
      worker.gauge.start(shape!.wireBytesPerMessage, worker.progress);
    }),
  );
  return new RunningLoad(spec, layout, workers, shape!);
}

/** Has a fleet's workers serve one load after another. */
export class FleetGenerator implements Generator {
  private load: Load | null = null;

  constructor(
    private readonly fleet: Fleet,
    private readonly ofEveryLoad: Pick<LoadSpec, 'emptyKeys'> = {},
  ) {}

  async start(ownSpec: LoadSpec): Promise<Load> {
    const spec = { ...this.ofEveryLoad, ...ownSpec };
    checkSpec(spec);
    await this.load?.stop();
    for (let attempt = 1; ; attempt++) {
      const workers = await this.fleet.readyWorkers();
      try {
        return (this.load = await beginTogether(spec, workers));
      } catch (error) {
        // The others may be anywhere in their set-up. Ending them leaves nothing half done.
        await this.fleet.dismissAll();
        if (!(error instanceof Failure && error.code === 'worker-lost') || attempt === MOST_ATTEMPTS) {
          throw error;
        }
      }
    }
  }

  workerPids(): number[] {
    return this.fleet.rows().flatMap(({ pid, state }) => (state === 'missing' ? [] : pid));
  }

  close(): Promise<void> {
    return this.fleet.close();
  }
}

/** Local workers, for load that is not a run. They are started when first needed. */
export function createGenerator({ workers, workerEntry }: { workers: number; workerEntry?: string }): Generator {
  const quiet = { log() {}, waiting() {} };
  const size = { count: workers, mostCount: workers, startSeconds: LOCAL_START_SECONDS };
  return new FleetGenerator(
    new Fleet({ launcher: localLauncher(workerEntry), address: async () => LOOPBACK_LISTENER, ...size, ...quiet }),
  );
}
