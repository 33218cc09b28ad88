apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: roomy
spec:
  parentRefs: [{ name: public }]
  hostnames: [roomy.example.org]
  rules:
    # Event streams last as long as their run. Envoy's default would cut them at 15 seconds.
    - matches:
        - path: { type: PathPrefix, value: /api/v1/runs }
      timeouts: { request: 0s }
      backendRefs: [{ name: roomy-gateway, port: 8000 }]
    # Long enough for a large upload on a slow line. The gateway itself does not time those out.
    - matches:
        - path: { type: PathPrefix, value: / }
      timeouts: { request: 10m }
      backendRefs: [{ name: roomy-gateway, port: 8000 }]
