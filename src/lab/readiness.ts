import { setTimeout as sleep } from 'node:timers/promises';
import { Kafka, logLevel, type Admin } from 'kafkajs';

const READY_WITHIN_MS = 180_000;
const POLL_MS = 200;
/** kafkajs learns the list of brokers by failing once, so it needs a retry; the waiting is done here. */
const QUICK_RETRY = { retries: 1, initialRetryTime: 50 };

/** Throws when waiting longer is pointless: a node has crashed, or the lab was stopped. */
type AssertRunning = () => void;

/** Waits until the broker at `address` answers and lists all these brokers. */
export function waitForBrokers(address: string, ids: number[], assertRunning: AssertRunning): Promise<void> {
  return retry(`the broker at ${address}`, assertRunning, () =>
    withAdmin(address, async (admin) => {
      const listed = (await admin.describeCluster()).brokers.map((broker) => broker.nodeId);
      const missing = ids.filter((id) => !listed.includes(id));
      if (missing.length > 0) {
        throw new Error(`It does not list broker ${missing.join(', ')}.`);
      }
    }),
  );
}

/** A new cluster creates its offsets topic on first use, and refuses groups until each partition of it is loaded. */
export function waitForCoordinators(address: string, assertRunning: AssertRunning): Promise<void> {
  return retry('the group coordinators', assertRunning, () =>
    withAdmin(address, async (admin) => {
      await admin.describeGroups(['lab']);
      const { topics } = await admin.fetchTopicMetadata({ topics: ['__consumer_offsets'] });
      // A group's partition is its name's Java hash modulo the count, and these names have consecutive hashes.
      const groups = topics.flatMap(({ partitions }) => partitions.map((_, i) => `lab-${String.fromCharCode(97 + i)}`));
      await admin.describeGroups(groups);
    }),
  );
}

export function waitForHttp(url: string, assertRunning: AssertRunning): Promise<void> {
  return retry(url, assertRunning, async () => {
    const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
    await response.arrayBuffer();
    if (!response.ok) {
      throw new Error(`It answers with status ${response.status}.`);
    }
  });
}

async function withAdmin(address: string, ask: (admin: Admin) => Promise<void>): Promise<void> {
  const admin = new Kafka({
    clientId: 'kafka-headroom-lab',
    brokers: [address],
    logLevel: logLevel.NOTHING,
    connectionTimeout: 5000,
    requestTimeout: 10_000,
    retry: QUICK_RETRY,
  }).admin({ retry: QUICK_RETRY });
  try {
    await admin.connect();
    await ask(admin);
  } finally {
    await admin.disconnect();
  }
}

async function retry(what: string, assertRunning: AssertRunning, attempt: () => Promise<void>): Promise<void> {
  const deadlineMs = performance.now() + READY_WITHIN_MS;
  for (;;) {
    assertRunning();
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadlineMs) {
        throw new Error(`Waited ${READY_WITHIN_MS / 1000} s for ${what}. ${String(error)}`, { cause: error });
      }
    }
    await sleep(POLL_MS);
  }
}
