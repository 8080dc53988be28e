import type { Signal } from './sample';

export type SignalNames = Partial<Record<Signal, string | string[]>>;

/** What one kind of setup calls each signal, as series selectors. Metric names match in any letter case. */
export interface Naming {
  id: string;
  title: string;
  names: SignalNames;
  /** The label of per-topic series. */
  topicLabel: string;
  /** It leaves out the broker pool's idle meter even on Kafka 4.2, so that meter's absence says nothing. */
  hidesBrokerPool?: boolean;
  /** These brokers have no request handlers, so there is no idle time to miss. */
  lacksHandlers?: boolean;
  /** An agent reads the broker on a schedule of its own and serves the last reading, even after the broker is gone. */
  isRelayed?: boolean;
  /** These series stand for a part of the broker only, so they are not held against its capacity. */
  partial?: readonly Signal[];
  /** How to get a signal that this setup lacks. */
  advice?: string;
}

type Spell = (prefix: string, mbean: string) => string | string[];

/** How a set of exporter rules spells each kind of MBean attribute. */
interface Spelling {
  /** The Count of a meter named `…PerSec`. */
  traffic: Spell;
  idleCount: Spell;
  idleOneMinute?: Spell;
  idleLifetime?: Spell;
  gauge: Spell;
  /** Of the controller and of the replica fetchers, which some rules spell apart. */
  otherGauge?: Spell;
  produceP99?: string;
  /** A further spelling. */
  networkIdle?: string;
  requests?: (request: string) => string | string[];
}

const TOPICS = 'kafka_server_BrokerTopicMetrics';
const POOL = 'kafka_server_KafkaRequestHandlerPool';
const REPLICAS = 'kafka_server_ReplicaManager';
const CONTROLLER = 'kafka_controller_KafkaController';
const SOCKETS = 'kafka_network_SocketServer';
const NETWORK_IDLE = 'NetworkProcessorAvgIdlePercent';
const IDLE = 'RequestHandlerAvgIdlePercent';
const QUANTILE_P99 = 'kafka_network_RequestMetrics_TotalTimeMs{request="Produce",quantile="0.99"}';
/** The histogram of the requests' times also counts them. */
const requestCount =
  (...suffixes: string[]) =>
  (request: string) =>
    suffixes.map((suffix) => `kafka_network_RequestMetrics_TotalTimeMs${suffix}{request="${request}",quantile=""}`);

function spell({ traffic, idleCount, idleOneMinute, idleLifetime, gauge, ...rest }: Spelling): SignalNames {
  const { otherGauge = gauge, produceP99, requests, networkIdle } = rest;
  return {
    messagesIn: traffic(TOPICS, 'MessagesInPerSec'),
    bytesIn: traffic(TOPICS, 'BytesInPerSec'),
    bytesOut: traffic(TOPICS, 'BytesOutPerSec'),
    replicationBytesIn: traffic(TOPICS, 'ReplicationBytesInPerSec'),
    replicationBytesOut: traffic(TOPICS, 'ReplicationBytesOutPerSec'),
    batchesIn: traffic(TOPICS, 'TotalProduceRequestsPerSec'),
    handlerIdleNanoseconds: idleCount(POOL, IDLE),
    brokerPoolIdleNanoseconds: idleCount(POOL, `Broker${IDLE}`),
    controllerPoolIdle: idleCount(POOL, `Controller${IDLE}`),
    handlerIdleOneMinuteRatio: idleOneMinute?.(POOL, IDLE),
    brokerPoolIdleOneMinuteRatio: idleOneMinute?.(POOL, `Broker${IDLE}`),
    handlerIdleLifetimeRatio: idleLifetime?.(POOL, IDLE),
    underReplicatedPartitions: gauge(REPLICAS, 'UnderReplicatedPartitions'),
    underMinIsrPartitions: gauge(REPLICAS, 'UnderMinIsrPartitionCount'),
    replicaCount: gauge(REPLICAS, 'PartitionCount'),
    leaderCount: gauge(REPLICAS, 'LeaderCount'),
    replicaMaxLag: otherGauge('kafka_server_ReplicaFetcherManager', 'MaxLag'),
    brokerState: gauge('kafka_server_KafkaServer', 'BrokerState'),
    activeControllers: otherGauge(CONTROLLER, 'ActiveControllerCount'),
    offlinePartitions: otherGauge(CONTROLLER, 'OfflinePartitionsCount'),
    kraftControllerOffset: otherGauge(CONTROLLER, 'LastAppliedRecordOffset'),
    produceP99Ms: produceP99,
    networkIdleRatio: [otherGauge(SOCKETS, NETWORK_IDLE), networkIdle ?? []].flat(),
    produceRequests: requests?.('Produce'),
    // Of consumers and followers together.
    fetchRequests: requests?.('Fetch'),
  };
}

