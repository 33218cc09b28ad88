# Scales the workers on their queues. Needs the Secret roomy-keda, whose `host` is RabbitMQ's management API:
# http://USER:PASSWORD@roomy-rabbitmq.NAMESPACE.svc:15672/
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaled-object.yaml]
patches:
  - patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: roomy-specialist-worker
