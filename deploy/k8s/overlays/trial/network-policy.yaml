apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-from-roomy
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [postgres, rabbitmq, jaeger] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: roomy }
