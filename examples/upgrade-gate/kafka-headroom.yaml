# The gate has a config and a database of its own, so its searches change no limit that production is held to.
clusters:
  staging:
    bootstrap: ${KAFKA_BOOTSTRAP}
    metrics:
      prometheus:
        url: ${PROMETHEUS_URL}
        selector: '{job="kafka-staging"}'
    # A search overloads the cluster. It starts only if Kafka reports this id.
    allowLoadTests: ${KAFKA_CLUSTER_ID}
