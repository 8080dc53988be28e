import type { ResourceName } from './resources';

const IF_ONE = 'If only one broker is hot, move leaders off it.';

const WHO = '"kafka-headroom explain" names the topic and the client behind a rise.';

const TABLE = {
  boundary: `${WHO} Slow that producer down or give it a quota. ${IF_ONE} If all are, add brokers.`,
  'bytes-out': `"kafka-headroom explain" says who is reading more. Pause that consumer or give it a consumer_byte_rate quota, and throttle any reassignment. ${IF_ONE}`,
  batches: `The batches are too small. ${WHO} Raise linger.ms and batch.size there, or give it a request_percentage quota. ${IF_ONE}`,
  'pending-limit': 'Run "kafka-headroom limits list", then activate the new limit or dismiss it.',
  handlers:
    '"kafka-headroom explain" says whether the broker has more work, or has become slower. With CPU to spare, raise num.io.threads. Otherwise reduce the traffic.',
  'network-threads':
    'Look for a flood of small requests or of new TLS connections. With CPU to spare, raise num.network.threads, which needs no restart.',
  cpu: `Look for recompression, TLS handshakes, tiny batches or another process on the host. ${IF_ONE} If all are, add cores or brokers.`,
  'network-in': `The link carries writes and replication. ${WHO} Have that producer compress or give it a quota, and throttle any reassignment. Then add brokers or a faster link.`,
  'network-out': `The link carries reads and replication. ${WHO} Pause a replaying consumer or give it a consumer_byte_rate quota, and throttle any reassignment. Then add brokers or a faster link.`,
  'disk-space':
    "Grow the volume, or lower retention.ms or retention.bytes on the largest topics. If other brokers have room, move replicas to them. Never delete a running broker's log files by hand.",
  'disk-io':
    'Look for consumers that read old data, a reassignment or compaction, and slow them down. Then give the volume more throughput, or add brokers. An SSD can be busy all the time and take more, so check its latency first.',
  partitions: 'Delete unused topics, and give new ones fewer partitions. Then add brokers, and move replicas to them.',
  connections:
    'Find the clients that leak connections, and cap them with max.connections.per.ip. Then raise max.connections or the limit on open files, which log segments count against too.',
};

/** What to do about a broker that is running out of each resource. Alerts, `check` and the Cluster page give it. */
export const ADVICE: Record<ResourceName, string> = TABLE;
