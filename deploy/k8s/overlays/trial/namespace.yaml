apiVersion: v1
kind: Namespace
metadata:
  name: roomy-trial
  labels: { pod-security.kubernetes.io/enforce: restricted }
