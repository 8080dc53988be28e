{{- if .Values.networkPolicy.enabled }}
{{- $runners := dict "podSelector" (dict "matchLabels" (include "kafka-headroom.selector" . | fromYaml)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kafka-headroom.metadata" (list . "") | nindent 2 }}
spec:
  {{- toYaml $runners | nindent 2 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{ protocol: TCP, port: 9464 }]
      from:
        {{- prepend (.Values.networkPolicy.from | default list) $runners | toYaml | nindent 8 }}
    {{- if .Values.launcher.enabled }}
    # Each run waits for its workers on a port of its own.
    - ports: [{ protocol: TCP }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ quote .Values.launcher.namespace }} }
          podSelector:
            matchExpressions: [{ key: kafka-headroom/launch, operator: Exists }]
    {{- end }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    - ports: [{ protocol: UDP, port: 53 }, { protocol: TCP, port: 53 }]
    - ports: [{ protocol: TCP, port: 9464 }]
      to: [{{ toJson $runners }}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
