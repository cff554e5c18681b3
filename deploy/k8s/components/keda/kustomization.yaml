# Scales the consumers on Kafka lag. It needs KEDA, and the Secret `crosstrace-keda` (docs/kubernetes.md).
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [scaling.yaml]

# KEDA makes its own autoscalers, and owns the number of replicas.
patches:
  - patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: crosstrace-scorer, namespace: crosstrace}
  - target: {kind: Deployment, name: "crosstrace-(clusterer|attributor)"}
    patch: |
      - {op: remove, path: /spec/replicas}
