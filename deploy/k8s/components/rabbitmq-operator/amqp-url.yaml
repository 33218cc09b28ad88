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
            - name: BROKER_USER
              valueFrom:
                secretKeyRef: { name: roomy-rabbitmq-default-user, key: username }
            - name: BROKER_PASSWORD
              valueFrom:
                secretKeyRef: { name: roomy-rabbitmq-default-user, key: password }
            - name: ROOMY_AMQP_URL
              value: amqp://$(BROKER_USER):$(BROKER_PASSWORD)@roomy-rabbitmq/
              valueFrom: null
