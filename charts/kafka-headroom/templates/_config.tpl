{{/* Values that fit the schema one by one, and not together. */}}
{{- define "kafka-headroom.refuseMistakes" -}}
{{- $instead := dict "dataDir" "persistence" "replicas" "replicas" -}}
{{- range $key, $value := $instead }}
  {{- if hasKey $.Values.config $key }}{{ fail (printf "The chart sets config.%s itself. Use the value %s." $key $value) }}{{ end }}
{{- end }}
{{- range $key, $value := dict "token" "api.existingSecret" "tokenFile" "api.existingSecret" "tls" "tls" }}
  {{- if hasKey ($.Values.config.api | default dict) $key }}{{ fail (printf "The chart sets config.api.%s itself. Use the value %s." $key $value) }}{{ end }}
{{- end }}
{{- if and .Values.launcher.enabled (not .Values.launcher.namespace) }}
  {{- fail "Set launcher.namespace to the namespace for the workers. Whoever may create Jobs there can read its Secrets." }}
{{- end }}
{{- if and .Values.persistence.existingClaim (gt (int .Values.replicas) 1) }}
  {{- fail "persistence.existingClaim is for one replica. Two cannot share a database." }}
{{- end }}
{{- if and .Values.tls.existingSecret .Values.tls.certManager.issuerRef }}
  {{- fail "Set tls.existingSecret or tls.certManager.issuerRef, not both." }}
{{- end }}
{{- if and (include "kafka-headroom.makesCertificate" .) (or .Values.tls.serverName (ne .Values.tls.caKey "ca.crt")) }}
  {{- fail "tls.serverName and tls.caKey are for a certificate of tls.existingSecret or tls.certManager." }}
{{- end }}
{{- if and (not .Values.serviceAccount.create) (not .Values.serviceAccount.name) }}
  {{- fail "Set serviceAccount.name to the account that you made." }}
{{- end }}
{{- end }}

{{/* The runner's config: that of the values, with what follows from the chart. */}}
{{- define "kafka-headroom.config" -}}
{{- include "kafka-headroom.refuseMistakes" . -}}
{{- $config := deepCopy .Values.config -}}
{{- $keyPair := dict "certFile" "/run/kafka-headroom/tls/tls.crt" "keyFile" "/run/kafka-headroom/tls/tls.key" -}}
{{- $ca := empty .Values.tls.caKey | ternary dict (dict "caFile" (printf "/run/kafka-headroom/tls/%s" .Values.tls.caKey)) -}}
{{- $podDomain := include "kafka-headroom.podDomain" . -}}

{{- $api := merge (dict "tokenFile" "/run/kafka-headroom/api/token") ($config.api | default dict) -}}
{{- if .Values.tls.enabled }}{{ $_ := set $api "tls" $keyPair }}{{ end -}}
{{- $_ := set $config "api" $api -}}
{{- $_ := set $config "dataDir" "/var/lib/kafka-headroom" -}}

{{- if not $config.clusters -}}
  {{- $prometheus := dict "url" "http://prometheus-operated:9090" "selector" `{job="kafka"}` -}}
  {{- $_ := set $config "clusters" (dict "kafka" (dict "metrics" (dict "prometheus" $prometheus))) -}}
{{- end -}}

{{- if gt (int .Values.replicas) 1 -}}
  {{- $urls := list -}}
  {{- range until (int .Values.replicas) -}}
    {{- $urls = append $urls (printf "%s://%s-%d.%s:9464" (include "kafka-headroom.scheme" $) (include "kafka-headroom.name" $) . $podDomain) -}}
  {{- end -}}
  {{- $trust := .Values.tls.enabled | ternary (merge (dict "serverName" (include "kafka-headroom.serverName" .)) $ca) dict -}}
  {{- $_ := set $config "replicas" (merge (dict "urls" $urls) $trust) -}}
{{- end -}}

{{- if .Values.launcher.enabled -}}
  {{- $job := dict "image" (include "kafka-headroom.image" .) "namespace" .Values.launcher.namespace -}}
  {{- with .Values.image.pullSecrets }}{{ $_ := set $job "pod" (dict "imagePullSecrets" .) }}{{ end -}}
  {{- /* Workers dial the pod that conducts. With no port given, each run takes a free one, so that runs can overlap. */ -}}
  {{- $workers := dict "launcher" "kubernetes" "kubernetes" $job "runnerAddress" (printf "${POD_NAME}.%s" $podDomain) -}}
  {{- if .Values.tls.enabled }}{{ $_ := set $workers "tls" (merge dict $keyPair $ca) }}{{ end -}}
  {{- range $cluster := $config.clusters -}}
    {{- if $cluster.allowLoadTests -}}
      {{- $_ := set $cluster "workers" (mergeOverwrite (deepCopy $workers) ($cluster.workers | default dict)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- toYaml $config -}}
{{- end }}
