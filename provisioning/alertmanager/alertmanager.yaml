# Written by "npm run provisioning". See docs/alerts.md.
# Merge the routes and inhibit rules into your own config. The receivers here send nothing.
route:
  receiver: tickets
  routes:
    - matchers:
        - alertname=~"KafkaHeadroom.+"
        - severity="critical"
      receiver: pager
      group_by:
        - kafka_cluster
      routes:
        - matchers:
            - alertname=~"KafkaHeadroomRunnerLost|KafkaHeadroomRunnerGone"
          group_by:
            - alertname
    - matchers:
        - alertname=~"KafkaHeadroom.+"
        - severity="warning"
      receiver: tickets
      group_by:
        - kafka_cluster
      routes:
        - matchers:
            - alertname=~"KafkaHeadroomRunnerLost|KafkaHeadroomRunnerGone"
          group_by:
            - alertname
inhibit_rules:
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomSlowProduce"
    equal:
      - kafka_cluster
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit|KafkaHeadroomSlowProduce"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomHandlersBusy"
    equal:
      - kafka_cluster
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit|KafkaHeadroomSlowProduce|KafkaHeadroomHandlersBusy"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomReplicasBehind"
    equal:
      - kafka_cluster
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit|KafkaHeadroomSlowProduce|KafkaHeadroomHandlersBusy|KafkaHeadroomReplicasBehind|KafkaHeadroomDiskFullSoon|KafkaHeadroomUnderMinIsr|KafkaHeadroomPartitionsOffline"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomMetricsLost"
    equal:
      - kafka_cluster
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit|KafkaHeadroomSlowProduce|KafkaHeadroomHandlersBusy|KafkaHeadroomReplicasBehind|KafkaHeadroomDiskFullSoon|KafkaHeadroomUnderMinIsr|KafkaHeadroomPartitionsOffline|KafkaHeadroomMetricsLost"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomRunnerLost"
    equal:
      - kafka_cluster
  - source_matchers:
      - alertname=~"KafkaHeadroomNearLimit|KafkaHeadroomSlowProduce|KafkaHeadroomHandlersBusy|KafkaHeadroomReplicasBehind|KafkaHeadroomDiskFullSoon|KafkaHeadroomUnderMinIsr|KafkaHeadroomPartitionsOffline|KafkaHeadroomMetricsLost|KafkaHeadroomRunnerLost"
      - kafka_cluster!=""
    target_matchers:
      - alertname=~"KafkaHeadroomNearSoftLimit|KafkaHeadroomSlowProduceSoftLimit|KafkaHeadroomHandlersStrained|KafkaHeadroomOverLine|KafkaHeadroomDiskFilling|KafkaHeadroomCannotLoseBroker|KafkaHeadroomCannotLoseRack|KafkaHeadroomMetricsMissing|KafkaHeadroomRunnerGone"
    equal:
      - kafka_cluster
receivers:
  - name: pager
  - name: tickets
