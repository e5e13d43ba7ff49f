apiVersion: apps/v1
kind: Deployment
metadata:
  name: monitor
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: partwise-monitor}
  template:
    metadata:
      labels: {app: partwise-monitor}
    spec:
      containers:
        - name: partwise
          args: [monitor, --metrics-host, 0.0.0.0, --metrics-port, "9465"]
          env:
            - name: PARTWISE_RETRAIN_EVERY
              valueFrom:
                configMapKeyRef: {name: retrain, key: every, optional: true}
          ports:
            - {name: metrics, containerPort: 9465}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/partwise, readOnly: true}
---
# Prometheus finds each pod by this name. One that is not ready has the most to tell.
apiVersion: v1
kind: Service
metadata:
  name: monitor
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: partwise-monitor}
  ports:
    - {name: metrics, port: 9465}
