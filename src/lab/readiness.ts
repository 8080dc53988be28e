import { setTimeout as sleep } from 'node:timers/promises';
import { KafkaCluster } from '../kafka/cluster';

const READY_WITHIN_MS = 180_000;
const POLL_MS = 200;

/** Throws when waiting longer is pointless: a node has crashed, or the lab was stopped. */
type AssertRunning = () => void;

/** Waits until the broker at `address` answers and lists all these brokers. */
export function waitForBrokers(address: string, ids: number[], assertRunning: AssertRunning): Promise<void> {
  return retry(`the broker at ${address}`, assertRunning, () =>
    withCluster(address, async ({ brokerIds }) => {
      const missing = ids.filter((id) => !brokerIds.includes(id));
      if (missing.length > 0) {
        throw new Error(`It does not list broker ${missing.join(', ')}.`);
      }
    }),
  );
}

/** A new cluster creates its offsets topic on first use, and refuses groups until each partition of it is loaded. */
export function waitForCoordinators(address: string, assertRunning: AssertRunning): Promise<void> {
  return retry('the group coordinators', assertRunning, () =>
    withCluster(address, async (cluster) => {
      const describe = (group: string) =>
        cluster.onCoordinator(group, (api) => api.describeGroups({ groupIds: [group] }));
      await describe('lab');
      const partitions = (await cluster.metadata(['__consumer_offsets'])).topicMetadata[0]?.partitionMetadata ?? [];
      if (partitions.length === 0) {
        throw new Error('The offsets topic is not listed.');
      }
      for (const { partitionId } of partitions) {
        // A group's partition is its name's Java hash modulo the count, and these names have consecutive hashes.
        await describe(`lab-${String.fromCharCode(97 + partitionId)}`);
      }
    }),
  );
}

/** Waits until the page answers, and holds this text. */
export function waitForHttp(url: string, assertRunning: AssertRunning, text = ''): Promise<void> {
  return retry(url, assertRunning, async () => {
    const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
    const page = await response.text();
    if (!response.ok) {
      throw new Error(`It answers with status ${response.status}.`);
    }
    if (!page.includes(text)) {
      throw new Error(`Its page lacks ${text}.`);
    }
  });
}

async function withCluster(address: string, ask: (cluster: KafkaCluster) => Promise<void>): Promise<void> {
  const cluster = await KafkaCluster.connect({ bootstrap: [address] });
  await ask(cluster).finally(() => cluster.close());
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
