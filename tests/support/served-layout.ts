/** A layout as servers on loopback, for the built runner to read. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sum } from '../../src/core/base/statistics';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { tempFolder } from './cli';
import { type Layout, LIMIT_MESSAGES } from './placed-clusters';
import { ScriptedBroker, servePage } from './scripted-broker';
import { LIMIT } from './watched-cluster';

/** `cluster` goes into a config. */
export async function serveLayout({ brokers: count, partitions, racks, settings }: Layout) {
  const topics = [...groupBy(partitions, ({ topic = 'orders' }) => topic)].map(([name, own]) => [
    name,
    {
      partitions: own.map(({ replicas, share = 0, sizeBytes = 1e9 }) => ({
        replicas,
        sizeBytes,
        messagesPerSecond: share * LIMIT_MESSAGES,
      })),
    },
  ]);
  const disks = [{ totalBytes: 4e12, usableBytes: 2e12 }];
  const kafka = await startFakeKafka({
    brokers: Array.from({ length: count }, (_, at) => ({ rack: racks?.[at] ?? null, disks })),
    topics: Object.fromEntries(topics),
  });
  const led = groupBy(partitions, ({ replicas }) => replicas[0]);
  const brokers = Array.from({ length: count }, (_, at) => {
    const messagesPerSecond = LIMIT_MESSAGES * sum((led.get(at + 1) ?? []).map(({ share = 0 }) => share));
    return new ScriptedBroker({ bytesPerSecond: 1000 * messagesPerSecond, idle: 0.99 });
  });
  const exporters = await Promise.all(
    brokers.map((broker) => servePage({ page: () => broker.page().replace(/^.*\{topic=.*\n/gm, '') })),
  );
  const limit = { file: join(tempFolder(), 'limit.json') };
  writeFileSync(limit.file, JSON.stringify(LIMIT));
  const cluster = {
    bootstrap: kafka.bootstrap,
    limit,
    hardware: settings?.hardware,
    metrics: { exporters: exporters.map(({ url }) => url) },
    brokerIds: Object.fromEntries(exporters.map(({ host }, at) => [host, at + 1])),
  };
  const stop = () => {
    exporters.forEach(({ close }) => close());
    return kafka.stop();
  };
  return { cluster, brokers, stop };
}
