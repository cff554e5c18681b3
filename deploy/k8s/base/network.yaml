apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-by-default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dns
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingest-from-agents
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: crosstrace-ingest}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {crosstrace/agents: "true"}
      ports: [{port: 8080}, {port: 4317}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: console-from-gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: crosstrace-alerts}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {crosstrace/console: "true"}
      ports: [{port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics-from-monitoring
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: crosstrace}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {crosstrace/monitoring: "true"}
      ports: [{port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingest-to-scorer
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: crosstrace-ingest}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: crosstrace-scorer}
      ports: [{port: 50052}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: scorer
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: crosstrace-scorer}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: crosstrace-ingest}
      ports: [{port: 50052}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: crosstrace-judge}
      ports: [{port: 50053}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: judge-from-scorer
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: crosstrace-judge}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: crosstrace-scorer}
      ports: [{port: 50053}]
