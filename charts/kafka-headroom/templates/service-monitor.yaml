{{- if include "kafka-headroom.wants" (list . .Values.serviceMonitor.enabled "ServiceMonitor") }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kafka-headroom.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge dict (.Values.serviceMonitor.labels | default dict) (include "kafka-headroom.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  # One of the two Services, so that each pod is scraped once.
  selector:
    matchLabels:
      {{- include "kafka-headroom.selector" . | nindent 6 }}
      app.kubernetes.io/component: api
  endpoints:
    - port: api
      path: /metrics
      scheme: {{ include "kafka-headroom.scheme" . }}
      interval: {{ .Values.serviceMonitor.interval }}
      # The runner's "kafka_cluster" label must win over one that Prometheus gives its targets.
      honorLabels: true
      {{- if .Values.tls.enabled }}
      tlsConfig:
        serverName: {{ include "kafka-headroom.serverName" . }}
        {{- with .Values.tls.caKey }}
        ca:
          secret: { name: {{ include "kafka-headroom.tlsSecret" $ | quote }}, key: {{ quote . }} }
        {{- end }}
      {{- end }}
{{- end }}
