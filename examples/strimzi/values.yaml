# For two Strimzi clusters: "staging", in the runner's namespace, and "production", of which only metrics are read.
# The labels are those that Strimzi's example PodMonitor adds.
#
#   kubectl --namespace kafka-staging apply --filename kafka-user.yaml
#   helm install kafka-headroom CHART --namespace kafka-staging --values values.yaml
image:
  repository: registry.example.com/kafka-headroom

config:
  clusters:
    staging:
      bootstrap: [staging-kafka-bootstrap:9093]
      clientProperties: client.properties
      metrics:
        prometheus:
          url: http://prometheus-operated.monitoring:9090
          selector: '{namespace="kafka-staging", strimzi_io_cluster="staging"}'
          brokerLabel: kubernetes_pod_name
      # Prometheus drops the target of a pod that is gone.
      expectedBrokers: 3
      # Only if nobody depends on it. "kafka-headroom search staging" refuses, and gives the id.
      # allowLoadTests: ID
      caps:
        # What the node's network carries. A pod's own card does not tell.
        generatorLink: 125MB/s
    production:
      metrics:
        prometheus:
          url: http://prometheus-operated.monitoring:9090
          selector: '{namespace="kafka-production", strimzi_io_cluster="production"}'
          brokerLabel: kubernetes_pod_name
      expectedBrokers: 3
      limit: { from: staging }

# The brokers' CA, and the login of kafka-user.yaml. The ca.crt in the second is another: that of the clients.
secrets: [staging-cluster-ca-cert, kafka-headroom]

files:
  # In librdkafka's spelling, which takes the key and the certificate as two files, as Strimzi stores them.
  client.properties: |
    security.protocol=SSL
    ssl.ca.location=/secrets/staging-cluster-ca-cert/ca.crt
    ssl.certificate.location=/secrets/kafka-headroom/user.crt
    ssl.key.location=/secrets/kafka-headroom/user.key
