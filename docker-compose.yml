# The whole product on one machine: run `docker compose up`, and open http://localhost:3000.
# It is a demo, with a known password and token. See docs/dashboards.md.

x-token: &token
  HEADROOM_TOKEN: ${HEADROOM_TOKEN:-compose-demo-token-not-a-secret}

x-kafka-node: &kafka-node
  CLUSTER_ID: a2Fma2EtaGVhZHJvb20tMQ
  KAFKA_CONTROLLER_QUORUM_VOTERS: 100@controller:9093
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  KAFKA_LOG4J_ROOT_LOGLEVEL: WARN
  KAFKA_HEAP_OPTS: -Xms128m -Xmx512m

# Quick to react, so that trials can last seconds and test data is trimmed while they run.
x-broker-settings: &broker-settings
  <<: *kafka-node
  KAFKA_PROCESS_ROLES: broker
  KAFKA_LISTENERS: PLAINTEXT://:9092
  KAFKA_REPLICA_LAG_TIME_MAX_MS: 3000
  KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
  KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
  KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE: 8388608
  KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: 2000
  KAFKA_LOG_INITIAL_TASK_DELAY_MS: 1000
  KAFKA_LOG_SEGMENT_DELETE_DELAY_MS: 1000
  KAFKA_OPTS: -javaagent:/opt/jmx-exporter.jar=9404:/opt/exporter-rules.yml -Dsun.net.httpserver.nodelay=true

x-broker: &broker
  build: { context: compose, dockerfile: kafka.Dockerfile }
  volumes:
    - ./src/lab/exporter-rules.yml:/opt/exporter-rules.yml:ro
  depends_on: [controller, links]
  # Kafka's own tools would start a second exporter on the same port.
  healthcheck:
    test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/9092']
    interval: 3s
    retries: 100

x-after-brokers: &after-brokers
  kafka-1: { condition: service_healthy }
  kafka-2: { condition: service_healthy }
  kafka-3: { condition: service_healthy }

services:
  grafana:
    build: { context: ., target: grafana }
    ports: ['127.0.0.1:3000:3000']
    environment:
      <<: *token
      # Grafana does not start if an app that it is to provision has not been loaded.
      GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS: headroom-kafka-app,headroom-kafka-panel
      GF_AUTH_ANONYMOUS_ENABLED: 'true'
      GF_USERS_HOME_PAGE: /a/headroom-kafka-app/clusters
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
    volumes:
      - ./compose/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./compose/grafana/plugins:/etc/grafana/provisioning/plugins:ro
      - ./provisioning/alerting:/etc/grafana/provisioning/alerting:ro
    depends_on: [prometheus, runner]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro

  runner:
    build: { context: ., target: runner }
    init: true
    # Time for a run to delete its topics.
    stop_grace_period: 2m
    environment: *token
    volumes:
      - ./compose/kafka-headroom.yaml:/etc/kafka-headroom/kafka-headroom.yaml:ro
      - runner-data:/var/lib/kafka-headroom
    depends_on: *after-brokers

  # Stands in for production's clients, and pauses while a run holds the cluster.
  traffic:
    build: { context: ., target: demo }
    init: true
    command: [node, dist/compose/main.js, traffic, 'links:19091', 'links:19092', 'links:19093']
    restart: on-failure
    depends_on: *after-brokers

  # Caps what each broker sends, like a slow network card. So the cluster has a known limit that spares your machine.
  links:
    build: { context: ., target: demo }
    init: true
    command:
      - node
      - dist/compose/main.js
      - links
      - links:19091=kafka-1:9092
      - links:19092=kafka-2:9092
      - links:19093=kafka-3:9092

  controller:
    image: apache/kafka:4.4.0
    environment:
      <<: *kafka-node
      KAFKA_NODE_ID: 100
      KAFKA_PROCESS_ROLES: controller
      KAFKA_LISTENERS: CONTROLLER://:9093

  kafka-1:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 1
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://links:19091

  kafka-2:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 2
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://links:19092

  kafka-3:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 3
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://links:19093

volumes:
  runner-data:
