/** Brings one scripted broker to a ratio of any one resource, and leaves its others calm. */
import type { ResourceName } from '../../src/core/capacity/resources';
import { withRetest } from './stored-samples';
import type { SimulatedWatch } from './watched-cluster';

/** The traffic of a broker that is being filled: 30% of the limit. The others should carry less. */
const BYTES_IN = 18e6;
const FAST = { value: 10e9, origin: 'typed' } as const;

type Filler = (watch: SimulatedWatch, index: number, ratio: number) => unknown;

const shown =
  (name: string, factsAt: (ratio: number) => object): Filler =>
  (watch, index, ratio) => {
    const others = (watch.facts.get(`kafka-${index}`) ?? []).filter((facts) => facts.name !== name);
    watch.facts.set(`kafka-${index}`, [...others, { name, ...factsAt(ratio) }]);
  };

const exported =
  (linesAt: (ratio: number) => string): Filler =>
  (watch, index, ratio) =>
    watch.brokers[index].set({ extra: linesAt(ratio) });

const withCeiling = (watch, name, perSecond) =>
  (watch.limit = { ...watch.limit, ceilings: { ...watch.limit.ceilings, [name]: { perSecond, bound: 'measured' } } });

export const FILLERS: Record<ResourceName | 'busy disk', Filler> = {
  boundary: (watch, index, ratio) => watch.brokers[index].set({ bytesPerSecond: ratio * 60e6 }),
  'bytes-out': (watch, index, ratio) => {
    withCeiling(watch, 'bytesOut', 600e6);
    watch.brokers[index].set({ bytesPerSecond: BYTES_IN, replayedBytesPerSecond: ratio * 600e6 - 3 * BYTES_IN });
  },
  batches: (watch, index, ratio) => {
    withCeiling(watch, 'batches', BYTES_IN / 1000 / 10 / ratio);
    watch.brokers[index].set({ bytesPerSecond: BYTES_IN });
  },
  'pending-limit': (watch, index, ratio) => {
    watch.limit = withRetest(watch.limit, 0.3 / ratio);
    watch.brokers[index].set({ bytesPerSecond: BYTES_IN });
  },
  handlers: (watch, index, ratio) => watch.brokers[index].set({ idle: Math.max(0, 1 - 0.8 * ratio) }),
  'network-threads': exported(
    (ratio) => `kafka_network_socketserver_networkprocessoravgidlepercent ${Math.max(0, 1 - 0.8 * ratio)}`,
  ),
  cpu: shown('cpu', (ratio) => ({ busyCores: 8 * ratio, capacities: { cores: { value: 8, origin: 'seen' } } })),
  'network-in': shown('in', (ratio) => ({
    networkInBytesPerSecond: ratio * FAST.value,
    capacities: { networkBytesPerSecond: FAST },
  })),
  'network-out': shown('out', (ratio) => ({
    networkOutBytesPerSecond: ratio * FAST.value,
    capacities: { networkBytesPerSecond: FAST },
  })),
  'disk-space': shown('space', (ratio) => ({
    volumes: [{ paths: ['/data'], totalBytes: 1e12, usableBytes: Math.max(0, 1 - ratio) * 1e12 }],
  })),
  'disk-io': shown('io', (ratio) => ({
    diskBytesPerSecond: ratio * FAST.value,
    capacities: { diskBytesPerSecond: FAST },
  })),
  'busy disk': shown('io', (ratio) => ({ diskBusyRatio: Math.min(1, ratio) })),
  partitions: exported((ratio) => `kafka_server_replicamanager_partitioncount ${Math.round(4000 * ratio)}`),
  connections: exported((ratio) => `process_open_fds ${Math.round(50_000 * ratio)}\nprocess_max_fds 50000`),
};

export const resourceOf = (filler: keyof typeof FILLERS) => (filler === 'busy disk' ? 'disk-io' : filler);

/** What someone on call would look for in a sentence about each resource. */
export const WORDS: Record<ResourceName, RegExp> = {
  boundary: /incoming traffic/,
  'bytes-out': /bytes out/,
  batches: /batches/,
  'pending-limit': /later search/,
  handlers: /request handlers/,
  'network-threads': /network threads/,
  cpu: /CPU/,
  'network-in': /inbound/,
  'network-out': /outbound/,
  'disk-space': /disk is [\d.]+% full|disk of .* full in/,
  'disk-io': /I\/O/,
  partitions: /partition count/,
  connections: /connections/,
};
