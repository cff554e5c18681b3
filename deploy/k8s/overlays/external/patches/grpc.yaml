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
            - {name: CROSSTRACE_GRPC__CA_FILE, value: /etc/crosstrace/grpc/ca.crt}
            - {name: CROSSTRACE_GRPC__CERT_FILE, value: /etc/crosstrace/grpc/tls.crt}
            - {name: CROSSTRACE_GRPC__KEY_FILE, value: /etc/crosstrace/grpc/tls.key}
          volumeMounts:
            - {name: grpc, mountPath: /etc/crosstrace/grpc, readOnly: true}
      volumes:
        - name: grpc
          secret: {secretName: crosstrace-grpc}
