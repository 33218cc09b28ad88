# Whatever is not allowed here is refused. Policies add up, so allow more with one of your own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy }
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: roomy }
      ports: [{ port: 50051 }, { port: 50052 }]
    # DNS, PostgreSQL and OTLP, wherever they are.
    - ports: [{ port: 53, protocol: UDP }, { port: 53 }, { port: 5432 }, { port: 4317 }, { port: 4318 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8000 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-orchestrator
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-llm-router
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: roomy }
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, orchestrator, specialist-worker] }
      ports: [{ port: 50052 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-to-broker
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy }
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [orchestrator, specialist-worker] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5671 }, { port: 5672 }]
---
# The identity provider, the search service and the model providers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-to-https
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy }
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [gateway, specialist-worker, llm-router] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 443 }]
