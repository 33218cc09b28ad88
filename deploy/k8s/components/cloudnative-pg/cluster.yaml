apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: roomy-postgres
spec:
  instances: 3
  imageName: ghcr.io/cloudnative-pg/postgresql:17.6
  storage: { size: 20Gi }
  resources:
    requests: { cpu: 500m, memory: 2Gi }
    limits: { memory: 2Gi }
  postgresql:
    # A failover must not lose a message that an author was told is saved.
    synchronous: { method: any, number: 1 }
    parameters:
      # ROOMY_DATABASE_POOL for every pod that the autoscalers and a rollout may start.
      max_connections: "320"
      shared_buffers: 512MB
  bootstrap:
    initdb:
      database: roomy
      owner: roomy
      # Every transaction switches to this role, and the owner may not create roles.
      postInitApplicationSQL:
        - CREATE ROLE roomy_app NOLOGIN
        - GRANT roomy_app TO roomy
