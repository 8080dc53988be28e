{{- if .Values.launcher.enabled }}
{{- /* With the runner's namespace, because releases of one name may share the workers'. */}}
{{- $name := printf "%s-%s-launcher" (include "kafka-headroom.name" .) .Release.Namespace }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .Values.launcher.namespace | quote }}
  labels:
    {{- include "kafka-headroom.labels" . | nindent 4 }}
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, get, delete]
  # To say why a worker has not come.
  - apiGroups: ['']
    resources: [pods]
    verbs: [list]
  # The workers' token. It is removed with its Job.
  - apiGroups: ['']
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .Values.launcher.namespace | quote }}
  labels:
    {{- include "kafka-headroom.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kafka-headroom.serviceAccount" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
