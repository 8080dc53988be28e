{{- if and .Values.tls.enabled .Values.tls.certManager.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "kafka-headroom.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ include "kafka-headroom.tlsSecret" . }}
  dnsNames: {{ include "kafka-headroom.certificateNames" . | splitList " " | toJson }}
  issuerRef:
    {{- toYaml .Values.tls.certManager.issuerRef | nindent 4 }}
{{- end }}
