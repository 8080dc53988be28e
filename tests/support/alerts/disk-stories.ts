import { GB, HOUR, metadataOfLogs, watchingLogs, watchingLogSizes } from '../simulated-disks';
import { Story } from './story';

/** Disks that fill, and disks that only seem to. */
export function testDiskStories(rulesFile: string): void {
  test('a disk warns days before it is full, pages hours before, and is calm once the retention is cut', () => {
    const logs = (seconds: number, retention = Infinity) => ({
      rateAt: () => 10e6,
      ageSeconds: HOUR,
      retention: { seconds: retention },
      totalBytes: 10e6 * (HOUR + seconds),
    });
    const cluster = watchingLogs(logs(30 * 24 * HOUR));
    const story = new Story(rulesFile, { production: cluster }).pass(6).firing();
    cluster.metadata = metadataOfLogs(logs(48 * HOUR));
    cluster.metadata.brokers.slice(1).forEach((broker) => (broker.facts = undefined));
    story.pass(7).firing('DiskFilling');
    cluster.metadata = metadataOfLogs(logs(2 * HOUR + 1.5));
    cluster.metadata.brokers.slice(1).forEach((broker) => (broker.facts = undefined));
    const summary = 'production: a disk of kafka-0 will be full in 2h (threshold: 6h).';
    story.pass(4).firing('DiskFilling', 'DiskFullSoon').says('DiskFullSoon', summary, 'kafka-0');
    cluster.metadata = metadataOfLogs(logs(2 * HOUR, HOUR));
    story.pass(9).firing().end({ DiskFilling: 1, DiskFullSoon: 1 });
  });

  test('the sawtooth of deletions raises no alert', () => {
    const cluster = watchingLogSizes(100 * GB, (seconds) => 64 * GB + 10e6 * (seconds % 300));
    new Story(rulesFile, { production: cluster }).pass(25).end({});
  });
}
