# The runner's config in the Compose stack. One Kafka cluster plays both parts.
dataDir: /var/lib/kafka-headroom
grafanaUrl: http://localhost:3000
api:
  token: ${HEADROOM_TOKEN}
history:
  prometheus: { url: http://prometheus:9090 }
clusters:
  staging:
    bootstrap: [links:19091, links:19092, links:19093]
    hardware: { sharedDisk: true }
    allowLoadTests: a2Fma2EtaGVhZHJvb20tMQ
    caps: { diskPerBroker: 1GB }
    metrics: &metrics
      exporters: [http://kafka-1:9404/metrics, http://kafka-2:9404/metrics, http://kafka-3:9404/metrics]
    watch: &watch { interval: 5s, window: 1m }
  production:
    metrics: *metrics
    limit: { from: staging }
    watch: *watch
