apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: roomy-rabbitmq
spec:
  secretTargetRef:
    - { parameter: host, name: roomy-keda, key: host }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: roomy-specialist-worker
spec:
  scaleTargetRef: { name: roomy-specialist-worker }
  minReplicaCount: 2
  maxReplicaCount: 8
  # Over HTTP the length includes jobs in hand; over AMQP busy workers would look idle.
  # The targets are near ROOMY_CHAT_SLOTS and ROOMY_BOOK_SLOTS.
  triggers:
    - type: rabbitmq
      name: chat
      metadata: { protocol: http, vhostName: /, queueName: roomy.jobs.chat, mode: QueueLength, value: "200" }
      authenticationRef: { name: roomy-rabbitmq }
    - type: rabbitmq
      name: book
      metadata: { protocol: http, vhostName: /, queueName: roomy.jobs.book, mode: QueueLength, value: "8" }
      authenticationRef: { name: roomy-rabbitmq }
