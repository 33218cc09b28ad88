apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: roomy-rabbitmq
spec:
  # Quorum queues survive the loss of one node in three.
  replicas: 3
  image: rabbitmq:4.2.5-management
  persistence: { storage: 10Gi }
  resources:
    requests: { cpu: 250m, memory: 2Gi }
    limits: { memory: 2Gi }
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: { app.kubernetes.io/name: roomy-rabbitmq }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roomy-rabbitmq
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: roomy-rabbitmq }
