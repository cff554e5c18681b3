apiVersion: apps/v1
kind: Deployment
metadata:
  name: crosstrace-stats
  labels: {crosstrace/role: service}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-stats}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-stats}
    spec:
      containers:
        - name: crosstrace
          args: [serve, --service, stats]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 512Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crosstrace-stats
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-stats}
