{{- if include "kafka-headroom.wants" (list . .Values.prometheusRule.enabled "PrometheusRule") }}
{{- /* The file is a link to provisioning/. A checkout without links has only its path there. */}}
{{- $rules := .Values.prometheusRule.rules | default (.Files.Get "files/rules.yaml") | fromYaml }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "kafka-headroom.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge dict (.Values.prometheusRule.labels | default dict) (include "kafka-headroom.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  groups:
    {{- $rules.groups | required "The rule file has no groups. Check prometheusRule.rules, or that files/rules.yaml is a working link." | toYaml | nindent 4 }}
{{- end }}
