# RabbitMQ from its cluster operator, whose own Secret replaces roomy-broker.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cluster.yaml]
patches:
  - target: { kind: Deployment, name: roomy-(orchestrator|specialist-worker) }
    path: amqp-url.yaml
