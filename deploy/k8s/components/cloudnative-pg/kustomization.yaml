# PostgreSQL from the CloudNativePG operator, whose own Secret replaces roomy-database. It sets up no backups.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cluster.yaml]
patches:
  - target: { kind: Deployment, labelSelector: app.kubernetes.io/name=roomy }
    path: database-url.yaml
  - target: { kind: Job, name: roomy-migrate }
    path: database-url.yaml
