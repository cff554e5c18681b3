# What every crosstrace pod has. The kind and name are ignored.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: crosstrace
    spec:
      automountServiceAccountToken: false
      # The links of our own Services would look like settings, such as CROSSTRACE_INGEST_PORT.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: crosstrace
          image: crosstrace:0.1.0
          envFrom:
            - configMapRef: {name: crosstrace-settings}
          env:
            - name: CROSSTRACE_SECRET
              valueFrom:
                secretKeyRef: {name: crosstrace, key: secret}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
