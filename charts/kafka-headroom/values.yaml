image:
  # What "docker build ." makes, in a registry of yours.
  repository: kafka-headroom
  # By default, the chart's version.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# 1 or 2. With 2, both watch and answer, and one conducts tests. Each has a volume of its own.
replicas: 1

# The runner's kafka-headroom.yaml. The chart sets dataDir, replicas, and the token and TLS of the API.
# A change reaches the running pods within about a minute, without a restart.
config:
  # Until you name one, the runner looks for {job="kafka"} in the Prometheus Operator's server of this namespace.
  clusters: {}
  #   production:
  #     bootstrap: [kafka-1:9093]
  #     clientProperties: client.properties
  #     metrics:
  #       prometheus:
  #         url: http://prometheus-operated.monitoring:9090
  #         selector: '{namespace="kafka"}'
  #         brokerLabel: pod

# Files beside the config, by name, such as client.properties or limit.json. They go into a ConfigMap, so no passwords.
files: {}

# Secrets of yours, by name. Each is mounted at /secrets/NAME, for the config and client.properties to point at.
# While one is missing, the clusters that need it say so, and the others are watched.
secrets: []

api:
  # A Secret whose key "token" is Grafana's token. By default, the first pod makes one, which then never changes.
  existingSecret: ''

tls:
  # By default the first pod makes a CA and a certificate for ten years. To use another, set one of the next two.
  enabled: true
  # A Secret with tls.crt and tls.key. For the launcher, it must also be valid for *.NAME-headless.NAMESPACE.svc.
  existingSecret: ''
  certManager:
    # Such as { kind: ClusterIssuer, name: internal-ca }.
    issuerRef: {}
  # With either of those: the Secret's key that holds the CA. Empty if the CA is a public one.
  caKey: ca.crt
  # With either of those: the name that Prometheus and the replicas check. By default, NAME.NAMESPACE.svc.
  serverName: ''

persistence:
  # Without a volume, a pod that is replaced has lost its runs, limits and history.
  enabled: true
  size: 5Gi
  # Block storage. The database does not work on a network file system.
  storageClass: ''
  # A claim of yours in place of the chart's, for one replica.
  existingClaim: ''

# Has load tests start their workers as Jobs. Without it, the runner's pod generates the load.
launcher:
  enabled: false
  # Where the Jobs go. It must exist. Whoever may create Jobs can read every Secret there, so give the workers their own.
  namespace: ''

# For the Prometheus Operator. "auto" makes each of these two if the cluster knows its kind.
serviceMonitor:
  enabled: auto
  # What your Prometheus selects by, such as { release: kube-prometheus-stack }.
  labels: {}
  interval: 15s
prometheusRule:
  enabled: auto
  labels: {}
  # In place of the shipped rules, the output of "kafka-headroom rules" with other hold times.
  rules: ''

# A ConfigMap for Grafana's dashboard sidecar.
dashboards:
  enabled: true
  # By default, the release's. The sidecar must search it.
  namespace: ''
  labels:
    grafana_dashboard: '1'
  # Such as { grafana_folder: Kafka }.
  annotations: {}

networkPolicy:
  enabled: true
  # Who may reach the API and /metrics, beside the replicas and the workers.
  # A list of yours replaces this one, so keep Grafana and Prometheus in it.
  from:
    - namespaceSelector: {}
      podSelector:
        matchExpressions:
          - key: app.kubernetes.io/name
            operator: In
            values: [grafana, prometheus, prometheus-agent, vmagent, alloy]
  # Egress rules. With any, the runner reaches only those, DNS and its replicas. List Kafka, Prometheus and the API server.
  egress: []

service:
  annotations: {}

serviceAccount:
  create: true
  # By default, the release's name.
  name: ''
  # On EKS, { eks.amazonaws.com/role-arn: ARN } gives the runner its role for MSK and managed Prometheus.
  annotations: {}

# The address that the runner listens on. '[::]' for a cluster with only IPv6.
listenHost: 0.0.0.0

# No limit on the processor: a throttled generator makes trials inconclusive.
resources:
  requests: { cpu: '1', memory: 512Mi }
  limits: { memory: 2Gi }

# These two meet the "restricted" Pod Security Standard. On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

# As in a pod's spec. Without an affinity, the pods keep away from each other and from brokers where they can.
affinity: {}
nodeSelector: {}
tolerations: []
priorityClassName: ''
podLabels: {}
podAnnotations: {}
env: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []

# In place of the name that follows from the release's.
fullnameOverride: ''
