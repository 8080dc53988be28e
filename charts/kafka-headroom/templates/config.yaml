apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kafka-headroom.metadata" (list . "") | nindent 2 }}
data:
  {{- merge (dict "kafka-headroom.yaml" (printf "%s\n" (include "kafka-headroom.config" .))) (.Values.files | default dict) | toYaml | nindent 2 }}
