apiVersion: apps/v1
kind: Deployment
metadata:
  name: roomy-orchestrator
  labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
spec:
  # Longer than the cluster's DNS cache, so that clients know a new pod before an old one goes.
  minReadySeconds: 35
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
    spec:
      containers:
        - name: roomy
          image: roomy
          args: [serve, orchestrator]
          ports:
            - { name: grpc, containerPort: 50051 }
          envFrom:
            - configMapRef: { name: roomy }
          env:
            - name: ROOMY_AMQP_URL
              valueFrom:
                secretKeyRef: { name: roomy-broker, key: ROOMY_AMQP_URL }
            # Gateways stream a run's events from the pod that owns it.
            - name: ROOMY_ADVERTISE_HOST
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 768Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: roomy-orchestrator
spec:
  # Headless, because a cluster IP would balance connections and not calls.
  clusterIP: None
  selector: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roomy-orchestrator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: orchestrator }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: roomy-orchestrator
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: roomy-orchestrator }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    # A process has one event loop, and so at most one core.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
