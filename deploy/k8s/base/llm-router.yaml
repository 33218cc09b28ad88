apiVersion: apps/v1
kind: Deployment
metadata:
  name: roomy-llm-router
  labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
spec:
  # Longer than the cluster's DNS cache, so that clients know a new pod before an old one goes.
  minReadySeconds: 35
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
  template:
    metadata:
      labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
    spec:
      containers:
        - name: roomy
          image: roomy
          args: [serve, llm-router]
          ports:
            - { name: grpc, containerPort: 50052 }
          envFrom:
            - configMapRef: { name: roomy }
            - secretRef: { name: roomy-providers, optional: true }
          env:
            - { name: ROOMY_ROUTES, value: /etc/roomy/routes.toml }
          resources:
            requests: { cpu: 250m, memory: 192Mi }
            limits: { memory: 512Mi }
          volumeMounts:
            - { name: routes, mountPath: /etc/roomy, readOnly: true }
      volumes:
        - name: routes
          configMap: { name: roomy-routes }
---
apiVersion: v1
kind: Service
metadata:
  name: roomy-llm-router
spec:
  # Headless, because a cluster IP would balance connections and not calls.
  clusterIP: None
  selector: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
  ports:
    - { name: grpc, port: 50052, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roomy-llm-router
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: llm-router }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: roomy-llm-router
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: roomy-llm-router }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    # A process has one event loop, and so at most one core.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
