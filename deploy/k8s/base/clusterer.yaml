apiVersion: apps/v1
kind: Deployment
metadata:
  name: crosstrace-clusterer
  labels: {crosstrace/role: service}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-clusterer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-clusterer}
    spec:
      containers:
        - name: crosstrace
          args: [serve, --service, clusterer]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 3Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crosstrace-clusterer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-clusterer}
