# For the Prometheus operator, and Grafana's dashboard sidecar. deploy/monitoring/generate.py writes rules.yaml and
# dashboard.json.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [pod-monitor.yaml, rules.yaml]
configMapGenerator:
  - name: roomy-dashboard
    files: [roomy.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: { grafana_dashboard: "1" }
