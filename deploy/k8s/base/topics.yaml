# Creates the topics that are missing. Services wait for them.
apiVersion: batch/v1
kind: Job
metadata:
  name: crosstrace-topics
  labels: {crosstrace/role: setup}
spec:
  # A Job cannot be changed, so it goes away before the next release is applied.
  ttlSecondsAfterFinished: 60
  backoffLimit: 20
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosstrace-topics}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: crosstrace
          args: [topics, create]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
