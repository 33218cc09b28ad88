# Roomy with a PostgreSQL, a RabbitMQ and a Jaeger of its own, one pod each. Start it with ./up, which makes the Secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: roomy-trial
resources:
  - ../../base
  - namespace.yaml
  - postgres.yaml
  - rabbitmq.yaml
  - jaeger.yaml
  - network-policy.yaml
patches:
  - target: { kind: HorizontalPodAutoscaler }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 1 }
      - { op: replace, path: /spec/maxReplicas, value: 2 }
configMapGenerator:
  - name: roomy
    behavior: merge
    literals: [OTEL_EXPORTER_OTLP_ENDPOINT=http://jaeger:4318]
