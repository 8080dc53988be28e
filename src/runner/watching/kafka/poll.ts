import { Failure, messageOf } from '../../../core/base/failure';
import type { BrokerFacts } from '../../../core/capacity/hardware';
import type { BrokerMetadata, ClusterMetadata } from '../../../core/cluster/metadata';
import { formatAddress, noBootstrapAnswers, silentAtAdvertisedAddress } from '../../../kafka/cluster';
import { configsRequest } from '../../../kafka/requests/configs';
import { type EndOffsets, endOffsetsRequest, type TopicPartitions } from '../../../kafka/requests/end-offsets';
import { groupsRequest } from '../../../kafka/requests/groups';
import { logDirsRequest } from '../../../kafka/requests/log-dirs';
import { type ListedBroker, type Metadata, metadataRequest } from '../../../kafka/requests/metadata';
import { NotOffered } from '../../../kafka/requests/request';
import type { Address } from '../../../kafka/wire/kafkajs-internals';
import { inSlices } from '../../../system/slices';
import { type Answer, ANSWER_MS, type BrokerConnections, firstAnswers } from './broker-connections';
import { factsOf, MAX_CONNECTIONS } from './broker-facts';
import type { LogPasts } from './log-pasts';
import { groupByLeader, type OffsetRates } from './offset-rates';
import { listPartitions, mergePartitions } from './partitions';
import { readQuorum } from './quorum';
import { readReassignments } from './reassignments';
import { ReplicaSizes } from './replica-sizes';
import { readSettings } from './settings';

const NEXT_BOOTSTRAP_AFTER_MS = 300;
/** The metadata of 100,000 partitions is some 5 MB. */
const ALL_TOPICS_MS = 10_000;

const byId = (a: ListedBroker, b: ListedBroker) => a.nodeId - b.nodeId;

function parseAddress(text: string): Address {
  const colon = text.lastIndexOf(':');
  return { host: text.slice(0, colon), port: Number(text.slice(colon + 1)) };
}

/** The list of brokers, from the first to answer of the bootstrap servers and then of the brokers known so far. */
export async function findBrokers(connections: BrokerConnections, known: Metadata | null): Promise<Metadata> {
  const { bootstrap } = connections.kafka;
  const ask = async (address: string) => {
    const { value } = await connections.ask(parseAddress(address), 'bootstrap', metadataRequest([]));
    if (!bootstrap.includes(address) && value.clusterId !== known?.clusterId) {
      throw new Error(`${address} now belongs to another cluster`);
    }
    if (value.brokers.length === 0) {
      throw new Error(`${address} lists no broker`);
    }
    return value;
  };
  const addresses = new Set([...bootstrap, ...(known?.brokers.slice(0, 3).map(formatAddress) ?? [])]);
  const pace = { wanted: 1, spareAfterMs: NEXT_BOOTSTRAP_AFTER_MS };
  const { answers, errors } = await firstAnswers([...addresses], ask, pace);
  if (!answers[0]) {
    const refusal = errors.findLast((error) => error instanceof Failure);
    throw refusal ?? noBootstrapAnswers(connections.kafka, new Set(errors.map(messageOf)));
  }
  return answers[0];
}

/** One reading of a cluster whose brokers have been found. It sends only requests that change nothing. */
export class Poll {
  /** Why each broker that gave no answer did not. It is not asked again, so that it costs the wait only once. */
  private readonly silent = new Map<number, unknown>();
  private readonly groups: string[][] = [];
  private readonly facts = new Map<number, BrokerFacts>();

  constructor(
    private readonly connections: BrokerConnections,
    private readonly found: Metadata,
  ) {}

