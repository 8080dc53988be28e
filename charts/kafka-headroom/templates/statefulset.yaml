{{- $name := include "kafka-headroom.name" . }}
{{- $setsUp := include "kafka-headroom.ownSecrets" . }}
{{- $scheme := include "kafka-headroom.scheme" . | upper }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "kafka-headroom.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ $name }}-headless
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "kafka-headroom.selector" . | nindent 6 }}
  template:
    # No checksum of the config: the runner reloads it, and a restart would end a search.
    metadata:
      labels:
        {{- merge (include "kafka-headroom.selector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        {{- merge dict (.Values.podAnnotations | default dict) (dict "kubectl.kubernetes.io/default-container" "runner") | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "kafka-headroom.serviceAccount" . }}
      # Only a container that needs the account mounts it.
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Time for a run to delete its topics and groups.
      terminationGracePeriodSeconds: 120
      {{- range $key, $value := dict "securityContext" .Values.podSecurityContext "imagePullSecrets" .Values.image.pullSecrets "nodeSelector" .Values.nodeSelector "tolerations" .Values.tolerations "priorityClassName" .Values.priorityClassName "affinity" .Values.affinity }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if not .Values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "kafka-headroom.selector" . | nindent 20 }}
            # Load that is generated on a broker's node takes that broker's processors, and skips its network.
            - weight: 50
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                namespaceSelector: {}
                labelSelector:
                  matchLabels: { app.kubernetes.io/name: kafka }
      {{- end }}
      {{- if $setsUp }}
      initContainers:
        - name: setup
          image: {{ include "kafka-headroom.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [node, /setup/fill-secrets.js]
          args:
            - --account=/var/run/secrets/kubernetes.io/serviceaccount
            - --mounts=/run/kafka-headroom
            {{- if not .Values.api.existingSecret }}
            - --api={{ include "kafka-headroom.apiSecret" . }}
            {{- end }}
            {{- if include "kafka-headroom.makesCertificate" . }}
            - --tls={{ include "kafka-headroom.tlsSecret" . }}
            {{- range include "kafka-headroom.certificateNames" . | splitList " " }}
            - --host={{ . }}
            {{- end }}
            {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          volumeMounts:
            - { name: setup, mountPath: /setup, readOnly: true }
            - { name: account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
            - { name: api, mountPath: /run/kafka-headroom/api, readOnly: true }
            {{- if .Values.tls.enabled }}
            - { name: tls, mountPath: /run/kafka-headroom/tls, readOnly: true }
            {{- end }}
      {{- end }}
      containers:
        - name: runner
          image: {{ include "kafka-headroom.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [kafka-headroom]
          args:
            - serve
            - --listen={{ .Values.listenHost }}:9464
            - --config=/etc/kafka-headroom/kafka-headroom.yaml
          # So that commands under "kubectl exec" find the config.
          workingDir: /etc/kafka-headroom
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: metadata.name } } }
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          ports:
            - { name: api, containerPort: 9464 }
          # An upgrade first copies and migrates the database.
          startupProbe:
            httpGet: { path: /api/v1/health, port: api, scheme: {{ $scheme }} }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /api/v1/ready, port: api, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, because a restart ends a search of hours.
          livenessProbe:
            httpGet: { path: /api/v1/health, port: api, scheme: {{ $scheme }} }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          # Without subPath, under which a changed file would never arrive.
          volumeMounts:
            - { name: config, mountPath: /etc/kafka-headroom, readOnly: true }
            - { name: data, mountPath: /var/lib/kafka-headroom }
            - { name: tmp, mountPath: /tmp }
            - { name: api, mountPath: /run/kafka-headroom/api, readOnly: true }
            {{- if .Values.tls.enabled }}
            - { name: tls, mountPath: /run/kafka-headroom/tls, readOnly: true }
            {{- end }}
            {{- if .Values.launcher.enabled }}
            - { name: account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
            {{- end }}
            {{- range $index, $secret := .Values.secrets }}
            - { name: secret-{{ $index }}, mountPath: /secrets/{{ $secret }}, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - { name: config, configMap: { name: {{ $name }} } }
        - { name: tmp, emptyDir: {} }
        - { name: api, secret: { secretName: {{ include "kafka-headroom.apiSecret" . | quote }} } }
        {{- if .Values.tls.enabled }}
        - { name: tls, secret: { secretName: {{ include "kafka-headroom.tlsSecret" . | quote }} } }
        {{- end }}
        {{- if $setsUp }}
        - { name: setup, configMap: { name: {{ $name }}-setup } }
        {{- end }}
        {{- if or $setsUp .Values.launcher.enabled }}
        - name: account
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - configMap: { name: kube-root-ca.crt, items: [{ key: ca.crt, path: ca.crt }] }
              - downwardAPI: { items: [{ path: namespace, fieldRef: { apiVersion: v1, fieldPath: metadata.namespace } }] }
        {{- end }}
        {{- /* Optional, or one cluster's missing Secret would keep the pod from starting, and every cluster unwatched. */}}
        {{- range $index, $secret := .Values.secrets }}
        - { name: secret-{{ $index }}, secret: { secretName: {{ quote $secret }}, optional: true } }
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  {{- if .Values.persistence.existingClaim }}
        - { name: data, persistentVolumeClaim: { claimName: {{ quote .Values.persistence.existingClaim }} } }
  {{- else if not .Values.persistence.enabled }}
        - { name: data, emptyDir: {} }
  {{- else }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ .Values.persistence.size }} }
  {{- end }}
