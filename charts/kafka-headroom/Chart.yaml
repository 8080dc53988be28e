apiVersion: v2
name: kafka-headroom
description: Says how close each Kafka cluster is to its limit, and whether it can lose brokers.
type: application
# "npm version" keeps both at the package's version.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
keywords: [kafka, capacity, load-testing, prometheus, grafana]
