import { Failure, messageOf } from '../core/base/failure';
import { type AdminApi, fetchMetadata } from './admin-api';
import type { KafkaConnection } from './client';
import type { ListedBroker, Metadata } from './requests/metadata';
import { hintAtProtocol } from './wire/access-failure';
import { ControlConnection } from './wire/control-connection';
import { Dialer } from './wire/dialer';
import type { Address } from './wire/kafkajs-internals';
import { patiently } from './wire/retry';

type Request<T> = (api: AdminApi) => Promise<T>;

export const formatAddress = ({ host, port }: Address) => `${host}:${port}`;

export function noBootstrapAnswers(connection: KafkaConnection, reasons: ReadonlySet<string>): Failure {
  const why = [...reasons].join('; ');
  const message = `No Kafka broker answers at ${connection.bootstrap.join(', ')} (${why}).`;
  return new Failure('broker-unreachable', message + hintAtProtocol(connection, why));
}

export function silentAtAdvertisedAddress(broker: ListedBroker, error: unknown): Failure {
  const message = `Broker ${broker.nodeId} does not answer at ${formatAddress(broker)}, the address that it advertises (${messageOf(error)}). Check its advertised.listeners, and the route from this host.`;
  return new Failure('broker-unreachable', message);
}

/** The runner's own connections to one Kafka cluster. They carry no load. */
export class KafkaCluster {
  private readonly connections = new Map<string, ControlConnection>();
  private readonly dialer: Dialer;
  readonly id: string;
  readonly brokerIds: number[];
  /** By broker id, of those that have one. */
  readonly racks: ReadonlyMap<number, string>;
  /** The brokers that reported this id. The bootstrap list is not used again, in case it names another cluster too. */
  readonly connection: KafkaConnection;

  private constructor(
    connection: KafkaConnection,
    private readonly known: Metadata,
  ) {
    this.id = known.clusterId;
    this.brokerIds = known.brokers.map((broker) => broker.nodeId).sort((a, b) => a - b);
    this.racks = new Map(known.brokers.flatMap(({ nodeId, rack }) => (rack ? [[nodeId, rack]] : [])));
    this.connection = { ...connection, bootstrap: known.brokers.map(formatAddress) };
    this.dialer = new Dialer(this.connection);
  }

  static async connect(connection: KafkaConnection): Promise<KafkaCluster> {
    const dialer = new Dialer(connection);
    const reasons = new Set<string>();
    let refusal: Failure | undefined;
    try {
      // Each new connection takes the next bootstrap server.
      for (let tried = 0; tried < connection.bootstrap.length; tried++) {
        try {
          const metadata = await new ControlConnection(dialer).call((api) => fetchMetadata(api, []));
          return new KafkaCluster(connection, metadata);
        } catch (error) {
          reasons.add(messageOf(error));
          refusal = error instanceof Failure ? error : refusal;
          // One broker's certificate may be bad alone. A password is wrong for all, and more tries could lock the account.
          if (refusal?.code === 'wrong-credentials' || refusal?.code === 'no-aws-credentials') {
            break;
          }
        }
      }
    } finally {
      dialer.close();
    }
    throw refusal ?? noBootstrapAnswers(connection, reasons);
  }

  /** Requests on one `lane` share a connection, and a broker answers them one after another. */
  at<T>(address: Address, request: Request<T>, lane = ''): Promise<T> {
    const key = `${formatAddress(address)} ${lane}`;
    const connection = this.connections.get(key) ?? new ControlConnection(this.dialer, address);
    this.connections.set(key, connection);
    return connection.call((api) => request(api as AdminApi));
  }

  async onBroker<T>(brokerId: number, request: Request<T>, lane?: string): Promise<T> {
    const broker = this.known.brokers.find(({ nodeId }) => nodeId === brokerId);
    if (!broker) {
      throw new Failure('cluster-changed', `Broker ${brokerId} joined the cluster during the run.`);
    }
    return this.at(broker, request, lane);
  }

  hostOf(brokerId: number): string {
    return this.known.brokers.find(({ nodeId }) => nodeId === brokerId)?.host ?? '';
  }

  /** Asks the brokers in turn until one answers. */
  async onAnyBroker<T>(request: Request<T>): Promise<T> {
    for (const brokerId of this.brokerIds.slice(0, -1)) {
      try {
        return await this.onBroker(brokerId, request);
      } catch {
        // The last broker's error stands for all.
      }
    }
    return this.onBroker(this.brokerIds.at(-1) ?? -1, request);
  }

  /** In a KRaft cluster that is any broker, which forwards the request. */
  async onController<T>(request: Request<T>): Promise<T> {
    const { controllerId, brokers } = await this.metadata([]);
    const controller = brokers.find(({ nodeId }) => nodeId === controllerId);
    return controller ? this.at(controller, request) : this.onAnyBroker(request);
  }

  async onCoordinator<T>(groupId: string, request: Request<T>): Promise<T> {
    const { coordinator } = await this.onAnyBroker((api) => api.findGroupCoordinator({ groupId, coordinatorType: 0 }));
    return this.at(coordinator, request, 'groups');
  }

  async metadata(topics: readonly string[] | 'all'): Promise<Metadata> {
    return this.assertSameCluster(await this.onAnyBroker((api) => fetchMetadata(api, topics)));
  }

  /** A broker that the bootstrap server lists may still be out of reach at the address that it advertises. */
  async assertAllReachable(): Promise<void> {
    await Promise.all(
      this.known.brokers.map((broker) =>
        this.at(broker, (api) => fetchMetadata(api, []))
          .catch((error: unknown) => {
            throw error instanceof Failure ? error : silentAtAdvertisedAddress(broker, error);
          })
          .then((metadata) => this.assertSameCluster(metadata)),
      ),
    );
  }

  /** Repeats a step while Kafka answers "not yet". `what` completes "Could not …". */
  patiently<T>(what: string, step: () => Promise<T>): Promise<T> {
    return patiently(this.dialer, what, step);
  }

  close(): void {
    this.dialer.close();
  }

  private assertSameCluster(metadata: Metadata): Metadata {
    if (metadata.clusterId !== this.id) {
      const message = `The brokers of cluster ${this.id} have given way to those of ${metadata.clusterId}, at the same address.`;
      throw new Failure('cluster-changed', message);
    }
    return metadata;
  }
}
