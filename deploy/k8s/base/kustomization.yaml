# Needs Kubernetes 1.30 or later, and the Secrets that docs/hosting.md lists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - gateway.yaml
  - orchestrator.yaml
  - specialist-worker.yaml
  - llm-router.yaml
  - migrate.yaml
  - network-policies.yaml
patches:
  - path: every-service.yaml
    target: { kind: Deployment }
images:
  - { name: roomy, newTag: local }
configMapGenerator:
  - name: roomy
    literals:
      - ROOMY_ORCHESTRATOR_ADDRESS=dns:///roomy-orchestrator:50051
      - ROOMY_ROUTER_ADDRESS=dns:///roomy-llm-router:50052
      - ROOMY_ALLOWED_HOSTS=roomy-gateway
      - ROOMY_DRAIN_SECONDS=60
      - ROOMY_START_WAIT_SECONDS=900
  - name: roomy-routes
    files: [routes.toml]
