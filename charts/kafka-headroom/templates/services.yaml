apiVersion: v1
kind: Service
metadata:
  {{- include "kafka-headroom.metadata" (list . "") | nindent 2 }}
    app.kubernetes.io/component: api
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    {{- include "kafka-headroom.selector" . | nindent 4 }}
  ports:
    - { name: api, port: 9464, targetPort: api, appProtocol: {{ include "kafka-headroom.scheme" . }} }
---
# Gives each pod a name, for its replica and its workers.
apiVersion: v1
kind: Service
metadata:
  {{- include "kafka-headroom.metadata" (list . "-headless") | nindent 2 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "kafka-headroom.selector" . | nindent 4 }}
  ports:
    - { name: api, port: 9464, targetPort: api, appProtocol: {{ include "kafka-headroom.scheme" . }} }
