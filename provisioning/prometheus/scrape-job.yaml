# Written by "npm run provisioning". See docs/alerts.md.
# Add this job with each runner's own address. With api.tls, add scheme: https, and tls_config with ca_file.
scrape_configs:
  - job_name: kafka-headroom
    honor_labels: true
    scrape_interval: 15s
    static_configs:
      - targets:
          - 127.0.0.1:9464