  async read(atMs: number, rates: OffsetRates, pasts: LogPasts): Promise<ClusterMetadata> {
    const answering = await this.findAnswering();
    const readingQuorum = readQuorum(this.connections, answering.slice(0, 2));
    const views = await this.readAllTopics(answering);
    const byTopic = await inSlices(mergePartitions(views.map(({ metadata }) => metadata)));
    const partitions = await inSlices(listPartitions(byTopic));
    const led = await inSlices(groupByLeader(partitions));
    const listed = views.flatMap(({ metadata }) => metadata.brokers);
    const brokers = [...new Map(listed.map((broker) => [broker.nodeId, broker])).values()].sort(byId);

    const sizes = new ReplicaSizes(byTopic);
    const sources = views.map(({ broker }) => broker);
    // With KRaft any broker passes the question on.
    const controller = answering.find(({ nodeId }) => nodeId === this.found.controllerId) ?? sources[0]!;
    const [quorum, reassignmentProblem, { fetchTimeoutMs, ...settings }, offsets] = await Promise.all([
      readingQuorum,
      readReassignments(this.connections, controller, partitions, byTopic),
      readSettings(this.connections, sources, byTopic),
      Promise.all(brokers.map((broker) => this.readLogs(broker, led.get(broker.nodeId) ?? [], sizes))),
    ]);
    const holdings = await inSlices(sizes.holdings(partitions));
    const isSecondReading = await inSlices(rates.measure(atMs, offsets.flat(), byTopic));
    const pastByTopic = await pasts.read({
      ...settings,
      connections: this.connections,
      brokers: brokers.filter(({ nodeId }) => !this.silent.has(nodeId)),
      partitions,
      ends: offsets.flat(),
    });
    const isListedByAll = (id: number) =>
      views.every(({ metadata }) => metadata.brokers.some(({ nodeId }) => nodeId === id));
    const describe = ({ nodeId: id, host, rack }: ListedBroker): BrokerMetadata => {
      const answers = !this.silent.has(id) && isListedByAll(id);
      return { id, host, rack, answers, bytesBehind: null, ...holdings.get(id), facts: this.facts.get(id) };
    };
    return {
      atMs,
      brokers: brokers.map(describe),
      partitions,
      isSecondReading,
      pastByTopic,
      groups: this.groups.length === brokers.length ? this.groups.flat() : undefined,
      ...settings,
      reassignmentProblem,
      quorum: typeof quorum === 'object' && 'voters' in quorum ? { ...quorum, fetchTimeoutMs } : quorum,
    };
  }

  private async findAnswering(): Promise<ListedBroker[]> {
    const brokers = this.found.brokers.toSorted(byId);
    await Promise.all(
      brokers.map((broker) =>
        this.connections.ask(broker, 'brokers', metadataRequest([])).then(
          ({ value }) => this.assertSameCluster(broker, value),
          (error: unknown) => this.silent.set(broker.nodeId, error),
        ),
      ),
    );
    return brokers.filter(({ nodeId }) => !this.silent.has(nodeId));
  }

  /** From two brokers, because one that is cut off from the controllers goes on telling how things were. */
  private async readAllTopics(answering: readonly ListedBroker[]) {
    const ask = (broker: ListedBroker) =>
      this.connections.ask(broker, 'topics', metadataRequest('all'), ALL_TOPICS_MS).then(
        ({ value }) => ({ broker, metadata: value }),
        (error: unknown) => {
          this.silent.set(broker.nodeId, error);
          throw error;
        },
      );
    const { answers } = await firstAnswers(answering, ask, { wanted: 2, spareAfterMs: ANSWER_MS });
    if (answers.length === 0) {
      const broker = this.found.brokers.find(({ nodeId }) => this.silent.has(nodeId))!;
      const error = this.silent.get(broker.nodeId);
      throw error instanceof Failure ? error : silentAtAdvertisedAddress(broker, error);
    }
    answers.forEach(({ broker, metadata }) => this.assertSameCluster(broker, metadata));
    return answers.sort((a, b) => byId(a.broker, b.broker));
  }

  /** A broker that leads nothing is asked for no offsets, which still shows that it answers. */
  private async readLogs(broker: ListedBroker, led: TopicPartitions[], sizes: ReplicaSizes) {
    const offsets: Array<Answer<EndOffsets>> = [];
    if (!this.silent.has(broker.nodeId)) {
      await this.connections.ask(broker, 'brokers', endOffsetsRequest(led)).then(
        (answer) => offsets.push(answer),
        (error: unknown) => error instanceof NotOffered || this.silent.set(broker.nodeId, error),
      );
    }
    if (!this.silent.has(broker.nodeId)) {
      const ownSettings = configsRequest('broker', [String(broker.nodeId)], [MAX_CONNECTIONS]);
      const configs = await this.connections.ask(broker, 'brokers', ownSettings).catch(() => null);
      const directories = await this.connections.ask(broker, 'brokers', logDirsRequest('all')).catch(() => null);
      await inSlices(sizes.add(broker.nodeId, directories?.value ?? []));
      this.facts.set(broker.nodeId, factsOf(directories?.value ?? [], configs?.value[0]));
      const groups = await this.connections.ask(broker, 'brokers', groupsRequest).catch(() => null);
      this.groups.push(...(groups?.value ? [groups.value] : []));
    }
    return offsets;
  }

  private assertSameCluster(broker: ListedBroker, { clusterId }: Metadata): void {
    if (clusterId !== this.found.clusterId) {
      const message = `Broker ${broker.nodeId} of cluster ${this.found.clusterId} advertises ${formatAddress(broker)}, where a broker of cluster ${clusterId} answers.`;
      throw new Failure('cluster-changed', message);
    }
  }
}
