# All that the kubernetes launcher needs. Apply it to the namespace of the workers, and bind the Role to the runner's
# account (docs/distributed.md). Whoever may create Jobs can reach every Secret of a namespace,
# so give the workers one of their own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kafka-headroom
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kafka-headroom-launcher
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, get, delete]
  # To say why a worker has not come.
  - apiGroups: ['']
    resources: [pods]
    verbs: [list]
  # The token. It is removed with its Job.
  - apiGroups: ['']
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kafka-headroom-launcher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kafka-headroom-launcher
subjects:
  - kind: ServiceAccount
    name: kafka-headroom
