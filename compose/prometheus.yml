# Grafana evaluates the alerts in this stack, so there are no rule files here.
scrape_configs:
  - job_name: kafka-headroom
    honor_labels: true
    scrape_interval: 5s
    static_configs:
      - targets: [runner:9464]
