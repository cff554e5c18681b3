apiVersion: apps/v1
kind: Deployment
metadata:
  name: crosstrace-attributor
  labels: {crosstrace/role: service}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-attributor}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-attributor}
    spec:
      containers:
        - name: crosstrace
          args: [serve, --service, attributor]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 3Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crosstrace-attributor
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-attributor}
