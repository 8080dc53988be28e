{{- define "kafka-headroom.apiSecret" -}}
{{ .Values.api.existingSecret | default (printf "%s-api" (include "kafka-headroom.name" .)) }}
{{- end }}

{{- define "kafka-headroom.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "kafka-headroom.name" .)) }}
{{- end }}

{{/* Not empty if the first pod makes the certificate. */}}
{{- define "kafka-headroom.makesCertificate" -}}
{{- if and .Values.tls.enabled (not .Values.tls.existingSecret) (not .Values.tls.certManager.issuerRef) }}yes{{ end -}}
{{- end }}

{{/* The names of the Secrets that the first pod fills, with spaces between. */}}
{{- define "kafka-headroom.ownSecrets" -}}
{{- $api := empty .Values.api.existingSecret | ternary (include "kafka-headroom.apiSecret" .) "" -}}
{{- $tls := empty (include "kafka-headroom.makesCertificate" .) | ternary "" (include "kafka-headroom.tlsSecret" .) -}}
{{- list $api $tls | compact | join " " -}}
{{- end }}

{{- define "kafka-headroom.serverName" -}}
{{ .Values.tls.serverName | default (include "kafka-headroom.serviceHost" .) }}
{{- end }}

{{/* With spaces between. Grafana and Prometheus dial the Service, and workers dial one pod. */}}
{{- define "kafka-headroom.certificateNames" -}}
{{- $name := include "kafka-headroom.name" . -}}
{{- $host := include "kafka-headroom.serviceHost" . -}}
{{- $pods := printf "*.%s" (include "kafka-headroom.podDomain" .) -}}
{{- list $host (printf "%s.cluster.local" $host) (printf "%s.%s" $name .Release.Namespace) $name $pods (include "kafka-headroom.serverName" .) | uniq | join " " -}}
{{- end }}
