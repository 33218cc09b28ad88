apiVersion: v1
kind: Service
metadata:
  name: jaeger
spec:
  selector: { app.kubernetes.io/name: jaeger }
  ports: [{ name: otlp, port: 4318 }, { name: ui, port: 16686 }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jaeger
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: jaeger }
  template:
    metadata:
      labels: { app.kubernetes.io/name: jaeger }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: jaeger
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          image: jaegertracing/all-in-one:1.74.0
          args: [--memory.max-traces=20000]
          env:
            - { name: COLLECTOR_OTLP_HTTP_HOST_PORT, value: "0.0.0.0:4318" }
          readinessProbe:
            tcpSocket: { port: 4318 }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 1Gi }
