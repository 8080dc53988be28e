{{- /*
Argo CD renders a chart without the cluster, where "lookup" finds nothing, so a random value here would change at each
sync. These Secrets are therefore rendered empty, and the first pod fills them. No tool touches keys that it did not write.
*/ -}}
{{- with include "kafka-headroom.ownSecrets" . }}
{{- range splitList " " . }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ . }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "kafka-headroom.labels" $ | nindent 4 }}
type: Opaque
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kafka-headroom.metadata" (list $ "-setup") | nindent 2 }}
data:
  {{- ($.Files.Glob "files/setup/*").AsConfig | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "kafka-headroom.metadata" (list $ "-setup") | nindent 2 }}
rules:
  - apiGroups: ['']
    resources: [secrets]
    resourceNames: {{ splitList " " . | toJson }}
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "kafka-headroom.metadata" (list $ "-setup") | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "kafka-headroom.name" $ }}-setup
subjects:
  - kind: ServiceAccount
    name: {{ include "kafka-headroom.serviceAccount" $ }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