const suffixed =
  (...suffixes: string[]): Spell =>
  (prefix, mbean) =>
    suffixes.map((suffix) => `${prefix}_${mbean}${suffix}`);

const labeled =
  (attribute: string): Spell =>
  (prefix, mbean) =>
    `${prefix}_${attribute}{name="${mbean}"}`;

/** Read under any naming: the JVM's own series, which the exporter's agent adds, and a rule that some sites add. */
const PROCESS_NAMES: SignalNames = {
  processStartSeconds: 'process_start_time_seconds',
  processCpuSeconds: 'process_cpu_seconds_total',
  openFiles: 'process_open_fds',
  maxOpenFiles: 'process_max_fds',
  classesLoaded: 'jvm_classes_loaded_total',
  kafkaVersionInfo: ['info', 'info_version', 'version'].map((end) => `kafka_server_app_${end}{version!=""}`),
};

export const PROCESS_NAMING: Naming = { id: 'process', title: 'the JVM', names: PROCESS_NAMES, topicLabel: 'topic' };

const SYSTEM = 'java_lang_OperatingSystem';
const perThread = (attribute: string) =>
  ['socket_server_metrics', 'socketservermetrics'].map((type) => `kafka_server_${type}_${attribute}`);

/** Read under any naming too. They come from the broker's MBeans, and so win over an exporter's own `process_*`. */
export const MBEAN_NAMING: Naming = {
  id: 'mbeans',
  title: "the broker's MBeans",
  topicLabel: 'topic',
  names: {
    // Bitnami's rules give each thread without its listener.
    listenerIdleRatio: [...perThread('io_wait_ratio'), 'kafka_network_Processor_IdlePercent_Value'],
    connections: perThread('connection_count'),
    logBytes: ['kafka_log_Log_Size', 'kafka_log_Log_Value{name="Size"}', 'kafka_log_Log_Size_Value'],
    processCpuNanoseconds: `${SYSTEM}_ProcessCpuTime`,
    processCpuSeconds: 'jvm_cpu_time_seconds_total',
    availableProcessors: [`${SYSTEM}_AvailableProcessors`, 'jvm_cpu_count'],
    openFiles: `${SYSTEM}_OpenFileDescriptorCount`,
    maxOpenFiles: `${SYSTEM}_MaxFileDescriptorCount`,
  },
};

/** They say nothing of which setup a page is of, or whether it is Kafka's at all. The later is the better source. */
export const COMMON_NAMINGS = [PROCESS_NAMING, MBEAN_NAMING];

/** Of the names in a cluster's config. */
export const CUSTOM_NAMING_ID = 'custom';

export const namingOf = (id: string | undefined) => NAMINGS.find((naming) => naming.id === id);

