apiVersion: v1
kind: Namespace
metadata:
  name: crosstrace
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # `enforce` looks at pods alone. This reports an unsafe Deployment when it is applied.
    pod-security.kubernetes.io/warn: restricted
