apiVersion: apps/v1
kind: Deployment
metadata:
  name: roomy-specialist-worker
  labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: specialist-worker }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: specialist-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: specialist-worker }
    spec:
      containers:
        - name: roomy
          image: roomy
          args: [serve, specialist-worker]
          envFrom:
            - configMapRef: { name: roomy }
            - secretRef: { name: roomy-search, optional: true }
          env:
            - name: ROOMY_AMQP_URL
              valueFrom:
                secretKeyRef: { name: roomy-broker, key: ROOMY_AMQP_URL }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 512Mi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roomy-specialist-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: specialist-worker }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: roomy-specialist-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: roomy-specialist-worker }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    # A process has one event loop, and so at most one core.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
