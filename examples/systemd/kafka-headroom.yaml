# /etc/kafka-headroom/kafka-headroom.yaml. Put in your own addresses.

# The only folder that the unit may write to.
dataDir: /var/lib/kafka-headroom

api:
  # Grafana's token.
  tokenFile: api-token

clusters:
  staging:
    bootstrap: [kafka-1.staging.example.com:9092]
    metrics:
      prometheus: { url: 'http://prometheus.example.com:9090', selector: '{job="kafka", env="staging"}' }
    # Only if nobody depends on it. "kafka-headroom search staging" refuses, and gives the id.
    # allowLoadTests: ID
  production:
    metrics:
      prometheus: { url: 'http://prometheus.example.com:9090', selector: '{job="kafka", env="production"}' }
    limit: { from: staging }
