# The steps are in docs/install.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kafka-headroom
spec:
  # Block storage. The database does not work on a network file system.
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 5Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kafka-headroom
spec:
  # One runner to a database, during an upgrade too.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: kafka-headroom }
  template:
    metadata:
      labels: { app.kubernetes.io/name: kafka-headroom }
    spec:
      # Time for a run to delete its topics and groups.
      terminationGracePeriodSeconds: 120
      # For the kubernetes launcher, set serviceAccountName in place of this: see docs/distributed.md.
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      affinity:
        # Load that is generated on a broker's node takes that broker's processors, and skips its network.
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: { strimzi.io/cluster: staging }
      containers:
        - name: runner
          # What "docker build ." makes, pushed to your registry. It runs "serve --listen 0.0.0.0:9464".
          image: registry.example.com/kafka-headroom:0.1.0
          ports:
            - { name: http, containerPort: 9464 }
          readinessProbe:
            httpGet: { path: /api/v1/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, because a restart ends a search of hours.
          livenessProbe:
            httpGet: { path: /api/v1/health, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          # No limit on the processor: a throttled generator makes trials inconclusive.
          resources:
            requests: { cpu: '1', memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          # Without subPath, so that the certificates that Strimzi renews arrive. The next run reads them.
          volumeMounts:
            - { name: config, mountPath: /etc/kafka-headroom, readOnly: true }
            - { name: api, mountPath: /secrets/api, readOnly: true }
            - { name: cluster-ca, mountPath: /secrets/cluster-ca, readOnly: true }
            - { name: user, mountPath: /secrets/user, readOnly: true }
            - { name: data, mountPath: /var/lib/kafka-headroom }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: kafka-headroom } }
        - { name: api, secret: { secretName: kafka-headroom-api } }
        # The CA of the brokers. The ca.crt in the user's Secret is another: that of the clients.
        - { name: cluster-ca, secret: { secretName: staging-cluster-ca-cert } }
        - { name: user, secret: { secretName: kafka-headroom } }
        - { name: data, persistentVolumeClaim: { claimName: kafka-headroom } }
        - { name: tmp, emptyDir: {} }
---
# Grafana's address for the runner is http://kafka-headroom.NAMESPACE:9464.
apiVersion: v1
kind: Service
metadata:
  name: kafka-headroom
spec:
  selector: { app.kubernetes.io/name: kafka-headroom }
  ports:
    - { name: http, port: 9464, targetPort: http }
