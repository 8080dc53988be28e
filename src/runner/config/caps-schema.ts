import { z } from 'zod';
import { bytesPerSecondSchema, bytesSchema, secondsSchema } from './values';

/** What no run on a cluster may pass. */
interface Caps {
  /** For the whole cluster. */
  bytesPerSecond: number;
  seconds: number;
  diskBytesPerBroker?: number;
  /** The free space that each of the brokers' disks keeps. */
  diskFloorBytes?: number;
  /** Traffic that is not ours, for the whole cluster. */
  foreignBytesPerSecond: number;
  /** What the generator's network link carries in each direction. */
  linkBytesPerSecond?: number;
}

const positive = z.number().positive();

/** Elsewhere a key without a value counts as left out. A cap left blank must not fall back on a generous default. */
function blanksAsNull(caps: unknown): unknown {
  return caps instanceof Object && !Array.isArray(caps)
    ? Object.fromEntries(Object.entries(caps).map(([key, value]) => [key, value ?? null]))
    : caps;
}

export const capsSchema = z.preprocess(
  blanksAsNull,
  z
    .strictObject({
      rate: bytesPerSecondSchema
        .pipe(positive)
        .prefault('10GB/s')
        .describe('The highest rate that a run offers to the whole cluster, such as 500MB/s. By default, 10GB/s.'),
      duration: secondsSchema
        .pipe(positive)
        .prefault('24h')
        .describe('The longest that a run lasts, such as 2h. By default, 24h.'),
      diskPerBroker: bytesSchema
        .pipe(positive)
        .optional()
        .describe(
          'The most test data that a broker holds at once, such as 50GB. By default, a quarter of the free space, or 10GB where brokers do not report that. It is lowered to what there is room for.',
        ),
      diskFloor: bytesSchema
        .pipe(positive)
        .optional()
        .describe(
          "The free space that each log directory keeps, such as 20GB. Any load stops before it has less. By default, a tenth of a broker's disk, and at most 5 GB.",
        ),
      foreignTraffic: bytesPerSecondSchema
        .prefault('100kB/s')
        .describe(
          "Other clients' traffic that is tolerated in the whole cluster. More refuses or stops a run. By default, 100kB/s.",
        ),
      generatorLink: bytesPerSecondSchema
        .pipe(positive)
        .optional()
        .describe(
          "What a worker's network link carries each way, such as 1GB/s. A shortfall past 85% of it is blamed on the generator, not the cluster. By default, what its card tells, or else 125MB/s. Set it in a container or a virtual machine, whose card tells no speed or a wrong one.",
        ),
    })
    .transform((caps): Caps => ({
      bytesPerSecond: caps.rate,
      seconds: caps.duration,
      diskBytesPerBroker: caps.diskPerBroker,
      diskFloorBytes: caps.diskFloor,
      foreignBytesPerSecond: caps.foreignTraffic,
      linkBytesPerSecond: caps.generatorLink,
    })),
);
