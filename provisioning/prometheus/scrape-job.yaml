# Written by "npm run provisioning". See docs/alerts.md.
# Add this job with the runner's address.
scrape_configs:
  - job_name: kafka-headroom
    honor_labels: true
    scrape_interval: 15s
    static_configs:
      - targets:
          - 127.0.0.1:9464
