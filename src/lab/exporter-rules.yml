# JMX exporter rules for the lab. The names are those that the exporter's Kafka examples give, but only the MBeans
# that Kafka Headroom reads are visited: a counter is read at an unknown moment of a scrape, so scrapes must be short.
lowercaseOutputName: true

includeObjectNames:
  - 'kafka.server:type=KafkaRequestHandlerPool,name=*'
  - 'kafka.server:type=BrokerTopicMetrics,name=MessagesInPerSec,*'
  - 'kafka.server:type=BrokerTopicMetrics,name=BytesInPerSec,*'
  - 'kafka.server:type=BrokerTopicMetrics,name=BytesOutPerSec,*'
  - 'kafka.server:type=BrokerTopicMetrics,name=TotalProduceRequestsPerSec,*'
  - 'kafka.server:type=BrokerTopicMetrics,name=ReplicationBytesInPerSec'
  - 'kafka.server:type=BrokerTopicMetrics,name=ReplicationBytesOutPerSec'
  - 'kafka.server:type=Produce,*'
  - 'kafka.server:type=Fetch,*'
  - 'kafka.server:type=Request,*'
  - 'kafka.server:type=ReplicaManager,name=UnderReplicatedPartitions'
  - 'kafka.server:type=ReplicaManager,name=UnderMinIsrPartitionCount'
  - 'kafka.server:type=ReplicaManager,name=LeaderCount'
  - 'kafka.server:type=ReplicaManager,name=PartitionCount'
  - 'kafka.server:type=ReplicaManager,name=IsrShrinksPerSec'
  - 'kafka.server:type=ReplicaManager,name=IsrExpandsPerSec'
  - 'kafka.server:type=ReplicaFetcherManager,name=MaxLag,clientId=Replica'
  - 'kafka.server:type=KafkaServer,name=BrokerState'
  - 'kafka.server:type=app-info,id=*'
  - 'kafka.server:type=socket-server-metrics,listener=*,networkProcessor=*'
  - 'kafka.log:type=Log,name=Size,*'
  - 'kafka.network:type=SocketServer,name=NetworkProcessorAvgIdlePercent'
  - 'kafka.network:type=RequestMetrics,name=TotalTimeMs,request=Produce'
  - 'kafka.controller:type=KafkaController,name=LastAppliedRecordOffset'
  - 'kafka.controller:type=KafkaController,name=ActiveControllerCount'
  - 'kafka.controller:type=KafkaController,name=OfflinePartitionsCount'

rules:
  - pattern: 'kafka.server<type=(\w+), name=(\w+)PerSec, topic=(.+)><>Count'
    name: kafka_server_$1_$2_total
    labels: { topic: '$3' }
    type: COUNTER
    cache: true
  - pattern: 'kafka.server<type=(\w+), name=(\w+)PerSec><>Count'
    name: kafka_server_$1_$2_total
    type: COUNTER
    cache: true
  - pattern: 'kafka.server<type=KafkaRequestHandlerPool, name=(\w+)><>Count'
    name: kafka_server_kafkarequesthandlerpool_$1_count
    type: COUNTER
    cache: true
  - pattern: 'kafka.server<type=KafkaRequestHandlerPool, name=(\w+)Percent><>MeanRate'
    name: kafka_server_kafkarequesthandlerpool_$1_percent
    type: GAUGE
    cache: true
  - pattern: 'kafka.server<type=ReplicaFetcherManager, name=MaxLag, clientId=Replica><>Value'
    name: kafka_server_replicafetchermanager_maxlag
    labels: { clientId: Replica }
    type: GAUGE
    cache: true
  - pattern: 'kafka.server<type=socket-server-metrics, listener=(\w+), networkProcessor=(\d+)><>(io-wait-ratio|connection-count):'
    name: kafka_server_socket_server_metrics_$3
    labels: { listener: '$1', networkProcessor: '$2' }
    type: GAUGE
    cache: true
  # Kafka has these only once a quota exists. The names are those of Confluent's rules.
  - pattern: 'kafka.server<type=(Produce|Fetch|Request), user=(.+), client-id=(.+)><>(byte-rate|request-time):'
    name: kafka_server_$1_$4
    labels: { user: '$2', client_id: '$3' }
    type: GAUGE
    cache: true
  - pattern: 'kafka.server<type=(Produce|Fetch|Request), (user|client-id)=(.+)><>(byte-rate|request-time):'
    name: kafka_server_$1_$4
    labels: { $2: '$3' }
    type: GAUGE
    cache: true
  - pattern: 'kafka.log<type=Log, name=Size, topic=(.+), partition=(\d+)><>Value'
    name: kafka_log_log_size
    labels: { topic: '$1', partition: '$2' }
    type: GAUGE
    cache: true
  - pattern: 'kafka.(server|controller|network)<type=(\w+), name=(\w+)><>Value'
    name: kafka_$1_$2_$3
    type: GAUGE
    cache: true
  - pattern: 'kafka.network<type=RequestMetrics, name=TotalTimeMs, request=Produce><>Count'
    name: kafka_network_requestmetrics_totaltimems_count
    labels: { request: Produce }
    type: COUNTER
    cache: true
  - pattern: 'kafka.network<type=RequestMetrics, name=TotalTimeMs, request=Produce><>99thPercentile'
    name: kafka_network_requestmetrics_totaltimems
    labels: { request: Produce, quantile: '0.99' }
    type: GAUGE
    cache: true
  # A cached rule cannot see an attribute's value, and here the value is the label.
  - pattern: '^kafka.server<type=app-info, id=\d+><>Version: (.+)'
    name: kafka_server_app_version
    labels: { version: '$1' }
    value: 1
    type: GAUGE
