# Patch the route's `parentRefs` and `hostnames`, and set ROOMY_PUBLIC_URL to match.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [route.yaml]
