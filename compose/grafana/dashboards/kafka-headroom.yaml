# Enabling the app imports these files too, but only logs a failure. They have fixed uids, so each is there once.
apiVersion: 1
providers:
  - name: kafka-headroom
    type: file
    options:
      path: /var/lib/grafana/plugins/headroom-kafka-app/dashboards
