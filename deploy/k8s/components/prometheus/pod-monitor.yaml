apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: roomy
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: roomy }
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        # The alerts and the dashboard tell the services apart by `job`.
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: job
          replacement: roomy-$1
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roomy-metrics
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: roomy }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 9464 }]
