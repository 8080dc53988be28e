/** Three brokers in three racks, at 40% of their limit, and at 73% for three hours of each day. */
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/core/base/units';
import { backfilledPrometheus, type Moment } from './backfill';
import { startFakeKafka } from '../../src/lab/scripted/fake-kafka';
import { writeLimit } from './loss-lab';
import { point } from './stored-samples';

const LIMIT_BYTES = 100e6;
const THIS_HOUR_MS = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;

/** The start of the next busy hours. */
export const NOON_MS = THIS_HOUR_MS + 5 * HOUR_MS;

/** Each lies in the quiet hours. */
export const PAST = {
  spike: NOON_MS - 4 * DAY_MS + 14 * HOUR_MS + 4 * MINUTE_MS,
  restart: NOON_MS - 3 * DAY_MS + 14 * HOUR_MS,
  /** Half an hour each. */
  unscraped: NOON_MS - 2 * DAY_MS + 14 * HOUR_MS,
  runnerOnly: NOON_MS - 10 * DAY_MS + 14 * HOUR_MS,
};

const isIn = (atMs: number, fromMs: number, minutes: number) => atMs >= fromMs && atMs < fromMs + minutes * MINUTE_MS;

/** What a runner exported under a limit of half of today's. */
function runnerSeriesAt(atMs: number): string[] {
  const isPeak = isIn(atMs, PAST.runnerOnly + MINUTE_MS, 1);
  const share = isPeak ? 0.8 : 0.4;
  const values = {
    'utilization_ratio{': 2 * share,
    'broker_utilization_ratio{broker="kafka-0:9404",': isPeak ? 2 : 0.8,
    'bytes_per_second{': share * LIMIT_BYTES,
    'messages_per_second{': (share * LIMIT_BYTES) / 1000,
    'brokers{presence="up",': 3,
  };
  return Object.entries(values).map(([series, value]) => `kafka_headroom_${series}kafka_cluster="main"} ${value}`);
}

function momentOf(broker: number, atMs: number): Moment | null {
  // A sample counts the minute before it.
  const isNoon = isIn((atMs - NOON_MS + 100 * DAY_MS) % DAY_MS, 3 * MINUTE_MS, 174);
  const isRestart = isIn(atMs, PAST.restart, 20);
  const share = broker === 1 && isIn(atMs, PAST.spike, 2) ? 1.2 : (isNoon ? 0.7333 : 0.4) * (isRestart ? 1.5 : 1);
  return isRestart && broker === 0
    ? null
    : {
        bytesIn: share * LIMIT_BYTES,
        underReplicatedPartitions: isRestart ? 3 : 0,
        replicaCount: 6,
        isUnscraped: isIn(atMs, PAST.unscraped, 30),
        extra: broker === 0 && isIn(atMs, PAST.runnerOnly - 10 * MINUTE_MS, 30) ? runnerSeriesAt(atMs) : [],
      };
}

export async function stageWeeks() {
  const orders = ['123', '132', '213', '231', '312', '321'].map((ids) => [...ids].map(Number));
  const partitions = orders.map((replicas) => ({ replicas, messagesPerSecond: 20_000 }));
  const [prometheus, kafka] = await Promise.all([
    backfilledPrometheus([{ brokers: 3, at: momentOf }], { days: 15, toMs: Date.now() + HOUR_MS }),
    startFakeKafka({ brokers: [...'abc'].map((rack) => ({ rack })), topics: { orders: { minIsr: 2, partitions } } }),
  ]);
  const cluster = {
    bootstrap: kafka.bootstrap,
    metrics: { prometheus: { url: prometheus.url, selector: '{job="kafka"}' } },
    brokerIds: Object.fromEntries([1, 2, 3].map((id) => [`kafka-${id - 1}:9404`, id])),
    limit: writeLimit(0, { points: [100, 1000, 10_000].map((bytes) => point(bytes, LIMIT_BYTES / bytes)) }),
    watch: { interval: '2s' },
  };
  return { cluster, prometheus, stop: () => Promise.all([prometheus.stop(), kafka.stop()]) };
}
