apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: crosstrace
          env:
            - name: CROSSTRACE_KAFKA__BROKERS
              valueFrom:
                secretKeyRef: {name: crosstrace-kafka, key: brokers}
            - name: CROSSTRACE_KAFKA__SASL_MECHANISM
              valueFrom:
                secretKeyRef: {name: crosstrace-kafka, key: mechanism}
            - name: CROSSTRACE_KAFKA__SASL_USERNAME
              valueFrom:
                secretKeyRef: {name: crosstrace-kafka, key: username}
            - name: CROSSTRACE_KAFKA__SASL_PASSWORD
              valueFrom:
                secretKeyRef: {name: crosstrace-kafka, key: password}
          volumeMounts:
            - {name: kafka, mountPath: /etc/crosstrace/kafka, readOnly: true}
      volumes:
        - name: kafka
          secret:
            secretName: crosstrace-kafka
            items: [{key: ca.crt, path: ca.crt}]
