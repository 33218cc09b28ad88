apiVersion: batch/v1
kind: Job
metadata:
  name: roomy-migrate
  # A Job cannot be changed, so each release needs a new one. For plain kubectl it deletes itself when done.
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  ttlSecondsAfterFinished: 120
  backoffLimit: 10
  template:
    metadata:
      labels: { app.kubernetes.io/name: roomy, app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: roomy
          image: roomy
          args: [migrate]
          env:
            - name: ROOMY_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: roomy-database, key: ROOMY_DATABASE_URL }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
