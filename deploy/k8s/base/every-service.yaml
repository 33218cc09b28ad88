# Merged into each of the four Deployments. They have no `replicas`, which is the autoscalers' to set.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  # A new pod may wait ROOMY_START_WAIT_SECONDS for the migration.
  progressDeadlineSeconds: 1200
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    spec:
      # The pause before the stop, then ROOMY_DRAIN_SECONDS, then time to hand back runs and flush spans.
      terminationGracePeriodSeconds: 90
      automountServiceAccountToken: false
      # Kubernetes would otherwise fill the environment with ROOMY_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      # `matchLabelKeys` narrows the selector to one ReplicaSet, so each service and release spreads by itself.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: roomy }
          matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: roomy }
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: roomy
          ports:
            - { name: metrics, containerPort: 9464 }
          env:
            - name: ROOMY_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: roomy-database, key: ROOMY_DATABASE_URL }
            - name: ROOMY_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: { name: roomy-service-token, key: ROOMY_SERVICE_TOKEN }
            - name: ROOMY_SPARE_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: { name: roomy-service-token, key: ROOMY_SPARE_SERVICE_TOKEN, optional: true }
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Proxies hear of a pod's removal a moment after the pod does.
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 2Gi }
