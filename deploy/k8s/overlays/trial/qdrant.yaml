apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: qdrant
spec:
  serviceName: qdrant
  selector:
    matchLabels: {app.kubernetes.io/name: qdrant}
  template:
    metadata:
      labels: {app.kubernetes.io/name: qdrant}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: qdrant
          image: qdrant/qdrant:v1.21.0-unprivileged
          ports:
            - {name: qdrant, containerPort: 6333}
          env:
            - {name: QDRANT__TELEMETRY_DISABLED, value: "true"}
            - {name: QDRANT_INIT_FILE_PATH, value: "/tmp/initialized"}
          startupProbe:
            httpGet: {path: /readyz, port: qdrant}
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /livez, port: qdrant}
          readinessProbe:
            httpGet: {path: /readyz, port: qdrant}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /qdrant/storage}
            - {name: snapshots, mountPath: /qdrant/snapshots}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: snapshots, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: qdrant
spec:
  selector: {app.kubernetes.io/name: qdrant}
  ports:
    - {name: qdrant, port: 6333}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: qdrant
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: qdrant}
