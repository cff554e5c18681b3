apiVersion: apps/v1
kind: Deployment
metadata:
  name: crosstrace-ingest
  labels: {crosstrace/role: service}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-ingest}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-ingest}
    spec:
      containers:
        - name: crosstrace
          args: [serve, --service, ingest]
          resources:
            requests: {cpu: 1, memory: 256Mi}
            limits: {memory: 1Gi}
          ports:
            - {name: grpc, containerPort: 4317}
          env:
            - {name: CROSSTRACE_SERVE__GRPC, value: "0.0.0.0:4317"}
            - {name: CROSSTRACE_AUTH__KEYS_FILE, value: /etc/crosstrace/keys/keys.json}
          volumeMounts:
            - {name: keys, mountPath: /etc/crosstrace/keys, readOnly: true}
      volumes:
        - name: keys
          secret:
            secretName: crosstrace
            items: [{key: keys.json, path: keys.json}]
---
apiVersion: v1
kind: Service
metadata:
  name: crosstrace-ingest
spec:
  selector: {app.kubernetes.io/name: crosstrace-ingest}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
    - {name: grpc, port: 4317, targetPort: grpc, appProtocol: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: crosstrace-ingest
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: crosstrace-ingest}
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: crosstrace-ingest
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: crosstrace-ingest}
