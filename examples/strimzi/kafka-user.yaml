# The runner's login on the test cluster. Strimzi's User Operator puts its key and certificate in a Secret of this name.
# The Kafka resource needs a listener with "authentication: { type: tls }", and "authorization: { type: simple }".
apiVersion: kafka.strimzi.io/v1 # v1beta2 on a Strimzi that does not serve v1
kind: KafkaUser
metadata:
  name: kafka-headroom
  labels:
    strimzi.io/cluster: staging
spec:
  authentication:
    type: tls
  authorization:
    type: simple
    # The list of docs/security.md. It opens nobody else's topics or groups.
    acls:
      - resource: { type: topic, name: kafka-headroom-, patternType: prefix }
        operations: [Create, Write, Read, Delete]
      - resource: { type: group, name: kafka-headroom-, patternType: prefix }
        operations: [Read, Delete]
      - resource: { type: cluster }
        operations: [DescribeConfigs, Describe]
      # To check partitions on a watched cluster, keep only the rule above, and add this. It reads no message.
      # - resource: { type: topic, name: "*", patternType: literal }
      #   operations: [Describe, DescribeConfigs]
