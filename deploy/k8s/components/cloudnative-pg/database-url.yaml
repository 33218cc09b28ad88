apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: roomy
          env:
            - name: ROOMY_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: roomy-postgres-app, key: uri }
