apiVersion: apps/v1
kind: Deployment
metadata:
  name: crosstrace-judge
  labels: {crosstrace/role: service}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-judge}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-judge}
    spec:
      containers:
        - name: crosstrace
          args: [serve, --service, judge]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 512Mi}
          ports:
            - {name: grpc, containerPort: 50053}
          env:
            - {name: CROSSTRACE_SERVE__GRPC, value: "0.0.0.0:50053"}
---
apiVersion: v1
kind: Service
metadata:
  name: crosstrace-judge
spec:
  # Headless: callers resolve every replica, and route to one themselves.
  clusterIP: None
  selector: {app.kubernetes.io/name: crosstrace-judge}
  ports:
    - {name: grpc, port: 50053, targetPort: grpc, appProtocol: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crosstrace-judge
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-judge}
