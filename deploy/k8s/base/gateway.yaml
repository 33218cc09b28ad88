apiVersion: apps/v1
kind: Deployment
metadata:
  name: roomy-gateway
  labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
    spec:
      containers:
        - name: roomy
          image: roomy
          args: [serve, gateway]
          ports:
            - { name: http, containerPort: 8000 }
          envFrom:
            - configMapRef: { name: roomy }
            - secretRef: { name: roomy-sign-in }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            # Imports and exports run in child processes, whose memory counts here.
            limits: { memory: 1536Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: roomy-gateway
spec:
  selector: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roomy-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: gateway }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: roomy-gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: roomy-gateway }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    # A process has one event loop, and so at most one core.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
