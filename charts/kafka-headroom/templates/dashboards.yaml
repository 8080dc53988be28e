{{- if .Values.dashboards.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kafka-headroom.name" . }}-dashboards
  namespace: {{ .Values.dashboards.namespace | default .Release.Namespace | quote }}
  labels:
    {{- merge dict (.Values.dashboards.labels | default dict) (include "kafka-headroom.labels" . | fromYaml) | toYaml | nindent 4 }}
  {{- with .Values.dashboards.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{- /* The sidecar puts every ConfigMap's files into one folder, so the names must be ours alone. */}}
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  kafka-headroom-{{ base $path }}: |
    {{- $.Files.Get $path | trim | nindent 4 }}
  {{- else }}
  {{- fail "There are no dashboards. Check that files/dashboards is a working link." }}
  {{- end }}
{{- end }}