export const NAMINGS: readonly Naming[] = [
  {
    id: 'jmx-example',
    title: "the JMX exporter's example rules, or Strimzi's",
    topicLabel: 'topic',
    names: spell({
      traffic: (prefix, mbean) => `${prefix}_${mbean.replace('PerSec', '')}_total`,
      // Exporter 1.x adds `_total` to every counter.
      idleCount: suffixed('_count_total', '_count'),
      idleLifetime: (prefix, mbean) => `${prefix}_${mbean.replace('Percent', '')}_percent`,
      networkIdle: `${SOCKETS}_NetworkProcessorAvgIdle_percent`,
      gauge: suffixed(''),
      produceP99: QUANTILE_P99,
      requests: requestCount('_count_total', '_count'),
    }),
  },
  {
    id: 'confluent',
    title: "Confluent's rules, or the Grafana Kafka mixin's",
    topicLabel: 'topic',
    names: spell({
      traffic: suffixed(''),
      // Exporter 1.x strips `_total` from a gauge, which puts the count and the ratio under one name.
      idleCount: suffixed('{_objectname!~".*OneMinuteRate"}'),
      idleOneMinute: suffixed('_OneMinuteRate', '_total', '{_objectname=~".*OneMinuteRate"}'),
      gauge: suffixed(''),
      produceP99: QUANTILE_P99,
      requests: requestCount(''),
    }),
  },
  {
    id: 'bitnami',
    title: "the Bitnami chart's rules",
    topicLabel: 'topic',
    names: spell({
      traffic: (prefix, mbean) => [`${prefix}_total_${mbean}_Count`, `${prefix}_${mbean}_Count{topic!=""}`],
      idleCount: (prefix, mbean) => `${prefix}_total_${mbean}_Count`,
      idleOneMinute: (prefix, mbean) => `${prefix}_total_${mbean}_OneMinuteRate`,
      gauge: (prefix, mbean) => `${prefix}_total_${mbean}_Value`,
      otherGauge: suffixed('_Value'),
    }),
  },
  {
    id: 'no-rules',
    title: 'the JMX exporter without rules, or Amazon MSK',
    topicLabel: 'topic',
    names: spell({
      traffic: labeled('Count'),
      idleCount: labeled('Count'),
      idleOneMinute: labeled('OneMinuteRate'),
      idleLifetime: labeled('MeanRate'),
      gauge: labeled('Value'),
      produceP99: 'kafka_network_RequestMetrics_99thPercentile{name="TotalTimeMs",request="Produce"}',
      requests: (request) => `kafka_network_RequestMetrics_Count{name="TotalTimeMs",request="${request}"}`,
    }),
  },
  {
    id: 'strimzi-reporter',
    title: 'Strimzi Metrics Reporter',
    topicLabel: 'topic',
    hidesBrokerPool: true,
    advice: "Add it to the reporter's allowList.",
    names: spell({
      traffic: suffixed('_total'),
      // Nanoseconds here, though Confluent's rules give the same name to a ratio.
      idleCount: suffixed('_total'),
      gauge: suffixed(''),
      produceP99: QUANTILE_P99,
      requests: requestCount('_count'),
    }),
  },
  {
    id: 'aiven',
    title: 'Aiven',
    topicLabel: 'topic',
    hidesBrokerPool: true,
    isRelayed: true,
    advice: "Aiven chooses what it exports: if the service's Prometheus endpoint has it, name it under metrics.names.",
    names: spell({
      traffic: suffixed('_Count'),
      idleCount: suffixed('_Count'),
      idleOneMinute: suffixed('_OneMinuteRate'),
      idleLifetime: suffixed('_MeanRate'),
      gauge: suffixed('_Value'),
      produceP99: 'kafka_network_RequestMetrics_TotalTimeMs_99thPercentile{request="Produce"}',
      requests: requestCount('_Count'),
    }),
  },
  {
    id: 'opentelemetry',
    title: "OpenTelemetry's JMX rules",
    topicLabel: 'topic',
    hidesBrokerPool: true,
    isRelayed: true,
    advice: 'Add a rule for it to a custom JMX rules file, and name the series under metrics.names.',
    // Whether a unit and `_total` are added depends on the collector's settings.
    names: {
      messagesIn: ['kafka_message_count_total', 'kafka_message_count'],
      bytesIn: ['_bytes_total', '_total', ''].map((suffix) => `kafka_network_io${suffix}{direction="in"}`),
      bytesOut: ['_bytes_total', '_total', ''].map((suffix) => `kafka_network_io${suffix}{direction="out"}`),
      batchesIn: ['_total', ''].map((suffix) => `kafka_request_count${suffix}{type="produce"}`),
      underReplicatedPartitions: ['kafka_partition_under_replicated', 'kafka_partition_underReplicated'],
      produceP99Ms: ['_milliseconds', ''].map((suffix) => `kafka_request_time_99p${suffix}{type=~"[Pp]roduce"}`),
      activeControllers: 'kafka_controller_active_count',
      offlinePartitions: 'kafka_partition_offline',
      replicaCount: 'kafka_partition_count',
      replicaMaxLag: 'kafka_max_lag',
    },
  },
  {
    id: 'redpanda',
    title: 'Redpanda',
    topicLabel: 'redpanda_topic',
    lacksHandlers: true,
    partial: ['processCpuSeconds'],
    advice: 'Redpanda has under-replication on /public_metrics, and nothing like the rest.',
    names: {
      messagesIn: 'redpanda_kafka_records_produced_total',
      bytesIn: 'redpanda_kafka_request_bytes_total{redpanda_request="produce"}',
      bytesOut: 'redpanda_kafka_request_bytes_total{redpanda_request="consume"}',
      underReplicatedPartitions: 'redpanda_kafka_under_replicated_replicas',
      offlinePartitions: 'redpanda_cluster_unavailable_partitions',
      // One core's time is enough to tell a pause in the traffic from a page that stands still.
      processCpuSeconds: 'redpanda_cpu_busy_seconds_total{shard="0"}',
    },
  },
];
