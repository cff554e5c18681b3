apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: crosstrace-kafka
spec:
  secretTargetRef:
    - {parameter: tls, name: crosstrace-keda, key: tls}
    - {parameter: sasl, name: crosstrace-keda, key: sasl}
    - {parameter: ca, name: crosstrace-kafka, key: ca.crt}
    - {parameter: username, name: crosstrace-kafka, key: username}
    - {parameter: password, name: crosstrace-kafka, key: password}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: crosstrace-scorer
spec:
  scaleTargetRef: {name: crosstrace-scorer}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
    - type: kafka
      authenticationRef: {name: crosstrace-kafka}
      metadata:
        bootstrapServersFromEnv: CROSSTRACE_KAFKA__BROKERS
        consumerGroup: scorer
        topic: events
        offsetResetPolicy: earliest
        lagThreshold: "2000"
---
# KEDA reads committed offsets, and these two commit only with a checkpoint. So a replica that keeps up
# still shows up to serve.checkpoint_seconds of messages as lag, and the thresholds allow for that.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: crosstrace-clusterer
spec:
  scaleTargetRef: {name: crosstrace-clusterer}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: kafka
      authenticationRef: {name: crosstrace-kafka}
      metadata:
        bootstrapServersFromEnv: CROSSTRACE_KAFKA__BROKERS
        consumerGroup: clusterer
        topic: signals
        offsetResetPolicy: earliest
        lagThreshold: "30000"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: crosstrace-attributor
spec:
  scaleTargetRef: {name: crosstrace-attributor}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: kafka
      authenticationRef: {name: crosstrace-kafka}
      metadata:
        bootstrapServersFromEnv: CROSSTRACE_KAFKA__BROKERS
        consumerGroup: attributor
        topic: signals
        offsetResetPolicy: earliest
        lagThreshold: "30000"
