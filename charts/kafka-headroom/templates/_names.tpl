{{/* Short enough for "-headless", and for the hash that a StatefulSet adds to it in a label. */}}
{{- define "kafka-headroom.name" -}}
{{- $usual := contains "kafka-headroom" .Release.Name | ternary .Release.Name (printf "%s-kafka-headroom" .Release.Name) -}}
{{- .Values.fullnameOverride | default $usual | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{- define "kafka-headroom.selector" -}}
app.kubernetes.io/name: kafka-headroom
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "kafka-headroom.labels" -}}
{{ include "kafka-headroom.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The first lines of most objects' metadata. It takes the root and a suffix for the name. */}}
{{- define "kafka-headroom.metadata" -}}
{{- $root := first . -}}
name: {{ include "kafka-headroom.name" $root }}{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "kafka-headroom.labels" $root | nindent 2 }}
{{- end }}

{{- define "kafka-headroom.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "kafka-headroom.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "kafka-headroom.name" .) }}
{{- end }}

{{- define "kafka-headroom.serviceHost" -}}
{{ include "kafka-headroom.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{/* Each pod has its own name under this. */}}
{{- define "kafka-headroom.podDomain" -}}
{{ include "kafka-headroom.name" . }}-headless.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "kafka-headroom.scheme" -}}
{{ .Values.tls.enabled | ternary "https" "http" }}
{{- end }}

{{/* Not empty if a value of true, false or auto calls for an object. It takes the root, the value and the kind. */}}
{{- define "kafka-headroom.wants" -}}
{{- $isKnown := (first .).Capabilities.APIVersions.Has (printf "monitoring.coreos.com/v1/%s" (last .)) -}}
{{- $value := toString (index . 1) -}}
{{- if or (eq $value "true") (and (eq $value "auto") $isKnown) }}yes{{ end -}}
{{- end }}
